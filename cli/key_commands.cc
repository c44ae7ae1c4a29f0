#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "cli/commands.h"
#include "cli/storage.h"
#include "common/base/text.h"

namespace gramps_mcp::cli {
namespace {

using Row = std::vector<std::string>;

int WithKeys(const Environment& environment,
             const std::function<absl::Status(const Settings&, auth_service::Keys&)>& command) {
  return WithStore(environment, [&](const Settings& settings, store::Store& store) {
    auth_service::Keys keys(store, Clock::Real(), settings.auth);
    return command(settings, keys);
  });
}

void PrintTable(const std::vector<Row>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Characters(row[i]));
  }
  for (const Row& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      absl::StrAppend(&line, row[i], std::string(widths[i] + 2 - Characters(row[i]), ' '));
    }
    std::cout << absl::StripTrailingAsciiWhitespace(line) << '\n';
  }
}

Row RowOf(const v1::ApiKey& key, absl::Time now) {
  const auto when = [](int64_t ms) {
    return ms == 0 ? "never" : UtcTime(absl::FromUnixMillis(ms));
  };
  const bool expired =
      key.expire_time_ms() != 0 && absl::FromUnixMillis(key.expire_time_ms()) <= now;
  return {key.id(),
          key.owner(),
          JoinPresent({absl::StrJoin(key.scopes(), ","), key.hide_private() ? "hide-private" : "",
                       key.hide_living() ? "hide-living" : ""},
                      ","),
          key.trees().empty() ? "(all)" : absl::StrJoin(key.trees(), ","),
          expired ? "expired" : when(key.expire_time_ms()),
          when(key.use_time_ms()),
          key.name()};
}

}  // namespace

int CreateKey(const Environment& environment, const auth_service::KeyRequest& request) {
  return WithKeys(
      environment, [&](const Settings& settings, auth_service::Keys& keys) -> absl::Status {
        std::vector<std::string> trees;
        std::ranges::transform(settings.backends.trees, std::back_inserter(trees),
                               &gramps::TreeConfig::id);
        ASSIGN_OR_RETURN(const std::string key, keys.Create(request, trees));
        std::cout << key << '\n' << std::flush;
        std::cerr << "This key is not shown again. To connect Claude Code with it:\n"
                  << auth_service::ConnectCommand(settings.auth, key) << '\n';
        if (settings.auth.mode == auth_service::AuthMode::kOpen) {
          std::cerr
              << "Warning: with these settings the server checks no keys, and lets everybody do "
                 "everything. Set GRAMPS_MCP_AUTH=keys.\n";
        }
        return absl::OkStatus();
      });
}

int ListKeys(const Environment& environment) {
  return WithKeys(environment,
                  [](const Settings& /*settings*/, auth_service::Keys& keys) -> absl::Status {
                    ASSIGN_OR_RETURN(const std::vector<v1::ApiKey> all, keys.List(""));
                    std::vector<Row> rows = {
                        {"ID", "OWNER", "SCOPES", "TREES", "EXPIRES", "LAST USED", "NAME"}};
                    const absl::Time now = Clock::Real().TimeNow();
                    for (const v1::ApiKey& key : all) rows.push_back(RowOf(key, now));
                    PrintTable(all.empty() ? std::vector<Row>{{"There are no keys."}} : rows);
                    return absl::OkStatus();
                  });
}

int RevokeKey(const Environment& environment, const std::string& id_or_key) {
  return WithKeys(environment,
                  [&](const Settings& /*settings*/, auth_service::Keys& keys) -> absl::Status {
                    ASSIGN_OR_RETURN(const v1::ApiKey key, keys.Revoke(id_or_key, ""));
                    std::cout << "Revoked the key " << key.id() << " of " << key.owner()
                              << ". Every server refuses it within five seconds.\n";
                    return absl::OkStatus();
                  });
}

}  // namespace gramps_mcp::cli
