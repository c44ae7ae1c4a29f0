// common/port holds every call that is particular to one operating system.
#pragma once

namespace gramps_mcp::port {

// Hands the allocator's free pages back to the system.
void ReleaseFreeMemory();

}  // namespace gramps_mcp::port
