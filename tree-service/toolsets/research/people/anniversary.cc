#include "tree-service/toolsets/research/people/anniversary.h"

#include "absl/strings/match.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kDaysOfLeapYear = 366;

}  // namespace

absl::StatusOr<Anniversaries> Anniversaries::FromText(std::string_view text) {
  static const LazyRE2 kForm = {R"(\s*(\d\d?)-(\d\d?)\s*/\s*(\d\d?)-(\d\d?)\s*)"};
  const std::string range =
      !absl::StrContains(text, '/') ? absl::StrCat(text, "/", text) : std::string(text);
  std::array<int, 4> part{};
  RE2::FullMatch(range, *kForm, part.data(), &part[1], &part[2], &part[3]);
  const std::optional<int> first = DayOfLeapYear(part[0], part[1]),
                           last = DayOfLeapYear(part[2], part[3]);
  if (first && last) return Anniversaries(*first, *last);
  return Invalid(
      "`anniversary` is ", Quote(text),
      ". Give a month and its day, as \"12-27\", or a first and a last, as \"12-27/01-02\".");
}

std::optional<int> Anniversaries::DayOf(const Event& event) const {
  const auto after_first = [&](int day) {
    return (day - first_ + kDaysOfLeapYear) % kDaysOfLeapYear;
  };
  const std::optional<DayOfYear> day = event.anniversary;
  if (!day || after_first(*day) > after_first(last_)) return std::nullopt;
  return after_first(*day);
}

}  // namespace gramps_mcp::tree_service::research
