// The keys of `check_tree`'s findings, which the notebook stores once they are dismissed.
//
// A key is 12 hexadecimal digits for what the finding is about, 6 for its facts, and 2 that check
// the others, so that a mistyped key can be refused without checking the whole tree.
#pragma once

#include "absl/strings/str_format.h"
#include "common/base/crypto.h"

namespace gramps_mcp::tree_service {

inline std::string FindingKeyPrefix(uint64_t hash) { return absl::StrFormat("%012x", hash >> 16); }

inline std::string MakeFindingKey(std::string_view prefix, std::string_view facts) {
  const std::string key = absl::StrCat(prefix, Sha256Hex(facts).substr(0, 6));
  return key + Sha256Hex(key).substr(0, 2);
}

inline bool IsFindingKey(std::string_view key) {
  return key.size() == 20 && key.ends_with(Sha256Hex(key.substr(0, 18)).substr(0, 2));
}

}  // namespace gramps_mcp::tree_service
