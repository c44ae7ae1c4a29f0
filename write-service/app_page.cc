#include "write-service/app_page.h"

#include "absl/strings/str_cat.h"
#include "common/base/crypto.h"

namespace gramps_mcp::write_service {
namespace {

std::string_view ScriptOf(std::string_view page) {
  constexpr std::string_view kOpening = R"(<script type="module">)";
  const size_t start = page.find(kOpening) + kOpening.size();
  return page.substr(start, page.rfind("</script>") - start);
}

}  // namespace

AppPage::AppPage(std::string_view name, std::string_view html)
    : html_(html),
      uri_(absl::StrCat("ui://gramps-mcp/", name, "-", Sha256Hex(html).substr(0, 12), ".html")),
      script_hash_(Sha256(ScriptOf(html))) {}

Json AppPage::ToolMeta() const {
  // Some hosts read only the older, flat key.
  return {{"ui", {{"resourceUri", uri_}, {"visibility", {"model"}}}}, {"ui/resourceUri", uri_}};
}

}  // namespace gramps_mcp::write_service
