#include "tree-service/toolsets/read/route_call.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/gramps/query.h"
#include "common/model/fields.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Gramps' web server refuses request lines of over 4,094 bytes.
constexpr size_t kMaxQueryBytes = 3900;

std::string AsParameter(const Json& value) {
  return value.is_string() ? json::Text(value) : Dump(value);
}

// Generated handles are long and ids are short. A wrong guess costs only one more request.
bool LooksLikeHandle(const Json* value) {
  static const LazyRE2 kHandle = {R"([\w-]{16,})"};
  return RE2::FullMatch(json::Text(*value), *kHandle);
}

struct HandleArguments {
  std::vector<Json*> single;  // Each must name a record.
  std::vector<Json*> listed;  // Gramps skips the unknown ones.
};

HandleArguments HandleArgumentsIn(Json& arguments) {
  HandleArguments handles;
  for (const auto& [name, value] : arguments.items()) {
    if (!HoldsHandles(name)) continue;
    if (value.is_string()) {
      handles.single.push_back(&value);
    } else {
      for (Json& item : value) handles.listed.push_back(&item);
    }
  }
  return handles;
}

absl::Status ReplaceIds(Session& session, model::RecordType type, const HandleArguments& handles) {
  std::vector<Json*> all = handles.single;
  all.insert(all.end(), handles.listed.begin(), handles.listed.end());
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names),
                         [](Json* name) { return json::Text(*name); });
  ASSIGN_OR_RETURN(const auto found, session.FindHandles(type, names));
  for (const Json* name : handles.single) {
    if (!found.contains(json::Text(*name))) return gramps::NoSuchRecord(type, json::Text(*name));
  }
  for (Json* name : all) {
    if (const auto handle = found.find(json::Text(*name)); handle != found.end())
      *name = handle->second;
  }
  return absl::OkStatus();
}

// Without `page` Gramps returns the whole table.
void AlwaysPage(const Route& route, Json& arguments) {
  if (route.Find("page") == nullptr) return;
  arguments.emplace("page", 1);
  if (route.IsTimeline() || arguments.contains("handles"))
    arguments.emplace("pagesize", kMaxPageSize);
}

absl::StatusOr<gramps::GrampsRequest> MakeRequest(const Route& route, const Json& arguments) {
  gramps::GrampsRequest request{.method = route.method, .path = route.path};
  Json body = Json::object();
  for (const Parameter& parameter : route.parameters) {
    const Json& value = json::At(arguments, parameter.name);
    if (value.is_null()) continue;
    if (parameter.place == Parameter::Place::kBody) {
      body[parameter.name] = value;
    } else if (parameter.place == Parameter::Place::kPath) {
      if (!model::FitsInPath(AsParameter(value))) {
        return Invalid("`", parameter.name, "` may hold no slash and may not be only dots.");
      }
      absl::StrReplaceAll({{"{" + parameter.name + "}", UrlEncode(AsParameter(value))}},
                          &request.path);
    } else if (!value.is_array() || parameter.repeated) {
      for (const Json& item : value) request.query.emplace_back(parameter.name, AsParameter(item));
    } else if (!value.empty()) {
      request.query.emplace_back(parameter.name,
                                 absl::StrJoin(value, ",", [](std::string* out, const Json& item) {
                                   *out += AsParameter(item);
                                 }));
    }
  }
  size_t length = request.path.size();
  for (const auto& [name, value] : request.query)
    length += name.size() + UrlEncode(value).size() + 2;
  if (length > kMaxQueryBytes) {
    return Invalid("The arguments take ", length, " bytes, and Gramps accepts ", kMaxQueryBytes,
                   ". Split the call, or use query_objects with `in`.");
  }
  if (route.method == "POST") request.body = Dump(body);
  return request;
}

// Wraps Gramps' text without building a JSON value from it, which large pages would pay for.
std::string Structured(std::string json, std::optional<int64_t> total) {
  absl::StripAsciiWhitespace(&json);
  if (!json.starts_with('{')) json = absl::StrCat("{\"result\":", json, "}");
  if (total) {
    json.pop_back();
    absl::StripTrailingAsciiWhitespace(&json);
    absl::StrAppend(&json, json.size() > 1 ? "," : "", "\"total\":", *total, "}");
  }
  return json;
}

