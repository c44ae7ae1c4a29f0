#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "common/gramps/tree.h"

namespace gramps_mcp {

// Every configured tree, each with its own login. Safe for concurrent use.
class Trees {
 public:
  // Makes the client for a backend's URL.
  using Connect = std::function<std::unique_ptr<GrampsApi>(const std::string& url)>;

  // `store` and `clock` must outlive this object.
  Trees(const std::vector<TreeConfig>& configs, const Connect& connect, Store& store,
        absl::Clock& clock);

  // In the configured order.
  const std::vector<std::unique_ptr<Tree>>& all() const { return trees_; }
  std::vector<std::string> Ids() const;

  // NOT_FOUND if no tree has this id.
  absl::StatusOr<Tree*> Find(std::string_view id) const;

  // The document of the newest backend reached so far. If there is none, tries to reach one.
  absl::StatusOr<const ApiDocument*> NewestDocument(const Deadline& deadline) const;

  // The same without trying: null if none has been reached.
  const ApiDocument* NewestKnownDocument() const;

 private:
  std::map<std::string, Backend> backends_;
  std::vector<std::unique_ptr<Tree>> trees_;
};

}  // namespace gramps_mcp
