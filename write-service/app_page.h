#pragma once

#include <string>

#include "common/base/json.h"

namespace gramps_mcp::write_service {

// A page that is shown as an MCP App, and also in a browser.
class AppPage {
 public:
  // `html` must live for ever.
  AppPage(std::string_view name, std::string_view html);

  std::string_view html() const { return html_; }

  // Changes with the page, since clients cache it by this address.
  const std::string& uri() const { return uri_; }

  // The SHA-256 of its one script, for a Content-Security-Policy.
  const std::string& script_hash() const { return script_hash_; }

  // The `_meta` of the tool whose results it draws.
  Json ToolMeta() const;

 private:
  std::string_view html_;
  std::string uri_;
  std::string script_hash_;
};

// The `_meta` of a tool that only a page calls.
inline Json ForPagesOnly() { return {{"ui", {{"visibility", {"app"}}}}}; }

}  // namespace gramps_mcp::write_service
