#pragma once

#include "cli/settings.h"

namespace gramps_mcp::cli {

// Fills in `auth`, `open_on_purpose` and the gateway's `api_key`. Needs the gateway's port.
void ReadAuthSettings(Variables& variables, Mode mode, Settings& settings);

// Checks the secrets that sign-in needs. Only a process that runs auth-service has them.
void CheckSignInSettings(Variables& variables, Settings& settings);

}  // namespace gramps_mcp::cli
