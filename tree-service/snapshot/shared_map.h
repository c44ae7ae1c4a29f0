#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace gramps_mcp::tree_service {

// `part`, copied first if another version shares it. The version that it was copied from must live
// until the change is complete, so that no part can stop being shared meanwhile.
template <typename T>
T& Unshared(std::shared_ptr<T>& part) {
  if (part.use_count() != 1) part = part ? std::make_shared<T>(*part) : std::make_shared<T>();
  return *part;
}

// A hash map from strings whose copies share their storage. A change copies only the shard that it
// touches. `Key` is `std::string`, or a view of text that outlives its entry.
template <typename Key, typename Value>
class SharedMap {
 public:
  size_t size() const { return size_; }

  // Null if there is none.
  const Value* Find(std::string_view key) const {
    const Shard* shard = size_ == 0 ? nullptr : shards_[ShardOf(key)].get();
    if (shard == nullptr) return nullptr;
    const auto found = shard->find(key);
    return found == shard->end() ? nullptr : &found->second;
  }

  // Replaces the key too, since it may be a view of text that is about to go.
  void Set(std::string_view key, const Value& value) {
    Erase(key);
    if (size_++ >= kKeysPerShard * shards_.size()) Grow();
    Unshared(shards_[ShardOf(key)]).emplace(key, value);
  }

  void Erase(std::string_view key) {
    if (Find(key) != nullptr) size_ -= Unshared(shards_[ShardOf(key)]).erase(key);
  }

 private:
  static constexpr size_t kKeysPerShard = 512;
  using Shard = absl::flat_hash_map<Key, Value>;

  // Goes by the middle of the hash, since a shard's own table uses both its ends.
  size_t ShardOf(std::string_view key) const {
    return (absl::HashOf(key) >> 24) & (shards_.size() - 1);
  }

  void Grow() {
    std::vector<std::shared_ptr<Shard>> old(std::max<size_t>(1, 4 * shards_.size()));
    old.swap(shards_);
    for (const std::shared_ptr<Shard>& shard : old) {
      if (!shard) continue;
      for (const auto& entry : *shard) Unshared(shards_[ShardOf(entry.first)]).insert(entry);
    }
  }

  std::vector<std::shared_ptr<Shard>> shards_;  // A power of two.
  size_t size_ = 0;
};

}  // namespace gramps_mcp::tree_service
