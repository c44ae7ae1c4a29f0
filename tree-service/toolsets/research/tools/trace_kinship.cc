#include "common/catalog/schema.h"
#include "tree-service/toolsets/research/kin_names.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

struct Kin {
  std::optional<KinPath> path;
  std::optional<KinPath> nearer;  // A shorter way than that through a common ancestor.
  Json blood = false;
};

Kin FindKin(const Genealogy& tree, PersonId from, PersonId to) {
  Kin kin;
  for (const Descent loosest : {Descent::kBirth, Descent::kUnknown, Descent::kOther}) {
    kin.path = PathThroughAncestor(tree, from, to, loosest);
    if (!kin.path) continue;
    if (loosest != Descent::kOther) kin.blood = loosest == Descent::kBirth ? Json(true) : Json();
    break;
  }
  std::optional<KinPath> any =
      PathThroughAnyone(tree, from, to, kin.path ? kin.path->size() : SIZE_MAX);
  if (from != to) (kin.path ? kin.nearer : kin.path) = std::move(any);
  return kin;
}

Json PathAsJson(const Genealogy& tree, PersonId from, const KinPath& path) {
  const Phrases phrases(tree);
  Json people = Json::array({phrases.Person(from)});
  for (KinStep step : path) {
    Json& person = people.emplace_back(phrases.Person(step.person));
    if (step.descent != Descent::kBirth) person["link"] = DescentName(step.descent);
    person["as"] = NameOfKinship(tree, std::exchange(from, step.person), {step});
  }
  return people;
}

struct KinshipArguments : catalog::Arguments {
  std::string person1 = Required("person1", schema::ShortString("A Gramps id or handle."));
  std::string person2 = Required("person2", schema::ShortString("The same."));
};

absl::StatusOr<Json> TraceKinship(const View& view, const catalog::ToolCall& /*call*/,
                                  const KinshipArguments& arguments) {
  ASSIGN_OR_RETURN(const PersonId first, view.FindPerson(arguments.person1));
  ASSIGN_OR_RETURN(const PersonId second, view.FindPerson(arguments.person2));
  const Genealogy& tree = view.genealogy();
  const Phrases phrases(tree);
  // Always from the same end, so that among equal paths both directions get the same.
  const bool backwards = tree.people().Precedes(second, first);
  Kin kin = backwards ? FindKin(tree, second, first) : FindKin(tree, first, second);
  for (std::optional<KinPath>* path : {&kin.path, &kin.nearer}) {
    if (*path && backwards) *path = ReversedPath(**path, second);
  }
  if (!kin.path) {
    return Json{
        {"relationship", "none"},
        {"blood", false},
        {"path", Json::array()},
        {"summary", absl::StrCat("No chain of parents, children and partners, of any length, "
                                 "leads from ",
                                 phrases.Who(first), " to ", phrases.Who(second), ".")}};
  }
  const std::string name = NameOfKinship(tree, first, *kin.path);
  Json result = {
      {"relationship", name}, {"blood", kin.blood}, {"path", PathAsJson(tree, first, *kin.path)}};
  if (kin.nearer) result["also"] = NameOfKinship(tree, first, *kin.nearer);
  result["summary"] = absl::StrCat(
      phrases.Who(second), " is ", first == second ? "" : phrases.Who(first) + "'s ", name,
      kin.nearer ? ", and also their " + json::Text(result["also"]) : "", ".",
      kin.blood.is_null() ? " Whether that is by birth is not recorded for one link, or is hidden."
                          : "");
  return result;
}

catalog::Tool KinshipTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return OnView<KinshipArguments>(
      {.name = "trace_kinship",
       .title = "Trace how two people are related",
       .description =
           "Says what person2 is to person1, and gives the `path` person by person, at any depth. "
           "It prefers a line by birth (`blood`), then adoption and step links, then marriages.",
       .output_schema =
           Object({{"relationship", String()},
                   {"blood", OrNull(Of("boolean"))},
                   {"path", List(PersonSchema({{"as", String()}, {"link", String()}}))},
                   {"also", String()},
                   {"summary", String()}})},
      toolset.reader, TraceKinship);
}

const ListedTool kKinship(4, KinshipTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
