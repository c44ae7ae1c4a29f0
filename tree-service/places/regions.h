// The countries, states and counties that we know by name.
#pragma once

#include <string>
#include <string_view>

#include "absl/container/inlined_vector.h"

namespace gramps_mcp::tree_service::places {

// Each lives as long as the process, so its address identifies it.
struct Region {
  bool LiesIn(const Region* outer) const {
    return parent != nullptr && (parent == outer || parent->LiesIn(outer));
  }

  std::string name;  // In English.
  const Region* parent = nullptr;
};

struct RegionName {
  const Region* region;
  bool is_certain;  // Whether the name tells the region even with nothing after it.
  bool is_foreign;  // A country's name in another language than English.
};
using RegionNames = absl::InlinedVector<RegionName, 1>;

// The words of `text` in the form in which the names of places are compared.
std::vector<std::string> PlaceWords(std::string_view text);

// `key` is `PlaceWords`, joined by spaces. A misspelt "…shire" is known too.
RegionNames RegionsCalled(std::string_view key);

}  // namespace gramps_mcp::tree_service::places
