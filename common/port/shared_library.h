#pragma once

#include "common/base/status.h"

namespace gramps_mcp::port {

// The address of `symbol` in a library that is loaded now, and stays loaded. It is looked for
// where the program's other libraries are.
absl::StatusOr<void*> LoadSymbol(const char* library, const char* symbol);

}  // namespace gramps_mcp::port
