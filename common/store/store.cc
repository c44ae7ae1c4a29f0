#include "common/store/store.h"

#include "common/base/text.h"

namespace gramps_mcp::store {

Collection Collection::OfTree(std::string_view tree, std::string_view name) {
  return Collection(absl::StrCat(kStoreFormat, ":tree:", UrlEncode(tree), ":", UrlEncode(name)));
}

Collection Collection::Shared(std::string_view name) {
  return Collection(absl::StrCat(kStoreFormat, ":shared:", UrlEncode(name)));
}

Batch& Batch::Require(StoreKey key, std::optional<std::string> value) {
  checks.push_back({std::move(key), std::move(value)});
  return *this;
}

Batch& Batch::Put(StoreKey key, std::string value, absl::Duration lifetime) {
  writes.push_back({std::move(key), std::move(value), lifetime});
  return *this;
}

Batch& Batch::Delete(StoreKey key) {
  writes.push_back({std::move(key), std::nullopt});
  return *this;
}

absl::StatusOr<std::vector<Store::Entry>> ListAll(Store& store, const Collection& collection,
                                                  const std::string& prefix) {
  constexpr int kPage = 200;
  std::vector<Store::Entry> all;
  while (true) {
    ASSIGN_OR_RETURN(std::vector<Store::Entry> page,
                     store.List(collection, all.empty() ? prefix : all.back().name, kPage));
    std::erase_if(page, [&](const Store::Entry& entry) { return !entry.name.starts_with(prefix); });
    std::ranges::move(page, std::back_inserter(all));
    if (page.size() < kPage) return all;
  }
}

}  // namespace gramps_mcp::store
