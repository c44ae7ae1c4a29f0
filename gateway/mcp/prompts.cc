#include "gateway/mcp/prompts.h"

#include "gateway/mcp/eras.h"

namespace gramps_mcp::gateway {
namespace {

RpcError PromptFailure(const absl::Status& status) {
  const bool blames_request = absl::IsNotFound(status) || absl::IsInvalidArgument(status);
  return {blames_request ? kInvalidParams : kInternalError, std::string(status.message())};
}

bool ReadStrings(const Json& given, google::protobuf::Map<std::string, std::string>& strings) {
  for (const auto& [name, value] : json::Members(given)) {
    if (!value.is_string() && !value.is_null()) return false;
    strings[name] = json::Text(value);
  }
  return given.is_object() || given.is_null();
}

}  // namespace

Json PromptList(const v1::ListCatalogResponse& catalog, const v1::Client& client) {
  Json list = Json::array();
  for (const v1::Prompt& prompt : catalog.prompts()) {
    Json& entry =
        list.emplace_back(Json{{"name", prompt.name()}, {"description", prompt.description()}});
    if (client.protocol_version() >= kStructuredRevision) entry["title"] = prompt.title();
    for (const v1::Prompt::Argument& argument : prompt.arguments()) {
      entry["arguments"].push_back({{"name", argument.name()},
                                    {"description", argument.description()},
                                    {"required", false}});
    }
  }
  return list;
}

ResultOrError GetPrompt(Services& services, const Json& params, const MessageContext& context,
                        const Deadline& deadline) {
  v1::GetPromptRequest request;
  *request.mutable_info() = context.info;
  request.set_name(json::Text(json::At(params, "name")));
  if (!ReadStrings(json::At(params, "arguments"), *request.mutable_arguments())) {
    return RpcError{kInvalidParams, "`arguments` must be an object of strings."};
  }
  const absl::StatusOr<v1::GetPromptResponse> prompt =
      services.GetPrompt(request, context.TreeIn(json::At(params, "arguments")), deadline);
  if (!prompt.ok()) return PromptFailure(prompt.status());
  Result result;
  result.members.Add(
      "messages",
      Json::array({{{"role", "user"}, {"content", {{"type", "text"}, {"text", prompt->text()}}}}}));
  return result;
}

ResultOrError CompleteArgument(Services& services, const Json& params,
                               const MessageContext& context, const Deadline& deadline) {
  const Json& reference = json::At(params, "ref");
  const Json& chosen = json::At(params, "context", "arguments");
  v1::CompleteRequest request;
  *request.mutable_info() = context.info;
  request.set_reference(json::Text(
      json::At(reference, json::At(reference, "type") == "ref/prompt" ? "name" : "uri")));
  request.set_argument(json::Text(json::At(params, "argument", "name")));
  request.set_typed(json::Text(json::At(params, "argument", "value")));
  if (request.reference().empty() || request.argument().empty() ||
      !ReadStrings(chosen, *request.mutable_chosen())) {
    return RpcError{kInvalidParams,
                    "`ref` must name a prompt or template, and `argument` one of its arguments."};
  }
  const absl::StatusOr<v1::CompleteResponse> completion =
      services.Complete(request, context.TreeIn(chosen), deadline);
  if (!completion.ok()) return PromptFailure(completion.status());
  Result result;
  result.members.Add(
      "completion",
      {{"values", std::vector(completion->values().begin(), completion->values().end())},
       {"total", completion->total()},
       {"hasMore", completion->total() > completion->values_size()}});
  return result;
}

}  // namespace gramps_mcp::gateway
