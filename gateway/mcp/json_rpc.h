// JSON-RPC 2.0, as MCP uses it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/json.h"

namespace gramps_mcp::gateway {

// A larger message is refused, on either transport.
inline constexpr size_t kMaxMessageSize = 4 << 20;

enum ErrorCode {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kResourceNotFound = -32002,  // Before 2026-07-28.
  kHeaderMismatch = -32020,
  kUnsupportedVersion = -32022,
};

struct RpcError {
  ErrorCode code;
  std::string message;
  Json data;
};

struct Message {
  enum class Kind { kInvalid, kRequest, kNotification, kResponse };

  // Any JSON is a message, if only an invalid one.
  static Message From(Json json);

  Kind kind = Kind::kInvalid;
  Json id;  // Null if there is none, or if it is neither a string nor an integer.
  std::string method;
  Json params;
  Json result;
  Json error;
  std::string fault;  // Why the message is invalid.
};

// A JSON object written member by member, so that JSON text can go in without being parsed.
class ObjectText {
 public:
  ObjectText& Add(std::string_view key, const Json& value) { return AddRaw(key, Dump(value)); }
  ObjectText& AddRaw(std::string_view key, std::string_view json);
  std::string Close() && { return std::move(text_) + '}'; }

 private:
  std::string text_ = "{";
};

std::string ResultMessage(const Json& id, std::string_view result);
std::string ErrorMessage(const Json& id, const RpcError& error);

// A request, or with a null `id` a notification.
std::string RequestMessage(const Json& id, std::string_view method, const Json& params);

}  // namespace gramps_mcp::gateway
