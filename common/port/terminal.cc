#include "common/port/terminal.h"

#include <unistd.h>

namespace gramps_mcp::port {

bool InputIsTerminal() { return isatty(STDIN_FILENO) != 0; }

std::string AskInSecret(const std::string& prompt) {
  const char* typed = getpass(prompt.c_str());  // NOLINT(concurrency-mt-unsafe): one thread asks.
  return typed == nullptr ? "" : typed;
}

}  // namespace gramps_mcp::port
