#pragma once

#include <algorithm>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

namespace gramps_mcp::tree_service {

// A list whose copies share their storage. Copying it costs a pointer for every few hundred items,
// and a change copies only the chunk that it touches, so a snapshot after an edit is nearly free.
template <typename T>
class SharedList {
 public:
  SharedList() = default;

  explicit SharedList(std::vector<T> items) {
    for (size_t first = 0; first < items.size(); first += kChunkSize) {
      const size_t end = std::min(first + kChunkSize, items.size());
      const auto from = std::make_move_iterator(items.data());
      chunks_.push_back({std::make_shared<const Items>(from + first, from + end), end});
    }
  }

  size_t size() const { return chunks_.empty() ? 0 : chunks_.back().end; }

  const T& operator[](size_t position) const {
    const Chunk& chunk = *std::ranges::upper_bound(chunks_, position, {}, &Chunk::end);
    return (*chunk.items)[position - chunk.start()];
  }

  auto items() const {
    return chunks_ |
           std::views::transform([](const Chunk& chunk) -> const Items& { return *chunk.items; }) |
           std::views::join;
  }

  // The position of the first item that is not `before`, which must hold for a prefix of the list.
  template <typename Predicate>
  size_t PartitionPoint(const Predicate& before) const {
    const auto chunk = std::ranges::partition_point(
        chunks_, [&](const Chunk& candidate) { return before(candidate.items->back()); });
    if (chunk == chunks_.end()) return size();
    return chunk->start() +
           (std::ranges::partition_point(*chunk->items, before) - chunk->items->begin());
  }

  void Insert(size_t position, T item) {
    if (chunks_.empty()) chunks_.push_back({std::make_shared<const Items>(), 0});
    const auto chunk = std::ranges::lower_bound(chunks_, position, {}, &Chunk::end);
    Items items = *chunk->items;
    items.insert(items.begin() + (position - chunk->start()), std::move(item));
    Replace(chunk, std::move(items));
  }

  void Erase(size_t position) {
    const auto chunk = std::ranges::upper_bound(chunks_, position, {}, &Chunk::end);
    Items items = *chunk->items;
    items.erase(items.begin() + (position - chunk->start()));
    Replace(chunk, std::move(items));
  }

  // Calls `visit(old, new)` for each item that is not the same in `before` and this list, with null
  // for the side that lacks it. Both lists are sorted by `key`. Shared chunks are skipped, so for a
  // list that was derived from `before` it skips the chunks that they share.
  template <typename Key, typename Visit>
  void ForEachDifference(const SharedList& before, const Key& key, const Visit& visit) const {
    Cursor old{before.chunks_}, now{chunks_};
    while (old.item() != nullptr || now.item() != nullptr) {
      const T *was = old.item(), *is = now.item();
      if (was == is) {
        old.NextChunk();
        now.NextChunk();
        continue;
      }
      if (was != nullptr && is != nullptr) {
        const auto order = std::invoke(key, *was) <=> std::invoke(key, *is);
        if (order < 0) is = nullptr;
        if (order > 0) was = nullptr;
      }
      if (was == nullptr || is == nullptr || *was != *is) visit(was, is);
      if (was != nullptr) old.Next();
      if (is != nullptr) now.Next();
    }
  }

 private:
  static constexpr size_t kChunkSize = 256;

  using Items = std::vector<T>;
  struct Chunk {
    size_t start() const { return end - items->size(); }

    std::shared_ptr<const Items> items;  // Never empty.
    size_t end;                          // The position after its last item.
  };

  struct Cursor {
    const T* item() const { return chunks.empty() ? nullptr : &(*chunks.front().items)[offset]; }
    void NextChunk() { *this = {chunks.subspan(1)}; }
    void Next() {
      if (++offset == chunks.front().items->size()) NextChunk();
    }

    std::span<const Chunk> chunks;
    size_t offset = 0;
  };

  void Replace(std::vector<Chunk>::iterator chunk, Items items) {
    const size_t start = chunk->start();
    for (auto later = chunk + 1; later != chunks_.end(); ++later) {
      later->end = later->end + items.size() - chunk->items->size();
    }
    if (items.empty()) {
      chunks_.erase(chunk);
      return;
    }
    const size_t end = start + items.size();
    if (items.size() >= 2 * kChunkSize) {
      const auto middle = items.begin() + kChunkSize;
      chunk = chunks_.insert(chunk, {std::make_shared<const Items>(items.begin(), middle),
                                     start + kChunkSize}) +
              1;
      items.erase(items.begin(), middle);
    }
    items.shrink_to_fit();
    *chunk = {std::make_shared<const Items>(std::move(items)), end};
  }

  std::vector<Chunk> chunks_;
};

}  // namespace gramps_mcp::tree_service
