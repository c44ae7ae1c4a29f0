#include "common/port/memory.h"

#include <malloc.h>

namespace gramps_mcp::port {

void ReleaseFreeMemory() { malloc_trim(0); }

}  // namespace gramps_mcp::port
