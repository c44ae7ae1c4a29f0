#include "tree-service/graph/date_range.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/time/civil_time.h"
#include "common/base/table_text.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr absl::CivilDay kDayZero(-4713, 11, 24);

int DayNumber(absl::CivilDay day) { return static_cast<int>(day - kDayZero); }

struct Stretch {
  absl::CivilDay first;
  absl::CivilDay last;
};

// `dateval` holds a day, a month and a year from position `at`.
Stretch StretchAt(model::Packed dateval, int at) {
  const auto part = [&](int offset) {
    return std::clamp<int64_t>(dateval.Item(at + offset).integer(), -9999, 9999);
  };
  const int64_t day = part(0), month = part(1), year = part(2);
  if (month == 0) return {absl::CivilDay(year), absl::CivilDay(year + 1) - 1};
  if (day == 0) return {absl::CivilDay(year, month), absl::CivilDay(year, month + 1) - 1};
  return {absl::CivilDay(year, month, day), absl::CivilDay(year, month, day)};
}

// The years of a date that Gramps holds as text, such as "1027/1028" or "abt 8 Mar 1137/38". Any
// other word may change their meaning, and then they do not count.
DateRange RangeOfText(std::string_view text) {
  static const WordSet kNeutral = WordSetOf(
      "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july "
      "august september october november december bet btw between and or");
  static const WordSet kRough = WordSetOf("abt about c ca circa est cal say");
  static const WordSet kBefore = WordSetOf("bef before by"), kAfter = WordSetOf("aft after");
  constexpr int kLongestDoubt = 200, kLongestShortRange = 30;
  // A sign may stand for a missing digit or an open end, as in "195?", ">1900" and "1950-".
  static const LazyRE2 kPlain = {R"(\s*\w+(?:(?:[\s.,]+|\s*[-/]\s*)\w+)*\s*)"};
  if (!RE2::FullMatch(text, *kPlain) || absl::StrContains(text, '_')) return {};
  int first = 0, last = 0, early = 0, late = 0;
  for (const std::string& word : PlainWords(text)) {
    if (int number = 0; absl::SimpleAtoi(word, &number)) {
      if (number < 100 && last == 0) continue;  // A day.
      if (number < 100) {                       // The last digits of a later year.
        const int unit = word.size() == 1 ? 10 : 100;
        number = last + (number - last % unit + unit) % unit;
        if (number - last > kLongestShortRange) return {};
      }
      if (number < last || number > 9999) return {};
      last = number;
      if (first == 0) first = last;
    } else if (kRough.contains(word)) {
      early = std::max(early, Years(5));
      late = std::max(late, Years(5));
    } else if (kBefore.contains(word) || kAfter.contains(word)) {
      (kBefore.contains(word) ? early : late) = kEndOfTime;
    } else if (!kNeutral.contains(word)) {
      return {};
    }
  }
  if (first == 0 || last - first > kLongestDoubt) return {};
  DateRange when{.first = FirstDayOf(first), .last = FirstDayOf(last + 1) - 1};
  if (early != kEndOfTime) when.earliest = when.first - early;
  if (late != kEndOfTime) when.latest = when.last + late;
  return when;
}

}  // namespace

int FirstDayOf(int year) { return DayNumber(absl::CivilDay(year)); }
absl::CivilDay CivilDayOf(int day) { return kDayZero + day; }
int YearOf(int day) { return static_cast<int>(CivilDayOf(day).year()); }
int DayOf(absl::Time time) { return DayNumber(absl::ToCivilDay(time, absl::UTCTimeZone())); }

DateRange DateRange::Of(model::DateFields<model::Packed> date) {
  const model::Packed dateval = date.dateval();
  const auto modifier = static_cast<model::Modifier>(date.modifier());
  const auto calendar = static_cast<model::Calendar>(date.calendar());
  if (modifier == model::Modifier::kTextOnly) return RangeOfText(date.text());
  if (dateval.Item(2).integer() == 0) return {};
  const Stretch start = StretchAt(dateval, 0);

  // Gramps has put the start into `sortval`, except in a change that is not yet written.
  DateRange when{.first = static_cast<int>(std::clamp<int64_t>(date.sortval(), 0, 9'999'999))};
  if (when.first == 0) {
    if (calendar > model::Calendar::kJulian) return {};
    const auto centuries = static_cast<int>(start.first.year() / 100);
    when.first = DayNumber(start.first) +
                 (calendar == model::Calendar::kJulian ? centuries - centuries / 4 - 2 : 0);
  }
  const bool two_ends = modifier == model::Modifier::kBetween || modifier == model::Modifier::kSpan;
  const bool has_end = two_ends && dateval.Item(6).integer() != 0;
  const absl::CivilDay end =
      std::max(start.last, has_end ? StretchAt(dateval, 4).last : start.last);
  when.last = when.first + static_cast<int>(end - start.first);

  // The length was counted in Gregorian months, from which those of other calendars differ.
  int leeway = calendar > model::Calendar::kJulian && when.last > when.first ? 31 : 0;
  if (modifier == model::Modifier::kAbout) leeway = Years(dateval.Item(1).integer() == 0 ? 5 : 1);
  if (static_cast<model::Quality>(date.quality()) == model::Quality::kEstimated) leeway = Years(10);
  if (modifier != model::Modifier::kBefore && modifier != model::Modifier::kTo)
    when.earliest = when.first - leeway;
  if (modifier != model::Modifier::kAfter && modifier != model::Modifier::kFrom &&
      has_end == two_ends)
    when.latest = when.last + leeway;
  return when;
}

std::optional<DayOfYear> DayOfLeapYear(int64_t month, int64_t day) {
  constexpr int kLeapYear = 2000;
  const absl::CivilDay date(kLeapYear, month, day);
  return date.month() == month && date.day() == day ? std::optional(absl::GetYearDay(date))
                                                    : std::nullopt;
}

// A Julian date is kept as it was written. The months of other calendars have other names.
std::optional<DayOfYear> AnniversaryOf(model::DateFields<model::Packed> date,
                                       const DateRange& when) {
  if (date.modifier() != 0 || date.quality() == static_cast<int>(model::Quality::kEstimated))
    return std::nullopt;
  if (static_cast<model::Calendar>(date.calendar()) <= model::Calendar::kJulian)
    return DayOfLeapYear(date.dateval().Item(1).integer(), date.dateval().Item(0).integer());
  if (!when.IsOneDay()) return std::nullopt;
  return DayOfLeapYear(CivilDayOf(when.first).month(), CivilDayOf(when.first).day());
}

}  // namespace gramps_mcp::tree_service
