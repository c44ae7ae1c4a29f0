#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "re2/re2.h"
#include "tree-service/toolsets/research/checks/report.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/tools.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualFindings = 10;

struct TreeCheck {
  using Run = void (*)(const View&, const Scope&, Findings&);
  std::string_view name;
  Run run;
  Run shared = nullptr;  // Run once, for the first of the checks that name it.
};
constexpr std::array<TreeCheck, 8> kTreeChecks = {
    {{"dates", CheckDates},
     {"links", CheckLinks},
     {"duplicates", CheckDuplicates, CheckDuplicatePlaces},
     {"sources", CheckSources},
     {"gaps", CheckGaps},
     {"names", CheckNames},
     {"places", CheckPlaces, CheckDuplicatePlaces},
     {"dna", CheckDna}}};

// By `Finding::Kind`.
constexpr std::array<std::string_view, 7> kKindNames = {
    "impossible", "broken", "duplicate", "unlikely", "untidy", "gap", "uncited"};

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
  bool dismissed = OrEmpty<bool>("dismissed", schema::Of("boolean", "List the dismissed instead."));
  catalog::PageRequest page = Page(catalog::Paging::LimitSchema(kUsualFindings, 200));
};

// The part of the tree that is checked, as a caller names it.
struct Line {
  // The other half of `KeyOf`.
  static Line OfKey(std::string_view key) {
    static const LazyRE2 kKeyInLine = {R"(\w+:([ad])(\d+):(.+))"};
    Line line;
    char direction = 'a';
    RE2::FullMatch(key, *kKeyInLine, &direction, &line.generations, &line.person);
    line.upwards = direction == 'a';
    return line;
  }

  // A group has other members in a line than in the whole tree, so its key says which line.
  std::string KeyOf(const FindingGroup& group, const Phrases& phrases) const {
    if (group.dismissal != nullptr) return group.dismissal->first;
    if (!person || group.members.size() == 1) return group.Key(phrases);
    return absl::StrCat(group.Key(phrases), upwards ? ":a" : ":d", generations, ":", *person);
  }

  absl::StatusOr<Scope> ScopeIn(const View& view) const {
    if (!person) return Scope();
    ASSIGN_OR_RETURN(const PersonId first, view.FindPerson(*person));
    return Scope(view.genealogy(), first, upwards, std::min(generations, kMaxGenerations));
  }

  std::optional<std::string> person;  // None for the whole tree.
  bool upwards = true;
  int generations = kMaxGenerations;
};

Json FindingAsJson(const Phrases& phrases, const Line& line, const FindingGroup& group) {
  Finding::Words words = group.Explain(phrases);
  std::erase(words.evidence, "");
  Json ids = Json::array();
  for (const Record* record : group.Records()) ids.push_back(record->id());
  Json finding = {{"key", line.KeyOf(group, phrases)},
                  {"check", group.first().check},
                  {"kind", kKindNames[static_cast<int>(group.first().kind)]},
                  {"message", words.message},
                  {"ids", ids},
                  {"evidence", words.evidence},
                  {"next_step", words.next_step}};
  if (group.dismissal != nullptr) finding.update(group.dismissal->second.shown);
  return finding;
}

// Runs those of the checks that are `named`, or all of them if none is.
absl::StatusOr<Findings> RunChecks(const View& view, const Scope& scope,
                                   const std::vector<std::string>& named,
                                   const Deadline& deadline) {
  Findings findings;
  absl::flat_hash_set<TreeCheck::Run> done = {nullptr};
  for (const TreeCheck& check : kTreeChecks) {
    if (!named.empty() && !absl::c_contains(named, check.name)) continue;
    RETURN_IF_ERROR(deadline.Check());
    const size_t before = findings.size();
    for (const TreeCheck::Run run : {check.run, check.shared}) {
      if (done.insert(run).second) run(view, scope, findings);
    }
    for (Finding& finding : findings | std::views::drop(before)) finding.check = check.name;
  }
  return findings;
}

absl::StatusOr<Json> CheckTree(const View& view, const catalog::ToolCall& call,
                               const CheckTreeArguments& arguments, const Dismissals& dismissals) {
  if (!arguments.person && (arguments.direction || arguments.generations))
    return Invalid("`direction` and `generations` need a `person` to start from.");
  const Line line{arguments.person, arguments.direction != "descendants",
                  arguments.generations.value_or(kMaxGenerations)};
  ASSIGN_OR_RETURN(const Scope scope, line.ScopeIn(view));
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of(arguments.page, kUsualFindings));
  const Genealogy& tree = view.genealogy();
  ASSIGN_OR_RETURN(const Findings findings,
                   RunChecks(view, scope, arguments.checks, call.call.deadline));
  GroupedFindings grouped = GroupFindings(tree, findings, dismissals);
  std::vector<FindingGroup>& groups = arguments.dismissed ? grouped.dismissed : grouped.open;

  std::map<std::string_view, int> counts;
  for (const TreeCheck& check : kTreeChecks) {
    if (arguments.checks.empty() || absl::c_contains(arguments.checks, check.name))
      counts[check.name] = 0;
  }
  for (const FindingGroup& group : groups) ++counts[group.first().check];
  std::ranges::partial_sort(
      groups, groups.begin() + static_cast<int>(std::min(paging.end(), groups.size())), {},
      [](const FindingGroup& group) {
        return std::tuple(group.first().kind, group.first().rank, &group.first());
      });
  Json result = paging.Page("findings", groups, [&](const FindingGroup& group) {
    return FindingAsJson(Phrases(tree), line, group);
  });
  result["dismissed"] = grouped.dismissed.size();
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
           "what to research next, nearest ancestors first. names, places: what imports leave. "
           "dna: recorded matches that the pedigree cannot explain.",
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

absl::StatusOr<std::vector<std::string>> MembersOfReported(const View& view,
                                                           const Dismissals& dismissals,
                                                           std::string_view key,
                                                           const Deadline& deadline) {
  const Line line = Line::OfKey(key);
  ASSIGN_OR_RETURN(const Scope scope, line.ScopeIn(view));
  ASSIGN_OR_RETURN(const Findings findings, RunChecks(view, scope, {}, deadline));
  const Phrases phrases(view.genealogy());
  std::vector<FindingGroup> groups = GroupFindings(view.genealogy(), findings, dismissals).open;
  // One of a group may have been reported alone, in a line.
  for (const Finding& finding : findings) groups.push_back({{&finding}});
  for (const FindingGroup& group : groups) {
    if (!key.starts_with(group.Subject()) || line.KeyOf(group, phrases) != key) continue;
    std::vector<std::string> members;
    for (const Finding* member : group.members)
      members.push_back(FindingGroup{{member}}.Key(phrases));
    return members;
  }
  return Invalid("check_tree reports no finding with the key ", Quote(key),
                 ". If its records have changed, it has another now: check again.");
}

}  // namespace gramps_mcp::tree_service::research
