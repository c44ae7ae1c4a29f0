#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gramps_mcp::port {

// Each is "NAME=value".
std::vector<std::string_view> EnvironmentEntries();

// The absolute path of a program as a shell finds it, with links left as they are. Empty if none of
// the absolute folders in `search_path`, which is like PATH, has it.
std::filesystem::path FindProgram(std::string_view name, std::string_view search_path);

// Files and folders that are created from now on are for this user alone.
void MakeNewFilesPrivate();

// Holds SIGTERM and SIGINT back for `AwaitTermination`, and ignores SIGPIPE. Call it before any
// thread starts, since threads inherit this.
void BlockTerminationSignals();

void AwaitTermination();

// Ends `AwaitTermination`, as a SIGTERM from outside does.
void RequestTermination();

}  // namespace gramps_mcp::port
