// The pages that people see while they sign in and manage their account. They have no scripts.
#pragma once

#include "gateway/pages/html.h"
#include "gramps_mcp/v1/pages.pb.h"

namespace gramps_mcp::gateway {

Html DrawPage(const v1::ConsentPage& page);
Html DrawPage(const v1::NoticePage& page);
Html DrawPage(const v1::AccountPage& page);

// A whole document. `width` is "narrow" or "wide".
Html Document(std::string_view title, std::string_view width, const Html& content);

}  // namespace gramps_mcp::gateway
