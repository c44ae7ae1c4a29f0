#include "cli/doctor.h"

#include "absl/strings/str_split.h"
#include "auth-service/membership/member_list.h"
#include "auth-service/oauth/provider.h"
#include "cli/commands.h"
#include "cli/storage.h"
#include "common/base/text.h"
#include "tree-service/toolsets/library/image.h"
#include "tree-service/toolsets/library/pdf.h"
#include "write-service/commit/journal.h"

namespace gramps_mcp::cli {
namespace {

void CheckStore(const StorageSettings& settings, store::Store& store, Report& report) {
  if (const absl::Status writable = CheckWritable(settings, store); !writable.ok())
    return report.Problem("Store: ", writable.message());
  const absl::StatusOr<std::vector<std::string>> risks = store.Risks();
  const absl::StatusOr<std::vector<store::Store::Entry>> open =
      risks.ok() ? store::ListAll(store, write_service::OpenJournals()) : risks.status();
  if (!open.ok()) return report.Problem("Store: ", open.status().message());
  report.Ok("Store: ", settings.redis ? "Redis" : "SQLite in " + settings.data_dir.string());
  for (const std::string& risk : *risks) report.Warning(risk);
  if (!open->empty()) {
    report.Warning(Counted(open->size(), "change set is", "change sets are"),
                   " unsettled. See `gramps-mcp journal list`.");
  }
}

void CheckProvider(const Settings& settings, Clock& clock, Report& report) {
  const std::unique_ptr<http::HttpClient> http_client =
      http::MakeHttpClient(settings.backends.http.ca_file);
  auth_service::Provider provider(*http_client, clock, settings.auth);
  const absl::Status found = provider.Discover(Deadline::In(kCheckTimeout)).status();
  if (!found.ok()) return report.Problem(found.message());
  report.Ok("Sign-in with ", provider.Name(), ", which must know the redirect URI ",
            settings.auth.base_url, settings.auth.sign_in.callback_path);
  if (settings.auth.sign_in.trusts_unverified_emails) {
    report.Warning("GRAMPS_MCP_TRUST_UNVERIFIED_EMAILS is on: whoever can choose their address at ",
                   provider.Name(), " can sign in as anybody.");
  }
}

}  // namespace

int RunDoctor(const Environment& environment) {
  SetLogLevel(Level::kError);
  Clock& clock = Clock::Real();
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
  namespace library = tree_service::library;
  for (const absl::Status& program :
       {library::CheckPoppler(), library::CheckImageMagick(),
        library::CheckTesseract(settings->reading.ocr, Deadline::In(kCheckTimeout))}) {
    if (!program.ok()) report.Warning(program.message());
  }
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
  std::set<std::string> reachable;
  const std::shared_ptr<const gramps::TreeList> list = trees->List();
  for (const std::vector<gramps::SharedTree>& same_backend : list->by_backend) {
    if (!CheckBackend(same_backend.front()->backend(), report)) continue;
    for (const gramps::SharedTree& tree : same_backend) {
      CheckTree(*tree, report);
      reachable.insert(tree->id());
    }
  }
  if (settings->ChecksCredentials()) {
    const std::unique_ptr<gramps::Trees> listing =
        OpenTrees(auth_service::ForListingUsers(settings->backends.trees), settings->backends.http,
                  **store, clock);
    for (const gramps::SharedTree& tree : listing->All()) {
      if (reachable.contains(tree->id())) CheckMembership(*tree, settings->auth, report);
    }
  }
  if (settings->auth.mode == auth_service::AuthMode::kSignIn)
    CheckProvider(*settings, clock, report);
  return report.Finish();
}

}  // namespace gramps_mcp::cli
