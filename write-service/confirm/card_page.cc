#include "write-service/confirm/card_page.h"

#include "absl/strings/str_replace.h"

namespace gramps_mcp::write_service {

const AppPage& CardApp() {
  static const AppPage kApp("changes",
#include "card.html.inc"
  );
  return kApp;
}

std::string CardPage(std::string_view key) {
  return absl::StrReplaceAll(CardApp().html(), {{"{{key}}", key}});
}

}  // namespace gramps_mcp::write_service
