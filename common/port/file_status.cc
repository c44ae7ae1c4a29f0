#include "common/port/file_status.h"

#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "absl/strings/str_cat.h"

namespace gramps_mcp::port {

// Kubernetes swaps a link to a mounted Secret, and editors rename over a file, so the inode counts.
std::string FileVersion(const std::filesystem::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return "";
  return absl::StrCat(status.st_ino, " ", status.st_size, " ", status.st_ctim.tv_sec, ".",
                      status.st_ctim.tv_nsec);
}

bool SyncToDisk(const std::filesystem::path& file) {
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(std::fopen(file.c_str(), "r"), std::fclose);
  return stream && fsync(fileno(stream.get())) == 0;
}

}  // namespace gramps_mcp::port
