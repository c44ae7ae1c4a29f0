// Dates as stretches of time, so that imprecise ones can be compared. Days are Julian day numbers.
#pragma once

#include <optional>

#include "absl/time/time.h"
#include "common/model/records.h"

namespace gramps_mcp::tree_service {

inline constexpr int kDawnOfTime = -100'000'000;
inline constexpr int kEndOfTime = 100'000'000;

constexpr int Years(int count) { return count * 1461 / 4; }

int FirstDayOf(int year);
absl::CivilDay CivilDayOf(int day);  // In the Gregorian calendar.
int YearOf(int day);
int DayOf(absl::Time time);  // In UTC.

struct DateRange {
  // Unknown for a date that has no year, or is a text whose years are not plain.
  static DateRange Of(model::DateFields<model::Packed> date);

  bool known() const { return first != kDawnOfTime; }
  bool Covers(const DateRange& when) const {  // An unknown date may lie in any period.
    return !when.known() || (when.last >= earliest && when.first <= latest);
  }
  bool IsBounded() const { return earliest != kDawnOfTime && latest != kEndOfTime; }
  int Middle() const { return first + (last - first) / 2; }
  bool IsOneDay() const { return earliest == latest; }

  // Whatever "about" and the like allow lies between these two.
  int earliest = kDawnOfTime;
  int latest = kEndOfTime;
  // The days that the date itself names: all of 1850 for "before 1850".
  int first = kDawnOfTime;
  int last = kEndOfTime;
};

// Counted as in a leap year, from 1.
using DayOfYear = int;

// Empty if there is no such day.
std::optional<DayOfYear> DayOfLeapYear(int64_t month, int64_t day);

// The day on which a date recurs, if that is sure. It needs no year.
std::optional<DayOfYear> AnniversaryOf(model::DateFields<model::Packed> date,
                                       const DateRange& when);

// The days from `a` to `b` at the very least. Negative if `b` may be the earlier.
inline int SurelyAfter(const DateRange& a, const DateRange& b) { return b.earliest - a.latest; }

}  // namespace gramps_mcp::tree_service
