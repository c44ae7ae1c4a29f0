// The resources of the toolset: a tree at a glance, any record in words, and the lineage chart.
#include "common/base/text.h"
#include "tree-service/toolsets/research/description/description.h"
#include "tree-service/toolsets/research/lineage_chart.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kMainSurnames = 15;

Json Overview(const View& view, const gramps::Tree& tree) {
  const Genealogy& genealogy = view.genealogy();
  Json overview = {{"id", tree.id()}, {"name", tree.name()}, {"main_surnames", Json::array()}};
  for (const model::RecordTypeNames& names : model::kRecordTypes)
    overview["counts"][names.plural] = view.records().All(names.type).size();
  std::map<std::string_view, int> bearers;
  for (const PersonId person : genealogy.people().ids()) {
    for (const auto surname :
         genealogy[person].record->as<model::Person>().primary_name().surnames()) {
      if (surname.is_primary() && !surname.surname().empty()) ++bearers[surname.surname()];
    }
  }
  std::vector<std::pair<std::string_view, int>> ranked(bearers.begin(), bearers.end());
  std::ranges::stable_sort(ranked, {}, [](const auto& surname) { return -surname.second; });
  for (const auto& [surname, people] : ranked | std::views::take(kMainSurnames))
    overview["main_surnames"].push_back({{"surname", surname}, {"people", people}});
  int first = kEndOfTime, last = kDawnOfTime;
  for (const EventId id : genealogy.events().ids()) {
    const Event& event = genealogy[id];
    if (!event.when.known()) continue;
    first = std::min(first, event.when.first);
    last = std::max(last, event.when.last);
  }
  if (first <= last) overview["time_span"] = {{"from", YearOf(first)}, {"to", YearOf(last)}};
  return overview;
}

catalog::Resource TreeResource(TreeReader& reader) {
  return {.uri = absl::StrCat(catalog::kTreeResources, "{tree}"),
          .name = "tree",
          .description = "A tree at a glance: its counts, main surnames and time span.",
          .mime_type = "application/json",
          .toolset = kToolset,
          .access = catalog::Access::kView,
          .list =
              [](const catalog::Call& /*call*/, const std::string& tree) {
                return std::vector<catalog::Resource::Instance>{
                    {absl::StrCat(catalog::kTreeResources, UrlEncode(tree)), tree}};
              },
          .read = [&reader](const catalog::Call& call,
                            const catalog::Choices& choices) -> absl::StatusOr<std::string> {
            ASSIGN_OR_RETURN(const gramps::SharedTree tree,
                             reader.trees().Find(choices.at("tree")));
            ASSIGN_OR_RETURN(const SharedView view,
                             reader.OpenView(call, tree->id(), kPatienceWithoutProgress));
            return Dump(Overview(*view, *tree));
          }};
}

catalog::Resource RecordResource(TreeReader& reader) {
  return {.uri = absl::StrCat(catalog::kTreeResources, "{tree}/{id}"),
          .name = "record",
          .description = "A person or any other record, in words.",
          .mime_type = "application/json",
          .toolset = kToolset,
          .access = catalog::Access::kView,
          .completers = {{"id", PersonCompleter(reader)}},
          .read = [&reader](const catalog::Call& call,
                            const catalog::Choices& choices) -> absl::StatusOr<std::string> {
            ASSIGN_OR_RETURN(const SharedView view,
                             reader.OpenView(call, choices.at("tree"), kPatienceWithoutProgress));
            ASSIGN_OR_RETURN(const Record* record, view->Find(choices.at("id")));
            return Dump(Describe(*view, *record, catalog::Paging::First(kUsualReferrers)));
          }};
}

}  // namespace

void AddResources(const Toolset& toolset, catalog::Catalog& catalog) {
  catalog.Add(LineageChart());
  catalog.Add(TreeResource(toolset.reader));
  catalog.Add(RecordResource(toolset.reader));
}

}  // namespace gramps_mcp::tree_service::research
