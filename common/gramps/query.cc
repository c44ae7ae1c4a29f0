#include "common/gramps/query.h"

#include <span>

#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/fields.h"

namespace gramps_mcp::gramps {

absl::StatusOr<QueryPage> RunQuery(GrampsApi& api, model::RecordType type, const Json& query,
                                   const Deadline& deadline) {
  ASSIGN_OR_RETURN(
      Json page,
      FetchJson(api,
                {.method = "POST", .path = model::ListPath(type) + "query/", .body = Dump(query)},
                deadline));
  if (!json::At(page, "items").is_array()) {
    return absl::UnavailableError("Gramps answered a query without a list of items.");
  }
  return QueryPage{std::move(page["items"].get_ref<Json::array_t&>()),
                   json::At(page, "next_after").is_null()};
}

absl::StatusOr<std::vector<Json>> QueryRecords(GrampsApi& api, model::RecordType type,
                                               const std::vector<std::string>& fields,
                                               const std::vector<std::string>& columns,
                                               const std::vector<std::string>& values,
                                               const Deadline& deadline) {
  // Few enough that every match fits in one page, even where ids are shared.
  constexpr size_t kValuesPerQuery = 200;
  std::vector<Json> records;
  for (size_t first = 0; first < values.size(); first += kValuesPerQuery) {
    const auto some =
        std::span(values).subspan(first).first(std::min(kValuesPerQuery, values.size() - first));
    Json alternatives = Json::array();
    for (const std::string& column : columns) {
      alternatives.push_back({{"column", column}, {"op", "in"}, {"value", some}});
    }
    const Json query = {
        {"select", fields}, {"where", Json::array({{{"or", alternatives}}})}, {"limit", 1000}};
    ASSIGN_OR_RETURN(QueryPage page, RunQuery(api, type, query, deadline));
    std::ranges::move(page.items, std::back_inserter(records));
  }
  return records;
}

absl::StatusOr<std::map<std::string, std::string>> FindHandles(
    GrampsApi& api, model::RecordType type, const std::vector<std::string>& names,
    const Deadline& deadline) {
  const std::vector<std::string> columns = {field::kHandle, std::string(model::IdField(type))};
  ASSIGN_OR_RETURN(const std::vector<Json> rows,
                   QueryRecords(api, type, columns, columns, names, deadline));
  std::map<std::string, std::string> ids_by_handle;
  for (const Json& row : rows)
    ids_by_handle[json::Text(json::At(row, field::kHandle))] =
        json::Text(json::At(row, model::IdField(type)));
  return MatchNames(type, names, ids_by_handle);
}

absl::StatusOr<std::map<std::string, std::string>> MatchNames(
    model::RecordType type, const std::vector<std::string>& names,
    const std::map<std::string, std::string>& ids_by_handle) {
  std::map<std::string, std::set<std::string>> handles_by_id;
  for (const auto& [handle, id] : ids_by_handle) handles_by_id[id].insert(handle);
  std::map<std::string, std::string> found;
  for (const std::string& name : names) {
    const std::set<std::string>& matches = handles_by_id[name];
    if (ids_by_handle.contains(name)) {
      found[name] = name;
    } else if (matches.size() == 1) {
      found[name] = *matches.begin();
    } else if (!matches.empty()) {
      return AmbiguousId(type, name, matches);
    }
  }
  return found;
}

absl::Status AmbiguousId(model::RecordType type, std::string_view id,
                         const std::set<std::string>& handles) {
  return Invalid(handles.size(), " ", model::NamesOf(type).plural, " share the id ", Quote(id),
                 ". Use one of their handles: ", absl::StrJoin(handles, ", "), ".");
}

std::string NoRecordNamed(model::RecordType type, std::string_view name) {
  return absl::StrCat("no ", model::NamesOf(type).noun, " with the handle or ",
                      type == model::RecordType::kTag ? "name " : "Gramps id ", Quote(name));
}

absl::Status NoSuchRecord(model::RecordType type, std::string_view name) {
  return absl::NotFoundError(
      absl::StrCat("This tree has ", NoRecordNamed(type, name), ". Find it with get_search."));
}

}  // namespace gramps_mcp::gramps
