#pragma once

#include <functional>
#include <map>

#include "common/base/mutex.h"
#include "common/gramps/trees.h"

namespace gramps_mcp::gramps {

// Caches a value that is made from the newest backend's document, once per document. What it
// returns lives as long as it or a copy of it does. Safe for concurrent use.
template <typename T>
class PerDocument {
 public:
  // `trees` must outlive this object.
  PerDocument(const Trees& trees, std::function<T(const Json& document)> make)
      : trees_(&trees), make_(std::move(make)) {}

  absl::StatusOr<const T*> operator()(const Deadline& deadline) const {
    ASSIGN_OR_RETURN(const ApiDocument* document, trees_->NewestDocument(deadline));
    const MutexLock lock(cache_->mutex);
    auto made = cache_->made.find(document);
    if (made == cache_->made.end())
      made = cache_->made.emplace(document, make_(document->json)).first;
    return &made->second;
  }

 private:
  struct Cache {
    Mutex mutex;
    std::map<const ApiDocument*, T> made ABSL_GUARDED_BY(mutex);
  };

  const Trees* trees_;
  std::function<T(const Json&)> make_;
  std::shared_ptr<Cache> cache_ = std::make_shared<Cache>();
};

}  // namespace gramps_mcp::gramps
