#pragma once

#include <optional>
#include <string>

#include "gateway/mcp/cancellations.h"
#include "gateway/mcp/message_context.h"
#include "gateway/mcp/tool_calls.h"
#include "gateway/services.h"

namespace gramps_mcp::gateway {

// MCP's methods in both eras, for any transport. Safe for concurrent use.
class Dispatcher {
 public:
  struct Response {
    std::string message;  // Empty if none is due: a notification, or a cancelled request.
    std::optional<ErrorCode> error;
  };

  // Both must outlive this object.
  Dispatcher(Services& services, const rpc::StopSignal& stop)
      : services_(services), tool_calls_(services, stop) {}

  // Blocks until a request is answered, which may need another message to be handled meanwhile.
  Response Handle(const Message& message, const MessageContext& context);

  // The responses to a batch as one JSON array, or "" if none is due.
  std::string HandleBatch(const Json& batch, const MessageContext& context);

 private:
  Response Respond(const Message& request, const MessageContext& context);
  ResultOrError Run(const Message& request, const MessageContext& context,
                    const Deadline& deadline);
  ResultOrError List(const Message& request, const MessageContext& context,
                     const Deadline& deadline);
  ResultOrError ReadResource(const Json& params, const MessageContext& context,
                             const Deadline& deadline);

  Services& services_;
  ToolCalls tool_calls_;
  Cancellations cancellations_;
};

}  // namespace gramps_mcp::gateway
