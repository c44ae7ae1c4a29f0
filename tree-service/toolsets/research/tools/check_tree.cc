#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/research/checks/report.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualFindings = 25;

struct TreeCheck {
  std::string_view name;
  void (*run)(const View&, const Scope&, Findings&);
};
constexpr std::array<TreeCheck, 7> kTreeChecks = {{{"dates", CheckDates},
                                                   {"links", CheckLinks},
                                                   {"duplicates", CheckDuplicates},
                                                   {"sources", CheckSources},
                                                   {"gaps", CheckGaps},
                                                   {"names", CheckNames},
                                                   {"places", CheckPlaces}}};

// By `Finding::Kind`.
constexpr std::array<std::string_view, 7> kKindNames = {
    "impossible", "broken", "duplicate", "unlikely", "untidy", "gap", "uncited"};

using Dismissals = std::map<std::string, Json>;

Json ChecksSchema() {
  const auto names = std::views::transform(kTreeChecks, &TreeCheck::name);
  return schema::List(schema::Choice({names.begin(), names.end()}), "Default all.");
}

struct CheckTreeArguments : catalog::Arguments {
  bool Asks(std::string_view check) const {
    return checks.empty() || absl::c_contains(checks, check);
  }

  std::vector<std::string> checks = OrEmpty<std::vector<std::string>>("checks", ChecksSchema());
  std::optional<std::string> person =
      Optional("person", schema::ShortString("A Gramps id or handle, to check only their line."));
  std::optional<std::string> direction =
      Optional("direction", schema::Choice({"ancestors", "descendants"}, "Default ancestors."));
  std::optional<int> generations =
      Optional<int>("generations", schema::Between(0, kMaxGenerations, "Default all."));
  bool dismissed = OrEmpty<bool>("dismissed", schema::Of("boolean", "List the dismissed instead."));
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

Json FindingAsJson(const Phrases& phrases, const FindingGroup& group) {
  Finding::Words words = group.Explain(phrases);
  std::erase(words.evidence, "");
  Json ids = Json::array();
  for (const Record* record : group.Records()) ids.push_back(record->id());
  return {{"key", group.Key(phrases)},
          {"check", group.first().check},
          {"kind", kKindNames[static_cast<int>(group.first().kind)]},
          {"message", words.message},
          {"ids", ids},
          {"evidence", words.evidence},
          {"next_step", words.next_step}};
}

absl::StatusOr<Findings> RunChecks(const View& view, const Scope& scope,
                                   const CheckTreeArguments& arguments, const Deadline& deadline) {
  Findings findings;
  for (const TreeCheck& check : kTreeChecks) {
    if (!arguments.Asks(check.name)) continue;
    RETURN_IF_ERROR(deadline.Check());
    const size_t before = findings.size();
    check.run(view, scope, findings);
    // One place spelt in two ways belongs to both checks, and is reported once.
    if (check.name == "places" && !arguments.Asks("duplicates"))
      CheckDuplicatePlaces(view, scope, findings);
    for (Finding& finding : findings | std::views::drop(before)) finding.check = check.name;
  }
  return findings;
}

// Tells which findings have been dismissed, alone or as one of a group.
class DismissedFindings {
 public:
  DismissedFindings(const Genealogy& tree, const Dismissals& dismissals)
      : phrases_(tree), dismissals_(dismissals) {}

  void NoteAmong(const std::vector<FindingGroup>& groups) {
    if (dismissals_.empty()) return;
    for (const FindingGroup& group : groups) {
      const std::string prefix = group.KeyPrefix();
      const auto next = dismissals_.lower_bound(prefix);
      if (next == dismissals_.end() || !next->first.starts_with(prefix)) continue;
      const auto dismissal = dismissals_.find(group.Key(phrases_));
      if (dismissal == dismissals_.end()) continue;
      for (const Finding* member : group.members)
        keys_[FindingGroup{{member}}.KeyPrefix()] = dismissal->first;
    }
  }

