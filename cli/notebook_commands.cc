#include <fstream>
#include <iostream>

#include "absl/algorithm/container.h"
#include "cli/commands.h"
#include "cli/storage.h"
#include "common/port/file_status.h"
#include "tree-service/notebook/pages.h"
#include "tree-service/notebook/transfer.h"

namespace gramps_mcp::cli {
namespace {

// The new file is on disk before it takes the old one's place.
bool ReplaceFile(const std::string& draft, const std::string& file) {
  return port::SyncToDisk(draft) && std::rename(draft.c_str(), file.c_str()) == 0;
}

// Runs `command` with the ids of the trees that are named, or else of all.
int WithNotebooks(
    const Environment& environment, const std::vector<std::string>& named,
    const std::function<absl::Status(store::Store&, const std::vector<std::string>&)>& command) {
  return WithStore(environment, [&](const Settings& settings, store::Store& store) -> absl::Status {
    std::vector<std::string> all, chosen;
    std::ranges::transform(settings.backends.trees, std::back_inserter(all),
                           &gramps::TreeConfig::id);
    for (const std::string& name : named) {
      if (!absl::c_contains(all, LowerCase(name)))
        return Invalid("There is no tree ", Quote(name), ".", DidYouMean(name, all));
      if (!absl::c_contains(chosen, LowerCase(name))) chosen.push_back(LowerCase(name));
    }
    return command(store, named.empty() ? all : chosen);
  });
}

}  // namespace

int ExportNotebook(const Environment& environment, const std::vector<std::string>& trees,
                   const std::string& file) {
  return WithNotebooks(
      environment, trees, [&](store::Store& store, const auto& ids) -> absl::Status {
        // An export that fails must not destroy the last good one.
        const std::string draft = file + ".partial";
        std::ofstream stream;
        if (file != "-") stream.open(draft);
        if (file != "-" && !stream) return Invalid(file, " cannot be written.");
        const absl::StatusOr<int64_t> count = tree_service::ExportNotebooks(
            store, Clock::Real(), ids, file == "-" ? std::cout : stream);
        if (file != "-" && (!count.ok() || !ReplaceFile(draft, file))) {
          std::remove(draft.c_str());
          return count.ok() ? Invalid(file, " cannot be written.") : count.status();
        }
        RETURN_IF_ERROR(count.status());
        std::cerr << "Exported " << Counted(*count, "item", "items") << ".\n";
        return absl::OkStatus();
      });
}

int ImportNotebook(const Environment& environment, const std::string& file) {
  return WithNotebooks(environment, {}, [&](store::Store& store, const auto& ids) -> absl::Status {
    std::ifstream stream;
    if (file != "-") stream.open(file);
    if (file != "-" && !stream) return Invalid(file, " cannot be read.");
    ASSIGN_OR_RETURN(
        const int64_t count,
        tree_service::ImportNotebooks(store, Clock::Real(), ids, file == "-" ? std::cin : stream));
    std::cout << "Imported " << Counted(count, "item", "items") << ".\n";
    return absl::OkStatus();
  });
}

int DeleteNotebookPage(const Environment& environment, const std::string& author,
                       const std::string& id) {
  return WithNotebooks(environment, {}, [&](store::Store& store, const auto& ids) -> absl::Status {
    absl::Status deleted;
    for (const std::string& tree : ids) {
      deleted =
          tree_service::Pages(tree_service::Notebook(store, Clock::Real(), tree), LowerCase(author))
              .Delete(id);
      if (!absl::IsNotFound(deleted)) break;
    }
    if (deleted.ok()) std::cout << "Deleted the page " << id << ".\n";
    return absl::IsNotFound(deleted) ? Invalid(Quote(author), " has no page ", Quote(id), ".")
                                     : deleted;
  });
}

}  // namespace gramps_mcp::cli
