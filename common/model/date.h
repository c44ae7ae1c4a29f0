#pragma once

#include <string>
#include <string_view>

#include "common/base/json.h"

namespace gramps_mcp::model {

// The numbers in these enums are Gramps' own.
enum class Calendar { kGregorian, kJulian, kHebrew, kFrench, kPersian, kIslamic, kSwedish };
enum class Modifier { kNone, kBefore, kAfter, kAbout, kBetween, kSpan, kTextOnly, kFrom, kTo };
enum class Quality { kRegular, kEstimated, kCalculated };

// 0 stands for an unknown part. 44 BCE is year -44.
struct Day {
  int day = 0;
  int month = 0;
  int year = 0;
  bool dual = false;  // Written as "1731/2"; `year` is the later one.
};

// A date as Gramps stores it.
struct Date {
  // Reads either of Gramps' JSON forms. Refuses a wrong shape, but not an impossible date.
  static absl::StatusOr<Date> FromJson(const Json& json);

  // The stored form. Gramps computes `sortval` itself.
  Json ToJson() const;

  // INVALID_ARGUMENT, with the cause, for an impossible date.
  absl::Status Check() const;

  // In English, with every qualifier: "estimated before 14 February 1700 (Julian)". "" if empty.
  std::string ToString() const;

  bool HasTwoEnds() const { return modifier == Modifier::kBetween || modifier == Modifier::kSpan; }

  Calendar calendar = Calendar::kGregorian;
  Modifier modifier = Modifier::kNone;
  Quality quality = Quality::kRegular;
  Day start;
  Day end;
  std::string text;
  Json new_year = 0;  // 0 to 3 for 1 January, 1 March, 25 March and 1 September, or [month, day].
};

// A stored date in words, however damaged it is.
std::string DateInWords(const Json& json);

}  // namespace gramps_mcp::model
