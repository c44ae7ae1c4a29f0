#pragma once

#include "gateway/services.h"

namespace gramps_mcp::gateway {

// Makes the call to tree-service that auth-service's `response` asks for, if any, and puts its
// result into the account page. If the notebook cannot be listed, the rest of the page still works;
// any other failure replaces the response with a notice.
void MakeNotebookCall(Services& services, v1::VisitResponse& response);

}  // namespace gramps_mcp::gateway
