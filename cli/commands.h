// The subcommands. Each returns the process's exit status.
#pragma once

#include <string>

#include "auth-service/keys/keys.h"
#include "cli/settings.h"

namespace gramps_mcp::cli {

// Serves until SIGTERM or SIGINT, or on stdio until the input ends. Call it before any thread
// starts.
int RunServer(Mode mode, const Environment& environment);

// Checks the settings, the Store, each backend and each login, and says how to fix what is wrong.
int RunDoctor(const Environment& environment);

// Succeeds if the server of these settings answers over HTTP.
int CheckHealth(const Environment& environment);

struct InitRequest {
  std::string program;  // As it was called.
  std::string file;     // By default in the user's folder for settings.
  std::string url;      // Asked for if empty, as is the user name. The password always is.
  std::string username;
  std::string tree_name = "Family";
  bool force = false;
};

// Writes a file of settings if they pass the checks of `doctor`, and says how to connect a client.
int RunInit(const InitRequest& request, const Environment& environment);

int ListJournals(const Environment& environment, bool all);
int ShowJournal(const Environment& environment, const std::string& change_id);
int ResolveJournal(const Environment& environment, const std::string& change_id);

int CreateKey(const Environment& environment, const auth_service::KeyRequest& request);
int ListKeys(const Environment& environment);
int RevokeKey(const Environment& environment, const std::string& id_or_key);

// The file "-" is standard output or input. Without `trees`, all are exported.
int ExportNotebook(const Environment& environment, const std::vector<std::string>& trees,
                   const std::string& file);
int ImportNotebook(const Environment& environment, const std::string& file);
int DeleteNotebookPage(const Environment& environment, const std::string& author,
                       const std::string& id);

// Prints a failure to standard error.
int ExitStatus(const absl::Status& status);

}  // namespace gramps_mcp::cli
