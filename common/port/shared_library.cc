#include "common/port/shared_library.h"

#include <dlfcn.h>

namespace gramps_mcp::port {

absl::StatusOr<void*> LoadSymbol(const char* library, const char* symbol) {
  void* loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (void* address = loaded == nullptr ? nullptr : dlsym(loaded, symbol)) return address;
  return absl::FailedPreconditionError(
      dlerror());  // NOLINT(concurrency-mt-unsafe): glibc's is safe.
}

}  // namespace gramps_mcp::port
