// The vocabulary of dates in English, GEDCOM, French, German, Dutch and Spanish. Every word is
// folded: in lower case, without accents.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/model/date.h"

namespace gramps_mcp::model {

enum class DateWord {
  kEstimated,
  kCalculated,
  kBefore,
  kAfter,
  kAbout,
  kBetween,
  kAnd,
  kFrom,
  kTo,
  kBeforeChrist,
  kAnnoDomini,
  kOrdinal,  // What may follow the number of a day.
  kFiller,   // Articles and prepositions that say nothing about when.
};

// A word can mean several things: "de" is Dutch for "th", and French for "from".
bool Means(std::string_view word, DateWord meaning);

struct Month {
  Calendar calendar;  // Gregorian also stands for Julian and Swedish.
  int number;

  friend bool operator==(const Month&, const Month&) = default;
};

// Takes names and their unmistakable abbreviations.
std::optional<Month> MonthNamed(std::string_view word);

std::optional<Calendar> CalendarNamed(std::string_view word);

// The `newyear` that a word stands for, or 0.
int NewYearNamed(std::string_view word);

// Splits a date into words, numbers and numeric dates such as "4.3.1850". A phrase with one
// meaning, such as "v. Chr.", becomes one word. Only punctuation without meaning is left out.
std::vector<std::string> DateTokens(std::string_view text);

}  // namespace gramps_mcp::model