  // The key under which it was dismissed, or "".
  std::string_view KeyOf(const Finding& finding) const {
    const auto found =
        keys_.empty() ? keys_.end() : keys_.find(FindingGroup{{&finding}}.KeyPrefix());
    return found == keys_.end() ? "" : found->second;
  }

 private:
  const Phrases phrases_;
  const Dismissals& dismissals_;
  absl::flat_hash_map<std::string, std::string_view> keys_;  // By the prefix of a single finding.
};

absl::StatusOr<Json> CheckTree(const View& view, const catalog::ToolCall& call,
                               const CheckTreeArguments& arguments, const Dismissals& dismissals) {
  ASSIGN_OR_RETURN(const Scope scope, ReadScope(view, arguments));
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(arguments.page, kUsualFindings));
  const Genealogy& tree = view.genealogy();
  ASSIGN_OR_RETURN(Findings findings, RunChecks(view, scope, arguments, call.call.deadline));
  std::vector<FindingGroup> groups = GroupByCause(findings);

  // What is one finding in a line may have been dismissed as a part of one in the whole tree.
  DismissedFindings dismissed(tree, dismissals);
  dismissed.NoteAmong(groups);
  if (!dismissals.empty() && !scope.is_whole()) {
    ASSIGN_OR_RETURN(const Findings all, RunChecks(view, Scope(), arguments, call.call.deadline));
    dismissed.NoteAmong(GroupByCause(all));
  }
  size_t dismissed_count = 0;
  std::erase_if(groups, [&](const FindingGroup& group) {
    const bool is_dismissed = absl::c_all_of(
        group.members, [&](const Finding* member) { return !dismissed.KeyOf(*member).empty(); });
    dismissed_count += is_dismissed ? 1 : 0;
    return is_dismissed != arguments.dismissed;
  });

  std::map<std::string_view, int> counts;
  for (const TreeCheck& check : kTreeChecks) {
    if (arguments.Asks(check.name)) counts[check.name] = 0;
  }
  for (const FindingGroup& group : groups) ++counts[group.first().check];
  std::ranges::partial_sort(
      groups, groups.begin() + static_cast<int>(std::min(paging.end(), groups.size())), {},
      [](const FindingGroup& group) {
        return std::tuple(group.first().kind, group.first().rank, &group.first());
      });
  Json result = paging.Page("findings", groups, [&](const FindingGroup& group) {
    Json finding = FindingAsJson(Phrases(tree), group);
    if (!arguments.dismissed) return finding;
    finding["key"] = dismissed.KeyOf(group.first());
    finding.update(dismissals.at(json::Text(finding["key"])));
    return finding;
  });
  result["dismissed"] = dismissed_count;
  for (const auto& [check, count] : counts) result["counts"][check] = count;
  const auto people = std::ranges::count_if(tree.people().ids(),
                                            [&](PersonId person) { return scope.Has(person); });
  result["checked"] = absl::StrCat(absl::StrJoin(std::views::keys(counts), ", "), " of ",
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
           "what to research next, nearest ancestors first. names, places: what imports leave.",
       .output_schema =
           catalog::Paging::ResultSchema({{"counts", Of("object")},
                                          {"checked", String()},
                                          {"dismissed", Of("integer")},
                                          {"findings", List(Object({{"key", String()},
                                                                    {"check", String()},
                                                                    {"kind", Choice(kKindNames)},
                                                                    {"message", String()},
                                                                    {"ids", List(String())},
                                                                    {"evidence", List(String())},
                                                                    {"next_step", String()}}))}})},
      toolset.reader,
      [dismissals = toolset.links.dismissals](
          const View& view, const catalog::ToolCall& call,
          const CheckTreeArguments& arguments) -> absl::StatusOr<Json> {
        const absl::StatusOr<Dismissals> known = dismissals(call);
        ASSIGN_OR_RETURN(Json result,
                         CheckTree(view, call, arguments, known.value_or(Dismissals())));
        if (!known.ok())
          result["note"] = "The notebook could not be read, so dismissed findings are listed too.";
        return result;
      });
}

const ListedTool kCheckTree(5, CheckTreeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
