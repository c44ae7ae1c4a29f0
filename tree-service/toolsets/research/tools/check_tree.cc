#include <numeric>

#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/research/checks/finding.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualFindings = 25;

struct TreeCheck {
  std::string_view name;
  void (*run)(const View&, const Scope&, Findings&);
};
constexpr std::array<TreeCheck, 5> kTreeChecks = {{{"dates", CheckDates},
                                                   {"links", CheckLinks},
                                                   {"duplicates", CheckDuplicates},
                                                   {"sources", CheckSources},
                                                   {"gaps", CheckGaps}}};

// By `Finding::Kind`.
constexpr std::array<std::string_view, 6> kKindNames = {"impossible", "broken", "duplicate",
                                                        "unlikely",   "gap",    "uncited"};
constexpr std::array kChecksOfKinds = {"dates", "links", "duplicates", "dates", "gaps", "sources"};

Json ChecksSchema() {
  const auto names = std::views::transform(kTreeChecks, &TreeCheck::name);
  return schema::List(schema::Choice({names.begin(), names.end()}), "Default all.");
}

struct CheckTreeArguments : catalog::Arguments {
  std::vector<std::string> checks = OrEmpty<std::vector<std::string>>("checks", ChecksSchema());
  std::optional<std::string> person =
      Optional("person", schema::ShortString("A Gramps id or handle, to check only their line."));
  std::optional<std::string> direction =
      Optional("direction", schema::Choice({"ancestors", "descendants"}, "Default ancestors."));
  std::optional<int> generations =
      Optional<int>("generations", schema::Between(0, kMaxGenerations, "Default all."));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualFindings, 200));
};

absl::StatusOr<Scope> ReadScope(const View& view, const CheckTreeArguments& arguments) {
  if (!arguments.person) {
    if (!arguments.direction && !arguments.generations) return Scope();
    return Invalid("`direction` and `generations` need a `person` to start from.");
  }
  ASSIGN_OR_RETURN(const PersonId person, view.FindPerson(*arguments.person));
  return Scope(view.genealogy(), person, arguments.direction != "descendants",
               arguments.generations.value_or(kMaxGenerations));
}

Json FindingAsJson(const Phrases& phrases, const Finding& finding) {
  Finding::Words words = finding.explain(phrases);
  std::erase(words.evidence, "");
  Json ids = Json::array();
  for (const Record* record : finding.records) ids.push_back(record->id());
  return {{"check", kChecksOfKinds[static_cast<int>(finding.kind)]},
          {"kind", kKindNames[static_cast<int>(finding.kind)]},
          {"message", words.message},
          {"ids", ids},
          {"evidence", words.evidence},
          {"next_step", words.next_step}};
}

absl::StatusOr<Json> CheckTree(const View& view, const catalog::ToolCall& call,
                               const CheckTreeArguments& arguments) {
  ASSIGN_OR_RETURN(const Scope scope, ReadScope(view, arguments));
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(arguments.page, kUsualFindings));
  const Genealogy& tree = view.genealogy();

  Findings findings;
  Json counts;
  for (const TreeCheck& check : kTreeChecks) {
    if (!arguments.checks.empty() && !absl::c_contains(arguments.checks, check.name)) continue;
    RETURN_IF_ERROR(call.call.deadline.Check());
    const size_t before = findings.size();
    check.run(view, scope, findings);
    counts[check.name] = findings.size() - before;
  }
  std::vector<size_t> order(findings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(
      order, order.begin() + static_cast<int>(std::min(paging.end(), order.size())), {},
      [&](size_t at) { return std::tuple(findings[at].kind, findings[at].rank, at); });
  Json result = paging.Page("findings", order,
                            [&](size_t at) { return FindingAsJson(Phrases(tree), findings[at]); });
  result["counts"] = counts;
  const auto people = std::ranges::count_if(tree.people().ids(),
                                            [&](PersonId person) { return scope.Has(person); });
  result["checked"] = absl::StrCat(absl::StrJoin(json::MemberNames(counts), ", "), " of ",
                                   Counted(people, "person", "people"));
  return result;
}

catalog::Tool CheckTreeTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return OnView<CheckTreeArguments>(
      {.name = "check_tree",
       .title = "Check the tree",
       .description =
           "Checks the whole tree, or one person's line, and returns counts and ranked findings "
           "with evidence and a next step. dates: impossible, then unlikely. links: dangling, "
           "one-sided, loops. duplicates: people, places, sources. sources: uncited events. gaps: "
           "what to research next, nearest ancestors first.",
       .output_schema =
           catalog::Paging::ResultSchema({{"counts", Of("object")},
                                          {"checked", String()},
                                          {"findings", List(Object({{"check", String()},
                                                                    {"kind", Choice(kKindNames)},
                                                                    {"message", String()},
                                                                    {"ids", List(String())},
                                                                    {"evidence", List(String())},
                                                                    {"next_step", String()}}))}})},
      toolset.reader, CheckTree);
}

const ListedTool kCheckTree(5, CheckTreeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
