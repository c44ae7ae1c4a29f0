#include <numeric>

#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/research/checks/finding.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/tool_list.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualFindings = 25;

struct TreeCheck {
  std::string_view name;
  void (*run)(const Genealogy&, const Scope&, Findings&);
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

absl::StatusOr<Scope> ReadScope(const View& view, const Json& arguments) {
  if (!arguments.contains("person")) {
    if (!arguments.contains("direction") && !arguments.contains("generations")) return Scope();
    return Invalid("`direction` and `generations` need a `person` to start from.");
  }
  ASSIGN_OR_RETURN(const int person, view.FindPerson(json::Text(arguments["person"])));
  return ScopeOfLineage(
      view.genealogy(), person, json::At(arguments, "direction") != "descendants",
      static_cast<int>(json::Integer(json::At(arguments, "generations"), kMaxGenerations)));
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

absl::StatusOr<Json> CheckTree(const View& view, const catalog::ToolCall& call) {
  ASSIGN_OR_RETURN(const Scope scope, ReadScope(view, call.arguments));
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(call.arguments, kUsualFindings));
  const Genealogy& tree = view.genealogy();
  const Json& wanted = json::At(call.arguments, "checks");
  Findings findings;
  Json counts;
  for (const TreeCheck& check : kTreeChecks) {
    if (!wanted.empty() && !json::Holds(wanted, check.name)) continue;
    RETURN_IF_ERROR(call.call.deadline.Check());
    const size_t before = findings.size();
    check.run(tree, scope, findings);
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
  const auto people =
      std::ranges::count_if(std::views::iota(0, static_cast<int>(tree.people().size())),
                            [&](int person) { return scope.Has(person); });
  result["checked"] = absl::StrCat(absl::StrJoin(json::MemberNames(counts), ", "), " of ",
                                   Counted(people, "person", "people"));
  return result;
}

}  // namespace

Scope ScopeOfLineage(const Genealogy& tree, int person, bool upwards, int generations) {
  std::vector<int> distances(tree.people().size(), kNone);
  for (const LineageRow& row : WalkLineage(tree, person, upwards, generations)) {
    if (row.same_as == kNone) distances[row.person] = row.generation;
  }
  return Scope(std::move(distances));
}

catalog::Tool CheckTreeTool(TreeReader& reader) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const auto names = std::views::transform(kTreeChecks, &TreeCheck::name);
  return OnView(
      {.name = "check_tree",
       .title = "Check the tree",
       .description =
           "Checks the whole tree, or one person's line, and returns counts and ranked findings "
           "with evidence and a next step. dates: impossible, then unlikely. links: dangling, "
           "one-sided, loops. duplicates: people, places, sources. sources: uncited events. gaps: "
           "what to research next, nearest ancestors first.",
       .properties = {{"checks", List(Choice({names.begin(), names.end()}), "Default all.")},
                      {"person", ShortString("A Gramps id or handle, to check only their line.")},
                      {"direction", Choice({"ancestors", "descendants"}, "Default ancestors.")},
                      {"generations", Between(0, kMaxGenerations, "Default all.")},
                      {"limit", catalog::Paging::LimitSchema(kUsualFindings, 200)},
                      {"cursor", catalog::Paging::CursorSchema()}},
       .output_schema =
           catalog::Paging::ResultSchema({{"counts", Of("object")},
                                          {"checked", String()},
                                          {"findings", List(Object({{"check", String()},
                                                                    {"kind", Choice(kKindNames)},
                                                                    {"message", String()},
                                                                    {"ids", List(String())},
                                                                    {"evidence", List(String())},
                                                                    {"next_step", String()}}))}})},
      reader, CheckTree);
}

}  // namespace gramps_mcp::tree_service::research