absl::StatusOr<catalog::ToolResult> MakeResult(gramps::GrampsReply reply) {
  if (!reply.ok()) return gramps::ErrorOf(reply);
  const std::string type = reply.content_type.substr(0, reply.content_type.find(';'));
  catalog::ToolResult result;
  if (reply.well_formed) {
    result.set_structured(Structured(std::move(reply.body), reply.total));
  } else if (type == "image/jpeg" || type == "image/png") {
    result.mutable_image()->set_mime_type(type);
    result.mutable_image()->set_data(std::move(reply.body));
  } else if (type == "text/plain" || type == "text/calendar") {
    result.set_text(Shorten(reply.body, reply.body.size()));
  } else if (type == "application/json" || type == "text/html" || type.empty()) {
    return gramps::ErrorOf(reply);
  } else {
    return Invalid("Gramps answered with a file of type ", Quote(type), " and ", reply.body.size(),
                   " bytes, which a model cannot read. Open it in Gramps Web.");
  }
  return result;
}

// Gramps gives the same empty answer for strangers and for relatives beyond its depth.
void ExplainNoRelationship(const Route& route, std::string& body) {
  if (!route.path.starts_with("/relations/")) return;
  Json answer = ParseOrNull(body);
  const Json& first = json::Items(answer).empty() ? answer : answer.front();
  if (answer.is_null() || !json::Text(json::At(first, "relationship_string")).empty()) return;
  if (answer.is_array()) answer = {{"result", answer}};
  answer["note"] =
      "Gramps found no link, but it stops at `depth` generations, and they may be related further "
      "back. trace_kinship has no such limit.";
  body = Dump(answer);
}

absl::StatusOr<catalog::ToolResult> Send(Session& session, const Route& route,
                                         const Json& arguments) {
  ASSIGN_OR_RETURN(const gramps::GrampsRequest request, MakeRequest(route, arguments));
  ASSIGN_OR_RETURN(gramps::GrampsReply reply, session.Send(request));
  // Gramps gives no reason for these two failures, so we supply one.
  if (reply.status == 404 && route.HandleType() && arguments.contains(field::kGrampsId)) {
    return gramps::NoSuchRecord(*route.HandleType(), json::Text(arguments[field::kGrampsId]));
  }
  if (reply.status == 422 && ParseOrNull(reply.body).contains("status")) {
    return Invalid("Gramps refused the value of one of these arguments without saying which: ",
                   absl::StrJoin(json::MemberNames(arguments), ", "),
                   ". The keys for `sort` and `profile` depend on the type of record.");
  }
  if (reply.ok()) ExplainNoRelationship(route, reply.body);
  return MakeResult(std::move(reply));
}

}  // namespace

absl::StatusOr<catalog::ToolResult> CallRoute(Session& session, const Route& route,
                                              Json arguments) {
  AlwaysPage(route, arguments);
  const std::optional<model::RecordType> type = route.HandleType();
  if (type == model::RecordType::kTag && arguments.contains(field::kGrampsId)) {
    return Invalid("Tags have no Gramps id. Give the tag's name in `handles` instead.");
  }
  if (type && arguments.contains(field::kGrampsId)) {
    // Given an id that two records share, Gramps picks one and keeps the tree locked for minutes.
    RETURN_IF_ERROR(session.FindHandles(*type, {json::Text(arguments[field::kGrampsId])}).status());
  }
  const HandleArguments handles = type ? HandleArgumentsIn(arguments) : HandleArguments();
  if (handles.single.empty() && handles.listed.empty()) return Send(session, route, arguments);

  if (handles.listed.empty() && std::ranges::all_of(handles.single, LooksLikeHandle)) {
    absl::StatusOr<catalog::ToolResult> result = Send(session, route, arguments);
    if (!absl::IsNotFound(result.status())) return result;
  }
  RETURN_IF_ERROR(ReplaceIds(session, *type, handles));
  return Send(session, route, arguments);
}

void NormaliseDates(Json& arguments) {
  if (!json::At(arguments, "dates").is_string()) return;
  RE2::GlobalReplace(&arguments["dates"].get_ref<std::string&>(), R"(/0+(\d))", R"(/\1)");
}

}  // namespace gramps_mcp::tree_service::read
