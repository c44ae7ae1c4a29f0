#include "tree-service/graph/letter_pairs.h"

#include "common/base/folding.h"

namespace gramps_mcp::tree_service {

void LetterPairs::Add(std::string_view text) {
  const std::string folded = Fold(text, Folding::kAllAccents);
  for (size_t at = 1; at < folded.size(); ++at) {
    const unsigned pair =
        29U * static_cast<uint8_t>(folded[at - 1]) + static_cast<uint8_t>(folded[at]);
    bits_ |= uint64_t{1} << (pair % 64);
  }
}

}  // namespace gramps_mcp::tree_service
