#include "absl/numeric/int128.h"
#include "absl/strings/str_join.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/research/lineage.h"
#include "tree-service/toolsets/research/lineage_chart.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualGenerations = 4;
constexpr int kUsualRows = 200;
constexpr std::array<std::string_view, 4> kEndNames = {"", "true_end", "limit", "loop"};

// Ahnentafel upwards, d'Aboville downwards. Text, since the first outgrows JSON's numbers.
std::string NumberOfRow(const std::vector<LineageRow>& rows, int row, bool upwards) {
  std::vector<int> ordinals;
  for (; rows[row].from; row = *rows[row].from) ordinals.push_back(rows[row].ordinal);
  ordinals.push_back(1);
  std::ranges::reverse(ordinals);
  if (!upwards) return absl::StrJoin(ordinals, ".");
  absl::uint128 number = 0;
  for (const int ordinal : ordinals) number = 2 * number + ordinal;
  return absl::StrCat(number);
}

// Childless ones too. The person's children are numbered in this order, so a count for each family
// tells whose they are, and whether a page has them all.
Json FamiliesOfRow(const Genealogy& tree, PersonId person) {
  const Phrases phrases(tree);
  const std::vector<LineageRow> children = NextOfKin(tree, person, /*upwards=*/false);
  Json families = Json::array();
  for (const FamilyId id : tree[person].families) {
    const Family& family = tree[id];
    const Record& record = *family.record;
    Json json = {{"id", record.id().empty() ? record.handle() : record.id()},
                 {"children", std::ranges::count(children, id, &LineageRow::family)}};
    if (const auto partner = family.PartnerOf(person)) json["partner"] = phrases.Who(*partner);
    const auto wedding = std::ranges::find(family.events, "Marriage",
                                           [&](EventId event) { return tree[event].type; });
    if (wedding != family.events.end()) json["married"] = phrases.Date(*wedding);
    if (tree.BondOf(id) == Genealogy::Bond::kDivorced) json["divorced"] = true;
    families.push_back(WithoutBlanks(std::move(json)));
  }
  return families;
}

Json RowAsJson(const Genealogy& tree, const std::vector<LineageRow>& rows, int at, bool upwards) {
  const Phrases phrases(tree);
  const LineageRow& row = rows[at];
  Json json = phrases.Person(row.person);
  json["number"] = NumberOfRow(rows, at, upwards);
  json["generation"] = row.generation;
  if (row.descent > Descent::kUnknown) json["link"] = DescentName(row.descent);
  if (row.end != LineageRow::End::kNone) json["end"] = kEndNames[static_cast<int>(row.end)];
  if (row.family) {
    const std::optional<PersonId> other = tree[*row.family].PartnerOf(rows[*row.from].person);
    if (other) json["other_parent"] = phrases.Who(*other);
  }
  if (row.same_as) {
    json["same_as"] = NumberOfRow(rows, *row.same_as, upwards);
  } else if (upwards) {
    const std::vector<LineageRow> parents = NextOfKin(tree, row.person, upwards);
    if (parents.size() == 1)
      json["missing"] = parents.front().ordinal == kFather ? "mother" : "father";
  }
  return json;
}

struct LineageArguments : catalog::Arguments {
  std::string person = Required("person", schema::ShortString("A Gramps id or handle."));
  std::string direction =
      OrEmpty("direction", schema::Choice({"ancestors", "descendants"}, "Default ancestors."));
  std::optional<int> generations = Optional<int>(
      "generations", schema::Between(1, kMaxGenerations, "Default 4; 1 is the parents."));
  std::optional<bool> families =
      Optional<bool>("families", schema::Of("boolean", "Add descendants' marriages."));
  std::optional<std::string> cursor = Optional("cursor", catalog::Paging::CursorSchema());
};

absl::StatusOr<Json> Lineage(const View& view, const catalog::ToolCall& call,
                             const LineageArguments& arguments) {
  ASSIGN_OR_RETURN(const PersonId person, view.FindPerson(arguments.person));
  ASSIGN_OR_RETURN(
      const catalog::Paging paging,
      catalog::Paging::Of(catalog::PageRequest{.cursor = arguments.cursor}, kUsualRows));
  const bool upwards = arguments.direction != "descendants";
  // The chart needs them, and they make a result a third larger.
  const bool with_families = !upwards && arguments.families.value_or(call.call.client.shows_apps());
  const std::vector<LineageRow> rows = WalkLineage(
      view.genealogy(), person, upwards, arguments.generations.value_or(kUsualGenerations));
  Json result = paging.Page("rows", rows, [&](const LineageRow& row) {
    const Genealogy& tree = view.genealogy();
    Json json = RowAsJson(tree, rows, static_cast<int>(&row - rows.data()), upwards);
    if (with_families && !row.same_as && row.end != LineageRow::End::kLimit &&
        !tree[row.person].families.empty())
      json["families"] = FamiliesOfRow(tree, row.person);
    return json;
  });
  const LineageRow::End end = std::ranges::max(rows, {}, &LineageRow::end).end;
  result.update({{"tree", call.tree},
                 {"direction", upwards ? "ancestors" : "descendants"},
                 {"generations", rows.back().generation},
                 {"end", kEndNames[std::max(1, static_cast<int>(end))]}});
  return result;
}

catalog::Tool LineageTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json end = Choice({kEndNames.begin() + 1, kEndNames.end()});
  return OnView<LineageArguments>(
      {.name = "get_lineage",
       .title = "Ancestors or descendants",
       .description =
           "Lists a person's ancestors (Ahnentafel numbers: the father of n is 2n, the mother "
           "2n+1) or descendants (d'Aboville: 1.2.1). `end` says why a line stops: true_end (the "
           "tree knows no more), limit or loop. Somebody met again has `same_as`, and is followed "
           "only once.",
       .output_schema =
           catalog::Paging::ResultSchema({{"rows", List(PersonSchema({{"number", String()},
                                                                      {"generation", Of("integer")},
                                                                      {"same_as", String()},

                                                                      {"end", String()}}))},
                                          {"end", end}}),
       .meta = ChartMeta()},
      toolset.reader, Lineage);
}

const ListedTool kLineage(3, LineageTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
