#include "common/gramps/query.h"

#include <random>
#include <span>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/fields.h"
#include "common/model/shape.h"

namespace gramps_mcp::gramps {
namespace {

// The columns that some installations fail to select, each with the status that they then give.
constexpr std::array<std::pair<const char*, int>, 3> kTroubledColumns = {{
    {field::kDescription,
     500},  // The addon SharedPostgreSQL 0.1.14 garbles this name and the next.
    {field::kDesc, 500},
    {field::kComplete, 422},  // Gramps 3.23 knows it only when it runs in English.
}};

// A column comes as its database holds it: a flag as a number, and on PostgreSQL a number as text.
void RestoreJsonTypes(model::RecordType type, Json& record) {
  if (!record.is_object()) return;
  for (auto& [name, value] : record.get_ref<Json::object_t&>()) {
    if (name == field::kPrivate && value.is_number()) value = value != 0;
    int64_t number = 0;
    if (!value.is_string() || !absl::SimpleAtoi(json::Text(value), &number)) continue;
    const model::Field* field = model::ShapeOf(type).Find(name);
    if (field != nullptr && field->kind != model::Field::Kind::kType && field->initial.is_number())
      value = number;
  }
}

absl::StatusOr<GrampsReply> SendQuery(GrampsApi& api, model::RecordType type, const Json& query,
                                      const Deadline& deadline) {
  return api.Send({.method = "POST", .path = model::ListPath(type) + "query/", .body = Dump(query)},
                  deadline);
}

absl::StatusOr<QueryPage> PageIn(const GrampsReply& reply, model::RecordType type) {
  ASSIGN_OR_RETURN(Json page, JsonOf(reply));
  if (!json::At(page, "items").is_array())
    return absl::UnavailableError("Gramps answered a query without a list of items.");
  for (Json& record : page["items"]) RestoreJsonTypes(type, record);
  return QueryPage{std::move(page["items"].get_ref<Json::array_t&>()),
                   json::At(page, "next_after").is_null()};
}

absl::StatusOr<QueryPage> QueryAround(const char* column, GrampsApi& api, model::RecordType type,
                                      Json query, const Deadline& deadline) {
  std::erase(query["select"].get_ref<Json::array_t&>(), Json(column));
  ASSIGN_OR_RETURN(const GrampsReply reply, SendQuery(api, type, query, deadline));
  ASSIGN_OR_RETURN(QueryPage page, PageIn(reply, type));
  std::vector<std::string> handles;
  handles.reserve(page.items.size());
  for (const Json& record : page.items)
    handles.push_back(json::Text(json::At(record, field::kHandle)));
  ASSIGN_OR_RETURN(
      const std::vector<Json> rest,
      GetRecords(api, type, handles, {{"keys", absl::StrCat("handle,", column)}}, deadline));
  std::map<Json, Json> values;
  for (const Json& record : rest)
    values[json::At(record, field::kHandle)] = json::At(record, column);
  for (Json& record : page.items) {
    const auto found = values.find(json::At(record, field::kHandle));
    if (found == values.end())
      return absl::UnavailableError("A record was deleted while it was being read. Try again.");
    record[column] = found->second;
  }
  page.took_detour = true;
  return page;
}

}  // namespace

absl::StatusOr<QueryPage> RunQuery(GrampsApi& api, model::RecordType type, const Json& query,
                                   const Deadline& deadline) {
  ASSIGN_OR_RETURN(const GrampsReply reply, SendQuery(api, type, query, deadline));
  for (const auto& [column, status] : kTroubledColumns) {
    if (reply.status == status && json::Holds(json::At(query, "select"), column))
      return QueryAround(column, api, type, query, deadline);
  }
  return PageIn(reply, type);
}

absl::StatusOr<std::vector<Json>> GetRecords(GrampsApi& api, model::RecordType type,
                                             const std::vector<std::string>& handles,
                                             const Fields& more, const Deadline& deadline) {
  constexpr size_t kLongestList =
      3000;  // Gramps' web server takes 4 KB for the whole request line.
  std::vector<Json> records;
  for (auto first = handles.begin(), end = first; first != handles.end(); first = end) {
    for (size_t length = 0; end != handles.end() && length < kLongestList; ++end)
      length += UrlEncode(*end + ",").size();
    GrampsRequest request{.path = model::ListPath(type), .query = more};
    // Gramps caches a GET by its URL and can answer from a stale cache, so each URL is made unique.
    request.query.insert(
        request.query.end(),
        {{"handles", absl::StrJoin(first, end, ",")},
         {"page", "1"},
         {"pagesize", absl::StrCat(1000 + std::random_device()() % 1'000'000'000)}});
    ASSIGN_OR_RETURN(const Json some, FetchJson(api, request, deadline));
    std::ranges::copy(json::Items(some), std::back_inserter(records));
  }
  return records;
}

absl::StatusOr<std::vector<Json>> QueryRecords(GrampsApi& api, model::RecordType type,
                                               const std::vector<std::string>& fields,
                                               const std::vector<std::string>& columns,
                                               const std::vector<std::string>& values,
                                               const Deadline& deadline) {
  // Few enough that every match fits in one page, even where ids are shared. Handles never are.
  size_t per_query = columns == std::vector<std::string>{field::kHandle} ? 1000 : 200;
  std::vector<Json> records;
  for (size_t first = 0; first < values.size();) {
    const auto some =
        std::span(values).subspan(first).first(std::min(per_query, values.size() - first));
    Json alternatives = Json::array();
    for (const std::string& column : columns) {
      alternatives.push_back({{"column", column}, {"op", "in"}, {"value", some}});
    }
    const Json query = {{"select", fields},
                        {"where", Json::array({{{"or", alternatives}}})},
                        {"order_by", Json::array({{{"column", field::kHandle}}})},
                        {"limit", 1000}};
    absl::StatusOr<QueryPage> page = RunQuery(api, type, query, deadline);
    if (absl::IsResourceExhausted(page.status()) && some.size() > 1) {  // As with long notes.
      per_query = (some.size() + 3) / 4;
      continue;
    }
    RETURN_IF_ERROR(page.status());
    std::ranges::move(page->items, std::back_inserter(records));
    first += some.size();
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
