#include "tree-service/names/edit_costs.h"

#include <array>
#include <cmath>

#include "absl/container/flat_hash_map.h"
#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "common/base/table_text.h"

namespace gramps_mcp::tree_service::names {
namespace {

constexpr std::string_view kLearnedWeights =
#include "edit_costs.inc"
    ;

constexpr std::string_view kAlphabet = "abcdefghijklmnopqrstuvwxyz_";  // `_` is a word's edge.
constexpr size_t kEdge = kAlphabet.size() - 1;
constexpr size_t kLongestWord = 31;
constexpr float kLeastCost = 0.05F;

class EditCosts {
 public:
  enum Where { kFirst, kInner, kLast };

  explicit EditCosts(std::string_view kind) {
    absl::flat_hash_map<std::string, float> weights;
    for (const std::string_view line : TableLines(kLearnedWeights)) {
      const std::vector<std::string_view> words = absl::StrSplit(line, ' ');
      for (size_t at = 2; at < words.size() && words[0] == kind; ++at) {
        const std::pair<std::string_view, std::string_view> item = absl::StrSplit(words[at], '=');
        CHECK(absl::SimpleAtof(item.second, &weights[absl::StrCat(words[1], ":", item.first)]));
      }
    }
    const auto weight = [&](std::string_view group, const std::string& letters = "") {
      return weights[absl::StrCat(group, ":", letters)];
    };
    bias = weight("bias");
    swap = std::max(kLeastCost, weight("swap"));
    for (size_t x = 0; x < kAlphabet.size(); ++x) {
      for (size_t y = 0; y < kAlphabet.size(); ++y) {
        const std::string pair = {kAlphabet[x], kAlphabet[y]};
        const std::string sorted = {kAlphabet[std::min(x, y)], kAlphabet[std::max(x, y)]};
        drop_after_[x][y] = weight("drop") + weight("drop", pair.substr(1)) + weight("after", pair);
        drop_before_[x][y] = weight("before", pair);
        for (size_t where = 0; const char* name : {"first", "inner", "last"}) {
          const float cost = weight(name) + weight("change", sorted) + weight(name, sorted);
          change_[where++][x][y] = x == y ? 0 : std::max(kLeastCost, cost);
        }
      }
    }
  }

  float Change(Where where, char x, char y) const { return change_[where][x - 'a'][y - 'a']; }

  // The cost of leaving out each letter of `word`.
  std::array<float, kLongestWord> Drops(std::string_view word) const {
    std::array<float, kLongestWord> costs;
    for (size_t at = 0; at < word.size(); ++at) {
      const size_t before = at == 0 ? kEdge : word[at - 1] - 'a', letter = word[at] - 'a';
      const size_t after = at + 1 == word.size() ? kEdge : word[at + 1] - 'a';
      costs[at] = std::max(kLeastCost, drop_after_[before][letter] + drop_before_[letter][after]);
    }
    return costs;
  }

  float bias;
  float swap;

 private:
  using ByLetters = std::array<std::array<float, kAlphabet.size()>, kAlphabet.size()>;

  ByLetters drop_after_;
  ByLetters drop_before_;
  std::array<ByLetters, 3> change_;
};

}  // namespace

double OddsOfOneName(std::string_view a, std::string_view b, NameKind kind) {
  static const std::array kCosts = {EditCosts("given"), EditCosts("surname")};
  const EditCosts& costs = kCosts[static_cast<int>(kind)];
  if (a.size() > kLongestWord || b.size() > kLongestWord) return -1;
  const float length = std::sqrt(static_cast<float>(a.size() + b.size()) / 2);
  const auto drops_a = costs.Drops(a), drops_b = costs.Drops(b);

  std::array<std::array<float, kLongestWord + 1>, 3> rows;  // The last three of the table.
  rows[0][0] = 0;
  for (size_t j = 0; j < b.size(); ++j) rows[0][j + 1] = rows[0][j] + drops_b[j];
  float least_above = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    auto& row = rows[(i + 1) % 3];
    const auto& above = rows[i % 3];
    float least = row[0] = above[0] + drops_a[i];
    for (size_t j = 0; j < b.size(); ++j) {
      const bool is_last = i + 1 == a.size() && j + 1 == b.size();
      const auto where =
          i + j == 0 ? EditCosts::kFirst : (is_last ? EditCosts::kLast : EditCosts::kInner);
      float cost = std::min({above[j] + costs.Change(where, a[i], b[j]), above[j + 1] + drops_a[i],
                             row[j] + drops_b[j]});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j])
        cost = std::min(cost, rows[(i - 1) % 3][j - 1] + costs.swap);
      least = std::min(least, row[j + 1] = cost);
    }
    // A swap reaches back two rows, so both must be too dear.
    if (std::min(least, least_above) > costs.bias * length) return -1;
    least_above = least;
  }
  return costs.bias - rows[a.size() % 3][b.size()] / length;
}

}  // namespace gramps_mcp::tree_service::names
