#pragma once

#include <filesystem>
#include <string>

namespace gramps_mcp::port {

// Text that changes whenever the file is written or replaced. Empty if there is no such file.
std::string FileVersion(const std::filesystem::path& file);

// Waits until the file's contents are on the disk. False if that fails.
bool SyncToDisk(const std::filesystem::path& file);

}  // namespace gramps_mcp::port
