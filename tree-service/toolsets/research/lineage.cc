#include "tree-service/toolsets/research/lineage.h"

#include "absl/numeric/int128.h"
#include "absl/strings/str_join.h"
#include "common/base/crypto.h"
#include "common/catalog/paging.h"
#include "tree-service/toolsets/research/tool_list.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualGenerations = 4;
constexpr int kUsualRows = 200;
constexpr std::array<std::string_view, 4> kEndNames = {"", "true_end", "limit", "loop"};

constexpr std::string_view kChartPage =
#include "chart.html.inc"
    ;

const std::string& ChartUri() {
  static const std::string kUri =
      absl::StrCat("ui://gramps-mcp/lineage-", Sha256Hex(kChartPage).substr(0, 12), ".html");
  return kUri;
}

std::vector<LineageRow> NextOfKin(const Genealogy& tree, int person, bool upwards) {
  std::vector<LineageRow> next;
  if (upwards) {
    for (const int side : {0, 1}) {
      const auto [parent, descent] = tree.ParentOf(person, side);
      if (parent != kNone) next.push_back({.person = parent, .ordinal = side, .descent = descent});
    }
    return next;
  }
  for (const int family : tree.people()[person].families) {
    const int side = tree.families()[family].parents[0] == person ? 0 : 1;
    for (const Genealogy::ChildLink& link : tree.families()[family].children) {
      if (std::ranges::count(next, link.child, &LineageRow::person) > 0) continue;
      next.push_back({.person = link.child,
                      .ordinal = static_cast<int>(next.size()) + 1,
                      .family = family,
                      .descent = link.descent[side]});
    }
  }
  return next;
}

// Ahnentafel upwards, d'Aboville downwards. Text, since the first outgrows JSON's numbers.
std::string NumberOfRow(const std::vector<LineageRow>& rows, int row, bool upwards) {
  std::vector<int> ordinals;
  for (; rows[row].from != kNone; row = rows[row].from) ordinals.push_back(rows[row].ordinal);
  ordinals.push_back(1);
  std::ranges::reverse(ordinals);
  if (!upwards) return absl::StrJoin(ordinals, ".");
  absl::uint128 number = 0;
  for (const int ordinal : ordinals) number = 2 * number + ordinal;
  return absl::StrCat(number);
}

Json RowAsJson(const Genealogy& tree, const std::vector<LineageRow>& rows, int at, bool upwards) {
  const Phrases phrases(tree);
  const LineageRow& row = rows[at];
  Json json = phrases.Person(row.person);
  json["number"] = NumberOfRow(rows, at, upwards);
  json["generation"] = row.generation;
  if (row.descent > Descent::kUnknown) json["link"] = DescentName(row.descent);
  if (row.end != LineageRow::End::kNone) json["end"] = kEndNames[static_cast<int>(row.end)];
  if (row.family != kNone) {
    const int other = tree.families()[row.family].PartnerOf(rows[row.from].person);
    if (other != kNone) json["other_parent"] = phrases.Who(other);
  }
  if (row.same_as != kNone) {
    json["same_as"] = NumberOfRow(rows, row.same_as, upwards);
  } else if (const auto parents = NextOfKin(tree, row.person, true);
             upwards && parents.size() == 1) {
    json["missing"] = parents.front().ordinal == 0 ? "mother" : "father";
  }
  return json;
}

absl::StatusOr<Json> Lineage(const View& view, const catalog::ToolCall& call) {
  const Json& arguments = call.arguments;
  ASSIGN_OR_RETURN(const int person, view.FindPerson(json::Text(json::At(arguments, "person"))));
  ASSIGN_OR_RETURN(const catalog::Paging paging, catalog::Paging::Of(arguments, kUsualRows));
  const bool upwards = json::At(arguments, "direction") != "descendants";
  const std::vector<LineageRow> rows = WalkLineage(
      view.genealogy(), person, upwards,
      static_cast<int>(json::Integer(json::At(arguments, "generations"), kUsualGenerations)));
  Json result = paging.Page("rows", rows, [&](const LineageRow& row) {
    return RowAsJson(view.genealogy(), rows, static_cast<int>(&row - rows.data()), upwards);
  });
  const LineageRow::End end = std::ranges::max(rows, {}, &LineageRow::end).end;
  result.update({{"tree", call.tree},
                 {"direction", upwards ? "ancestors" : "descendants"},
                 {"generations", rows.back().generation},
                 {"end", kEndNames[std::max(1, static_cast<int>(end))]}});
  return result;
}

}  // namespace

std::vector<LineageRow> WalkLineage(const Genealogy& tree, int person, bool upwards,
                                    int generations) {
  using End = LineageRow::End;
  std::vector<LineageRow> rows = {{person}};
  absl::flat_hash_map<int, int> first_rows = {{person, 0}};
  for (int at = 0; at < std::ssize(rows); ++at) {
    if (rows[at].same_as != kNone) continue;
    std::vector<LineageRow> next = NextOfKin(tree, rows[at].person, upwards);
    if (next.empty() || rows[at].generation == generations) {
      rows[at].end = next.empty() ? End::kTrue : End::kLimit;
      continue;
    }
    const int loop = tree.people()[rows[at].person].loop;
    for (LineageRow& row : next) {
      row.generation = rows[at].generation + 1;
      row.from = at;
      const auto [first, fresh] = first_rows.emplace(row.person, static_cast<int>(rows.size()));
      if (!fresh) row.same_as = first->second;
      if (!fresh && loop != kNone && tree.people()[row.person].loop == loop) row.end = End::kLoop;
      rows.push_back(row);
    }
  }
  return rows;
}

catalog::Resource LineageChart() {
  return {.uri = ChartUri(),
          .mime_type = std::string(catalog::kAppMimeType),
          .toolset = "research",
          .access = catalog::Access::kView,
          .listed = false,
          .meta = {{"ui", {{"prefersBorder", true}}}},
          .read = [](const catalog::Call& /*call*/, const catalog::Choices& /*choices*/) {
            return std::string(kChartPage);
          }};
}

catalog::Tool LineageTool(TreeReader& reader) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json end = Choice({kEndNames.begin() + 1, kEndNames.end()});
  return OnView(
      {.name = "get_lineage",
       .title = "Ancestors or descendants",
       .description =
           "Lists a person's ancestors (Ahnentafel numbers: the father of n is 2n, the mother "
           "2n+1) or descendants (d'Aboville: 1.2.1). `end` says why a line stops: true_end (the "
           "tree knows no more), limit or loop. Somebody met again has `same_as`, and is followed "
           "only once.",
       .properties = {{"person", ShortString("A Gramps id or handle.")},
                      {"direction", Choice({"ancestors", "descendants"}, "Default ancestors.")},
                      {"generations", Between(1, kMaxGenerations, "Default 4; 1 is the parents.")},
                      {"cursor", catalog::Paging::CursorSchema()}},
       .required = {"person"},
       .output_schema =
           catalog::Paging::ResultSchema({{"rows", List(PersonSchema({{"number", String()},
                                                                      {"generation", Of("integer")},
                                                                      {"same_as", String()},

                                                                      {"end", String()}}))},
                                          {"end", end}}),
       // Some hosts read only the older, flat key.
       .meta = {{"ui", {{"resourceUri", ChartUri()}}}, {"ui/resourceUri", ChartUri()}}},
      reader, Lineage);
}

}  // namespace gramps_mcp::tree_service::research
