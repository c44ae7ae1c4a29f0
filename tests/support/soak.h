#pragma once

#include <cstdlib>

namespace gramps_mcp {

// Whether this is `./run soak`, in which slow tests try all their cases and not a share of them.
inline bool IsSoak() {
  return std::getenv("SOAK") != nullptr;  // NOLINT(concurrency-mt-unsafe): no test sets it.
}

}  // namespace gramps_mcp
