#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/catalog/schema.h"
#include "tree-service/dna/gene_drop.h"
#include "tree-service/kinship/common_lines.h"
#include "tree-service/kinship/kin_names.h"
#include "tree-service/toolsets/research/lineage_chart.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kMaxOtherLines = 10;
constexpr int kUsualLines = 20;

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
  constexpr std::array kStepNames = {"parent", "child", "sibling", "partner"};
  const Phrases phrases(tree);
  Json people = Json::array({phrases.Person(from)});
  for (KinStep step : path) {
    Json& person = people.emplace_back(phrases.Person(step.person));
    if (step.descent != Descent::kBirth) person["link"] = DescentName(step.descent);
    person["step"] = kStepNames[static_cast<int>(step.kind)];
    person["as"] = NameOfKinship(tree, std::exchange(from, step.person), {step});
  }
  return people;
}

// The close lines, without the one that is `told` already. Each has its relationship and ancestors.
Json OtherLines(const Genealogy& tree, PersonId from, PersonId to, const std::string& told) {
  std::vector<KinLine> lines = CloseLines(tree, from, to);
  const auto name_of = [&](const KinLine& line) { return NameOfKinship(tree, from, line.path); };
  if (const auto first = std::ranges::find(lines, told, name_of); first != lines.end())
    lines.erase(first);
  Json others = Json::array();
  for (const KinLine& line : lines | std::views::take(kMaxOtherLines)) {
    Json& other = others.emplace_back(Json{{"relationship", name_of(line)}});
    for (const PersonId ancestor : line.ancestors)
      other["through"].push_back(Phrases(tree).Who(ancestor));
  }
  return others;
}

// ", and also their husband and their third cousin".
std::string AlsoInWords(const Json& result) {
  std::vector<std::string> names;
  if (result.contains("also")) names.push_back(json::Text(result["also"]));
  for (const Json& line : json::Items(json::At(result, "other_lines"))) {
    const std::string& name = json::Text(line["relationship"]);
    if (!json::Text(result["relationship"]).ends_with("double " + name) &&
        !absl::c_contains(names, name))
      names.push_back(name);
  }
  return names.empty() ? "" : ", and also their " + absl::StrJoin(names, " and their ");
}

struct KinshipArguments : catalog::Arguments {
  std::string person1 = Required("person1", schema::ShortString("A Gramps id or handle."));
  std::string person2 = Required("person2", schema::ShortString("The same."));
  bool all = OrEmpty<bool>(
      "all",
      schema::Of("boolean", "Add all `lines` by birth, and the `coefficient` of relationship."));
  bool dna = OrEmpty<bool>(
      "dna",
      schema::Of("boolean",
                 "Add the cM that they would share: mean, 99% range, and chance of a match."));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualLines, 200));
};

absl::StatusOr<Json> AllLines(const Genealogy& tree, PersonId from, PersonId to,
                              const catalog::PageRequest& page, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const catalog::Paging paging, catalog::Paging::Of(page, kUsualLines));
  const Pedigree pedigree(tree, std::array{from, to});
  ASSIGN_OR_RETURN(std::vector<CommonLine> lines, CommonLines(pedigree, from, to, deadline));
  if (from == to) lines.clear();
  Json result = paging.Page("lines", lines, [&](const CommonLine& line) {
    Json shown = {{"relationship", NameOfDegree(line.degree, tree[to].sex)},
                  {"through", Json::array()}};
    for (const PersonId ancestor : line.ancestors)
      shown["through"].push_back(Phrases(tree).Who(ancestor));
    if (line.paths > 1)
      shown["paths"] = line.paths < 1e15 ? Json(std::llround(line.paths)) : Json(line.paths);
    return shown;
  });
  result["coefficient"] = CoefficientOfRelationship(pedigree, from, to);
  if (absl::c_any_of(lines, std::mem_fn(&CommonLine::lacks_parent)))
    result["note"] = "A common ancestor is missing from a family, so the coefficient is too low.";
  return result;
}

Json NearestKinship(const Genealogy& tree, PersonId first, PersonId second) {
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
  const std::string name = FullNameOfKinship(tree, first, *kin.path);
  Json others = OtherLines(tree, first, second, NameOfKinship(tree, first, *kin.path));
  Json result = {
      {"relationship", name}, {"blood", kin.blood}, {"path", PathAsJson(tree, first, *kin.path)}};
  if (kin.nearer) result["also"] = NameOfKinship(tree, first, *kin.nearer);
  if (!others.empty()) result["other_lines"] = std::move(others);
  result["summary"] = absl::StrCat(
      phrases.Who(second), " is ", first == second ? "" : phrases.Who(first) + "'s ", name,
      AlsoInWords(result), ".",
      kin.blood.is_null() ? " Whether that is by birth is not recorded for one link, or is hidden."
                          : "");
  return result;
}

absl::StatusOr<Json> TraceKinship(const View& view, const catalog::ToolCall& call,
                                  const KinshipArguments& arguments) {
  ASSIGN_OR_RETURN(const PersonId first, view.FindPerson(arguments.person1));
  ASSIGN_OR_RETURN(const PersonId second, view.FindPerson(arguments.person2));
  Json result = NearestKinship(view.genealogy(), first, second);
  if (arguments.dna) {
    result["dna"] = dna::SharingBetween(view.genealogy(), first, second).AsJson();
    result["assumptions"] = dna::AssumptionsFor(view.policy().living);
  }
  if (!arguments.all) return result;
  ASSIGN_OR_RETURN(const Json lines,
                   AllLines(view.genealogy(), first, second, arguments.page, call.call.deadline));
  result.erase("other_lines");
  result.update(lines);
  return result;
}

catalog::Tool KinshipTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return OnView<KinshipArguments>(
      {.name = "trace_kinship",
       .title = "Trace how two people are related",
       .description =
           "Says what person2 is to person1, and gives the `path` person by person, at any depth. "
           "It prefers a line by birth (`blood`), then adoption and step links, then marriages. "
           "`other_lines` has further ones up to fourth cousins.",
       .output_schema =
           Object({{"relationship", String()},
                   {"blood", OrNull(Of("boolean"))},
                   {"path", List(PersonSchema({{"as", String()}, {"link", String()}}))},
                   {"also", String()},
                   {"other_lines", List(Of("object"))},
                   {"lines", List(Of("object"))},
                   {"coefficient", Of("number")},
                   {"dna", Of("object")},
                   {"summary", String()}}),
       .meta = ChartMeta()},
      toolset.reader, TraceKinship);
}

const ListedTool kKinship(4, KinshipTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
