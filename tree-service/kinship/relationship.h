// Relationships as people ask for them.
#pragma once

#include "common/base/status.h"
#include "tree-service/kinship/kin_names.h"

namespace gramps_mcp::tree_service {

struct Relationship {
  enum class Kind { kDegree, kCousin, kAncestor, kDescendant, kBloodRelative, kPartner, kByName };

  // Reads the words of `NameOfKinship`, also in the plural, and the names of the other kinds.
  static absl::StatusOr<Relationship> FromWords(std::string_view words);

  // Whether somebody who is related by birth in this way is meant, their sex and `prefix` apart.
  bool Includes(size_t up, size_t down) const;

  Kind kind = Kind::kByName;
  size_t nearer = 0;             // For `kDegree`, the smaller of the generations up and down,
  size_t farther = 0;            // and the larger.
  std::optional<bool> is_older;  // Whether there are more generations up. Cousins may be either.
  std::optional<Sex> sex;
  std::string prefix;  // "half", "double" or both, if only those are meant.
  std::string key;     // For `kByName`: its `KeyOfRelationship`.
};

// The same for all ways to write one relationship, such as "3rd great-aunts" and "great great great
// aunt". With `is_neutral`, the last noun is that for either sex.
std::string KeyOfRelationship(std::string_view words, bool is_neutral = false);

}  // namespace gramps_mcp::tree_service
