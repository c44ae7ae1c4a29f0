#pragma once

#include "common/gramps/trees.h"

namespace gramps_mcp {

using GrampsScript =
    std::function<absl::StatusOr<gramps::GrampsReply>(const gramps::GrampsRequest&)>;

// For unit tests, which have no backend. It grants any login an owner's permissions, gives the
// recorded types, and leaves every other request to `script`.
gramps::Trees::Connect ConnectToScript(GrampsScript script);

inline gramps::GrampsReply JsonReply(const Json& body) {
  return {200, "application/json", Dump(body)};
}

}  // namespace gramps_mcp
