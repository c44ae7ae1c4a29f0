#include "gateway/mcp/json_rpc.h"

namespace gramps_mcp::gateway {

Message Message::From(Json json) {
  Message message;
  const Json& id = json::At(json, "id");
  if (id.is_string() || id.is_number_integer()) message.id = id;

  if (json::At(json, "jsonrpc") != "2.0") {
    message.fault = R"(Send a JSON object with "jsonrpc": "2.0".)";
  } else if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
    message.kind = Kind::kResponse;
    message.result = std::move(json["result"]);
    message.error = std::move(json["error"]);
  } else if (!json::At(json, "method").is_string()) {
    message.fault = "`method` must be a string.";
  } else if (json.contains("id") && message.id.is_null()) {
    message.fault = "`id` must be a string or an integer.";
  } else if (!json::At(json, "params").is_null() && !json::At(json, "params").is_object()) {
    message.fault = "`params` must be an object.";
  } else {
    message.kind = message.id.is_null() ? Kind::kNotification : Kind::kRequest;
    message.method = json::Text(json["method"]);
    message.params = std::move(json["params"]);
  }
  return message;
}

ObjectText& ObjectText::AddRaw(std::string_view key, std::string_view json) {
  absl::StrAppend(&text_, text_.size() > 1 ? ",\"" : "\"", key, "\":", json);
  return *this;
}

std::string ResultMessage(const Json& id, std::string_view result) {
  return absl::StrCat(R"({"jsonrpc":"2.0","id":)", Dump(id), R"(,"result":)", result, "}");
}

std::string ErrorMessage(const Json& id, const RpcError& error) {
  Json message = {{"jsonrpc", "2.0"},
                  {"error", {{"code", static_cast<int>(error.code)}, {"message", error.message}}}};
  if (!id.is_null()) message["id"] = id;
  if (!error.data.is_null()) message["error"]["data"] = error.data;
  return Dump(message);
}

std::string RequestMessage(const Json& id, std::string_view method, const Json& params) {
  Json message = {{"jsonrpc", "2.0"}, {"method", method}, {"params", params}};
  if (!id.is_null()) message["id"] = id;
  return Dump(message);
}

}  // namespace gramps_mcp::gateway
