#pragma once

#include <atomic>
#include <thread>
#include <vector>

namespace gramps_mcp {

// Calls `work` on each of `items`, many at once, so that one which hangs holds up no other.
template <typename Items, typename Work>
void InParallel(Items& items, const Work& work, size_t max_threads = 64) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads(std::min(items.size(), max_threads));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (size_t index = 0; (index = next++) < items.size();) work(items[index]);
    });
  }
}

}  // namespace gramps_mcp
