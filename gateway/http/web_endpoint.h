#pragma once

#include "gateway/http/server.h"
#include "gateway/services.h"

namespace gramps_mcp::gateway {

// A larger form or registration is refused.
inline constexpr size_t kMaxFormSize = 16 << 10;

// Passes a request for an OAuth or account route to auth-service, and renders its answer.
void ServeWeb(Services& services, const std::string& peer, const httplib::Request& request,
              httplib::Response& response);

void SetHeaders(const google::protobuf::RepeatedPtrField<v1::Header>& headers,
                httplib::Response& response);

}  // namespace gramps_mcp::gateway
