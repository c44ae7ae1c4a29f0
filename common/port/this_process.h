#pragma once

#include <string_view>
#include <vector>

namespace gramps_mcp::port {

// Each is "NAME=value".
std::vector<std::string_view> EnvironmentEntries();

// Files and folders that are created from now on are for this user alone.
void MakeNewFilesPrivate();

// Holds SIGTERM and SIGINT back for `AwaitTermination`, and ignores SIGPIPE. Call it before any
// thread starts, since threads inherit this.
void BlockTerminationSignals();

void AwaitTermination();

// Ends `AwaitTermination`, as a SIGTERM from outside does.
void RequestTermination();

}  // namespace gramps_mcp::port
