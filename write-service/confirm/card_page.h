#pragma once

#include "write-service/app_page.h"

namespace gramps_mcp::write_service {

const AppPage& CardApp();

// The page with one user's key in it.
std::string CardPage(std::string_view key);

}  // namespace gramps_mcp::write_service
