#include "cli/storage.h"

#include <fstream>

#include "cli/commands.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/store/redis_store.h"
#include "common/store/sqlite_store.h"

namespace gramps_mcp::cli {
namespace {

absl::Status MakeDataDir(const std::filesystem::path& directory) {
  std::error_code error;
  std::filesystem::create_directories(directory, error);
  if (!error) return absl::OkStatus();
  return Invalid("GRAMPS_MCP_DATA_DIR: cannot make ", Quote(directory.string()), ": ",
                 error.message(), ".");
}

}  // namespace

absl::StatusOr<std::unique_ptr<store::Store>> OpenStore(const StorageSettings& settings,
                                                        Clock& clock) {
  if (settings.redis) return store::MakeRedisStore(*settings.redis);
  RETURN_IF_ERROR(MakeDataDir(settings.data_dir));
  auto store = store::OpenSqliteStore(settings.data_dir / "store.sqlite", clock);
  RETURN_IF_ERROR(Prefixed(store.status(), "GRAMPS_MCP_DATA_DIR: "));
  return store;
}

absl::Status CheckWritable(const StorageSettings& settings, store::Store& store) {
  const store::StoreKey key{store::Collection::Shared("probes"), "write"};
  absl::Status written = store.Apply(store::Batch().Put(key, RandomHex(8), absl::Seconds(1)));
  if (settings.redis && !written.ok()) {
    return absl::UnavailableError(absl::StrCat(
        written.message(),
        " Check that MCP_CLIENT_STORAGE_URL names a running primary of Redis 7 or later",
        settings.redis->tls ? ", and for a certificate of your own, GRAMPS_MCP_STORAGE_CA_FILE."
                            : ", with rediss:// if it needs TLS."));
  }
  if (settings.redis || !written.ok()) return written;
  const std::filesystem::path probe = settings.data_dir / RandomHex(8);
  std::error_code ignored;
  if (std::ofstream(probe) && std::filesystem::remove(probe, ignored)) return absl::OkStatus();
  return absl::UnavailableError(absl::StrCat("No file can be made in ",
                                             Quote(settings.data_dir.string()),
                                             ". GRAMPS_MCP_DATA_DIR must be writable."));
}

absl::StatusOr<std::string> LoadSecret(const StorageSettings& settings) {
  if (!settings.secret.empty()) return settings.secret;
  RETURN_IF_ERROR(MakeDataDir(settings.data_dir));
  const std::filesystem::path file = settings.data_dir / "secret";
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) {
    // A link appears whole or not at all, so processes that start together agree on one secret.
    const std::filesystem::path draft = settings.data_dir / RandomHex(8);
    std::ofstream(draft) << RandomHex(32);
    std::filesystem::create_hard_link(draft, file, ignored);
    std::filesystem::remove(draft, ignored);
  }
  if (std::string secret; std::ifstream(file) >> secret) return secret;
  return Invalid("GRAMPS_MCP_DATA_DIR: cannot keep a secret in ", Quote(file.string()),
                 ". Make the directory writable, or set GRAMPS_MCP_SECRET.");
}

std::unique_ptr<gramps::Trees> OpenTrees(const std::vector<gramps::TreeConfig>& trees,
                                         const gramps::HttpOptions& http, store::Store& store,
                                         Clock& clock, std::string secret) {
  const auto connect = [http](const gramps::TreeConfig& tree) {
    return gramps::MakeHttpApi(tree.url, http,
                               http::MakeHttpClient(http.ca_file, tree.certificates));
  };
  return std::make_unique<gramps::Trees>(trees, connect, store, clock, std::move(secret));
}

int WithStore(const Environment& environment,
              const std::function<absl::Status(const Settings&, store::Store&)>& command) {
  return ExitStatus([&]() -> absl::Status {
    ASSIGN_OR_RETURN(const Settings settings, ReadOperatorSettings(environment));
    ASSIGN_OR_RETURN(const std::unique_ptr<store::Store> store,
                     OpenStore(settings.storage, Clock::Real()));
    return command(settings, *store);
  }());
}

}  // namespace gramps_mcp::cli
