#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace gramps_mcp::tree_service {

// A stable sort by a text that each item points to. The texts are first copied side by side: those
// of a large tree lie so far apart that each comparison would wait for memory.
template <typename Item, typename TextOf>
void SortByText(std::vector<Item>& items, TextOf text_of) {
  struct Entry {
    size_t start;
    uint32_t size;
    uint32_t index;
  };
  std::string texts;
  std::vector<Entry> entries;
  entries.reserve(items.size());
  for (const Item& item : items) {
    const std::string_view text = std::invoke(text_of, item);
    entries.emplace_back(texts.size(), text.size(), entries.size());
    texts += text;
  }
  std::ranges::stable_sort(entries, {}, [&](const Entry& entry) {
    return std::string_view(texts.data() + entry.start, entry.size);
  });
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const Entry& entry : entries) sorted.push_back(std::move(items[entry.index]));
  items = std::move(sorted);
}

}  // namespace gramps_mcp::tree_service
