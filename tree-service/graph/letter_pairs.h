#pragma once

#include <cstdint>
#include <string_view>

namespace gramps_mcp::tree_service {

// Which pairs of letters some texts have, regardless of case and accents, hashed into one word.
// With it a search passes over most records without reading them.
class LetterPairs {
 public:
  void Add(std::string_view text);

  // False only if the texts surely lack one of those of `other`, even as a part.
  bool MayInclude(LetterPairs other) const { return (bits_ & other.bits_) == other.bits_; }

 private:
  uint64_t bits_ = 0;
};

}  // namespace gramps_mcp::tree_service
