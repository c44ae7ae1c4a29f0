#include <iostream>

#include "absl/strings/str_split.h"
#include "auth-service/membership/member_list.h"
#include "auth-service/oauth/provider.h"
#include "cli/commands.h"
#include "cli/storage.h"
#include "common/base/text.h"
#include "tree-service/toolsets/library/pdf.h"
#include "write-service/commit/journal.h"

namespace gramps_mcp::cli {
namespace {

constexpr absl::Duration kCheckTimeout = absl::Seconds(20);

class Report {
 public:
  template <typename... Parts>
  void Ok(const Parts&... parts) {
    Print("ok      ", parts...);
  }

  template <typename... Parts>
  void Warning(const Parts&... parts) {
    Print("warning ", parts...);
  }

  template <typename... Parts>
  void Problem(const Parts&... parts) {
    ++problems_;
    Print("PROBLEM ", parts...);
  }

  int Finish() const {
    std::cout << '\n'
              << (problems_ == 0 ? "No problems" : Counted(problems_, "problem", "problems"))
              << " found.\n";
    return problems_ == 0 ? 0 : 1;
  }

 private:
  template <typename... Parts>
  static void Print(const Parts&... parts) {
    std::cout << OneLine(absl::StrCat(parts...)) << '\n' << std::flush;
  }

  int problems_ = 0;
};

void CheckStore(const StorageSettings& settings, store::Store& store, Report& report) {
  const absl::StatusOr<std::vector<std::string>> risks = store.Risks();
  const absl::StatusOr<std::vector<store::Store::Entry>> open =
      risks.ok() ? store::ListAll(store, write_service::OpenJournals()) : risks.status();
  if (!open.ok()) {
    return report.Problem("Store: ", open.status().message(), " Check ",
                          settings.redis
                              ? "MCP_CLIENT_STORAGE_URL, and that Redis 7 or later is running."
                              : "GRAMPS_MCP_DATA_DIR.");
  }
  report.Ok("Store: ", settings.redis ? "Redis" : "SQLite in " + settings.data_dir.string());
  for (const std::string& risk : *risks) report.Warning(risk);
  if (!open->empty()) {
    report.Warning(Counted(open->size(), "change set is", "change sets are"),
                   " unsettled. See `gramps-mcp journal list`.");
  }
}

bool CheckBackend(gramps::Backend& backend, Report& report) {
  const absl::StatusOr<const gramps::ApiDocument*> document =
      backend.Document(Deadline::In(kCheckTimeout));
  if (!document.ok()) {
    report.Problem(document.status().message(),
                   " GRAMPS_BACKEND_URL, or a tree's own _URL, sets the address.");
    return false;
  }
  report.Ok("Gramps Web API ", json::Text(json::At((*document)->json, "info", "version")), " at ",
            backend.url());
  if (!(*document)->caveat.empty()) report.Warning("It ", (*document)->caveat);
  return true;
}

void CheckAccount(gramps::Tree& tree, Report& report) {
  const absl::StatusOr<gramps::Account> account = tree.LogIn(Deadline::In(kCheckTimeout));
  if (!account.ok()) return report.Problem(account.status().message());
  const auto may = [&](std::string_view permission) {
    return account->permissions.contains(permission);
  };
  const std::string start = absl::StrCat("Tree ", Quote(tree.id()), ": logged in as ");
  constexpr std::string_view kToWrite =
      " To let the assistant propose any change, make it an Editor in Gramps Web.";
  if (may("EditObject") && may("DeleteObject")) {
    report.Ok(start, may("ViewOtherUser") ? "an Owner or Admin" : "an Editor",
              ", who can read and change it");
  } else if (may("AddObject")) {
    report.Warning(start, "a Contributor, who can only add records other than families.", kToWrite);
  } else if (may("ViewPrivate")) {
    report.Warning(start, "a Member, who can only read.", kToWrite);
  } else {
    report.Warning(start, "a Guest, who can only read what is not private.", kToWrite);
  }
}

void CheckMembership(gramps::Tree& tree, const auth_service::AuthOptions& options, Report& report) {
  const absl::StatusOr<gramps::Account> account = tree.LogIn(Deadline::In(kCheckTimeout));
  if (!account.ok()) return report.Problem(account.status().message());
  const std::string start = absl::StrCat("Tree ", Quote(tree.id()), ": ");
  if (auth_service::MayListUsers(*account)) return report.Ok(start, "its users can be listed");
  constexpr std::string_view kWhy =
      "To see the tree's users, its account must be an Owner and log in with a password.";
  if (options.admins.empty()) return report.Problem(start, "nobody can get in. ", kWhy);
  report.Warning(start, "only GRAMPS_MCP_ADMIN_EMAILS can get in. ", kWhy);
}

void CheckProvider(const Settings& settings, absl::Clock& clock, Report& report) {
  const std::unique_ptr<http::HttpClient> http_client =
      http::MakeHttpClient(settings.backends.http.ca_file);
  auth_service::Provider provider(*http_client, clock, settings.auth);
  const absl::Status found = provider.Discover(Deadline::In(kCheckTimeout)).status();
  if (!found.ok()) return report.Problem(found.message());
  report.Ok("Sign-in with ", provider.Name(), ", which must know the redirect URI ",
            settings.auth.base_url, settings.auth.sign_in.callback_path);
}

}  // namespace

int RunDoctor(const Environment& environment) {
  SetLogLevel(Level::kError);
  absl::Clock& clock = absl::Clock::GetRealClock();
  Report report;
  const absl::StatusOr<Settings> settings = ReadOperatorSettings(environment);
  if (!settings.ok()) {
    for (const std::string_view fault : absl::StrSplit(settings.status().message(), '\n'))
      report.Problem(fault);
    return report.Finish();
  }
  report.Ok("Settings");
  for (const std::string& fault : settings->backends.initial_load.faults)
    report.Problem("GRAMPS_MCP_TREES_FILE: ", fault);
  for (const std::string& warning : settings->warnings) report.Warning(warning);
  if (const absl::Status poppler = tree_service::library::CheckPoppler(); !poppler.ok())
    report.Warning(poppler.message());
  if (const absl::Status secret = LoadSecret(settings->storage).status(); !secret.ok())
    report.Problem(secret.message());
  const absl::StatusOr<std::unique_ptr<store::Store>> store = OpenStore(settings->storage, clock);
  if (!store.ok()) {
    report.Problem(store.status().message());
    return report.Finish();
  }
  CheckStore(settings->storage, **store, report);

  const std::unique_ptr<gramps::Trees> trees =
      OpenTrees(settings->backends.trees, settings->backends.http, **store, clock);
  std::map<std::string, bool> usable;  // By the backend's URL.
  for (gramps::Tree* tree : trees->All()) {
    gramps::Backend& backend = tree->backend();
    if (!usable.contains(backend.url())) usable[backend.url()] = CheckBackend(backend, report);
    if (usable[backend.url()]) CheckAccount(*tree, report);
  }
  if (settings->ChecksCredentials()) {
    const std::unique_ptr<gramps::Trees> listing =
        OpenTrees(auth_service::ForListingUsers(settings->backends.trees), settings->backends.http,
                  **store, clock);
    for (gramps::Tree* tree : listing->All()) {
      if (usable[tree->backend().url()]) CheckMembership(*tree, settings->auth, report);
    }
  }
  if (settings->auth.mode == auth_service::AuthMode::kSignIn)
    CheckProvider(*settings, clock, report);
  return report.Finish();
}

}  // namespace gramps_mcp::cli
