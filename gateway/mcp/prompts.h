// `prompts/get` and `completion/complete`.
#pragma once

#include "gateway/mcp/tool_calls.h"

namespace gramps_mcp::gateway {

// The entries of `prompts/list`.
Json PromptList(const v1::ListCatalogResponse& catalog, const v1::Client& client);

ResultOrError GetPrompt(Services& services, const Json& params, const MessageContext& context,
                        const Deadline& deadline);

ResultOrError CompleteArgument(Services& services, const Json& params,
                               const MessageContext& context, const Deadline& deadline);

}  // namespace gramps_mcp::gateway
