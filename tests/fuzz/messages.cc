#include "absl/log/check.h"
#include "gateway/mcp/eras.h"

namespace gramps_mcp::gateway {

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string text(data, size);
  ClientOfSession(text);
  const Message message = Message::From(ParseOrNull(text));
  const MirrorHeaders headers{.version = std::string(kModernRevision),
                              .method = message.method,
                              .name = json::Text(message.id)};
  if (const std::optional<RpcError> error = CheckModernRequest(message, &headers)) {
    CHECK(Json::accept(ErrorMessage(message.id, *error)));
  }
  // Whatever a client declares must survive the trip through its session id.
  const v1::Client client = LegacyClient(message);
  CHECK_EQ(ClientOfSession(NewSessionId(client)).value().SerializeAsString(),
           client.SerializeAsString());
  return 0;
}

}  // namespace gramps_mcp::gateway
