#pragma once

#include <memory>
#include <string>

#include "cli/settings.h"
#include "common/store/store.h"

namespace gramps_mcp::cli {

// Redis if it is configured, otherwise SQLite in the data directory.
absl::StatusOr<std::unique_ptr<store::Store>> OpenStore(const StorageSettings& settings,
                                                        Clock& clock);

// Writes to the Store, and to the data directory if the Store is there. A failure names the remedy.
absl::Status CheckWritable(const StorageSettings& settings, store::Store& store);

// The configured secret, or the one in the data directory, which is made on first use.
absl::StatusOr<std::string> LoadSecret(const StorageSettings& settings);

// Trees that connect to Gramps over HTTP. `store` and `clock` must outlive them. With a `secret`
// they share their logins with other processes, through the Store.
std::unique_ptr<gramps::Trees> OpenTrees(const std::vector<gramps::TreeConfig>& trees,
                                         const gramps::HttpOptions& http, store::Store& store,
                                         Clock& clock, std::string secret = "");

// Runs one of the operator's commands on the Store, and returns the process's exit status.
int WithStore(const Environment& environment,
              const std::function<absl::Status(const Settings&, store::Store&)>& command);

}  // namespace gramps_mcp::cli
