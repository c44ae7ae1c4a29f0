#include "common/gramps/trees.h"

#include "common/base/text.h"

namespace gramps_mcp {

Trees::Trees(const std::vector<TreeConfig>& configs, const Connect& connect, Store& store,
             absl::Clock& clock) {
  for (const TreeConfig& config : configs) {
    if (!backends_.contains(config.url)) {
      backends_.try_emplace(config.url, config.url, connect(config.url));
    }
    trees_.push_back(std::make_unique<Tree>(config, backends_.at(config.url), store, clock));
  }
}

std::vector<std::string> Trees::Ids() const {
  std::vector<std::string> ids;
  ids.reserve(trees_.size());
  for (const auto& tree : trees_) ids.push_back(tree->id());
  return ids;
}

absl::StatusOr<Tree*> Trees::Find(std::string_view id) const {
  for (const auto& tree : trees_) {
    if (tree->id() == id) return tree.get();
  }
  return absl::NotFoundError(absl::StrCat("No tree ", Quote(id), " is configured."));
}

const ApiDocument* Trees::NewestKnownDocument() const {
  const ApiDocument* newest = nullptr;
  for (const auto& [url, backend] : backends_) {
    const ApiDocument* document = backend.KnownDocument();
    if (document != nullptr && (newest == nullptr || document->version > newest->version)) {
      newest = document;
    }
  }
  return newest;
}

absl::StatusOr<const ApiDocument*> Trees::NewestDocument(const Deadline& deadline) const {
  if (const ApiDocument* known = NewestKnownDocument()) return known;
  absl::Status first_failure;
  std::set<const Backend*> tried;
  for (const auto& tree : trees_) {
    if (!tried.insert(&tree->backend()).second) continue;
    absl::StatusOr<const ApiDocument*> document = tree->backend().Document(deadline);
    if (document.ok()) return document;
    first_failure.Update(document.status());
  }
  return first_failure;
}

}  // namespace gramps_mcp
