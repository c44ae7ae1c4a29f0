#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "common/gramps/tree.h"

namespace gramps_mcp::gramps {

// The trees that are configured at one moment.
struct TreeList {
  std::vector<SharedTree> all;              // In the configured order.
  std::map<std::string, size_t> positions;  // In `all`, by id.
  std::vector<std::vector<SharedTree>> by_backend;
};

// Every configured tree, each with its own login. Safe for concurrent use.
//
// A tree whose configuration changes is replaced by a new one. Calls and commits in progress finish
// with the old one, and its credentials are freed with the last of them.
class Trees {
 public:
  // Makes the client for a tree's backend.
  using Connect = std::function<std::unique_ptr<GrampsApi>(const TreeConfig&)>;

  // `store` and `clock` must outlive this object. With a `secret`, logins are shared.
  Trees(const std::vector<TreeConfig>& configs, Connect connect, store::Store& store, Clock& clock,
        std::string secret = "");

  void Configure(const std::vector<TreeConfig>& configs);

  // The same object until the next `Configure`.
  std::shared_ptr<const TreeList> List() const;
  std::vector<SharedTree> All() const { return List()->all; }
  std::shared_ptr<const std::map<std::string, size_t>> Ids() const;

  // NOT_FOUND if no tree has this id.
  absl::StatusOr<SharedTree> Find(const std::string& id) const;

  // The document of the newest backend reached so far, a tested version before any other. If there
  // is none, tries to reach one.
  absl::StatusOr<const ApiDocument*> NewestDocument(const Deadline& deadline) const;

  // Asks the backends that are in use whether they have been upgraded, if that is due.
  void LookForUpgrades(const Deadline& deadline) const;

 private:
  const Connect connect_;
  store::Store& store_;
  Clock& clock_;
  const SharedLogins logins_;

  mutable Mutex mutex_;
  // By URL and certificates.
  std::map<std::pair<std::string, std::string>, std::weak_ptr<Backend>> backends_
      ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<const TreeList> list_ ABSL_GUARDED_BY(mutex_) = std::make_shared<TreeList>();
};

}  // namespace gramps_mcp::gramps
