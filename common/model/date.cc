#include "common/model/date.h"

#include "absl/strings/str_join.h"
#include "common/model/calendar.h"
#include "common/model/date_parser.h"
#include "common/model/fields.h"

namespace gramps_mcp::model {
namespace {

constexpr int kLargestYear = 9999;

template <typename Enum>
absl::StatusOr<Enum> ReadEnum(const Json& date, std::string_view key, Enum last) {
  const int64_t value = json::At(date, key).is_null() ? 0 : json::Integer(json::At(date, key), -1);
  if (value < 0 || value > static_cast<int>(last)) {
    return Invalid("`", key, "` must be a number from 0 to ", static_cast<int>(last), ".");
  }
  return static_cast<Enum>(value);
}

absl::StatusOr<Day> ReadDay(std::span<const Json> values) {
  const auto in_range = [](const Json& value) {
    const int64_t number = json::Integer(value, INT64_MAX);
    return number >= -kLargestYear && number <= kLargestYear && value <= kLargestYear;
  };
  if (!std::ranges::all_of(values.first(3), in_range) ||
      !(values[3].is_boolean() || values[3] == 0 || values[3] == 1)) {
    return Invalid("`dateval` must be [day, month, year, false], with 0 for an unknown part.");
  }
  return Day{values[0].get<int>(), values[1].get<int>(), values[2].get<int>(),
             values[3] == true || values[3] == 1};
}

// An import keeps each date's own text, which mostly reads as the `words` that we give anyway.
bool TextSaysMore(const Date& date, const std::string& words) {
  if (date.text.empty()) return false;
  absl::StatusOr<Date> read = ParseDate(date.text);
  if (!read.ok()) return true;
  read->text.clear();
  return read->ToString() != words;
}

bool IsNewYear(const Json& value) {
  const auto within = [](const Json& number, int low, int high) {
    return json::Integer(number, -1) >= low && json::Integer(number, -1) <= high;
  };
  return within(value, 0, 3) ||
         (json::Items(value).size() == 2 && within(value[0], 1, 12) && within(value[1], 1, 31));
}

bool IsUnknown(const Day& day) { return day.day == 0 && day.month == 0 && day.year == 0; }

std::string DayInWords(const Day& day, Calendar calendar) {
  std::vector<std::string> words;
  if (day.day != 0) words.push_back(absl::StrCat(day.day));
  if (day.month >= 1 && day.month <= std::ssize(MonthNames(calendar))) {
    words.emplace_back(MonthNames(calendar)[day.month - 1]);
  } else if (day.month != 0 || day.day != 0) {
    words.push_back(day.month == 0 ? "of an unknown month" : absl::StrCat("of month ", day.month));
  }
  if (day.year < 0) {
    words.push_back(absl::StrCat(-day.year, " BCE"));
  } else if (day.year > 0 && day.dual) {
    words.push_back(absl::StrCat(day.year - 1, "/", day.year % 10 == 0 ? day.year : day.year % 10));
  } else if (day.year > 0) {
    words.push_back(absl::StrCat(day.year));
  }
  return words.empty() ? "an unknown date" : absl::StrJoin(words, " ");
}

absl::Status CheckDay(const Day& day, Calendar calendar) {
  const std::span<const std::string_view> months = MonthNames(calendar);
  if (day.month < 0 || day.month > std::ssize(months)) {
    return Invalid("impossible: there is no month ", day.month, ".");
  }
  if (day.year < 0 && calendar != Calendar::kGregorian && calendar != Calendar::kJulian) {
    return Invalid("impossible: the ", CalendarName(calendar), " calendar has no years BCE.");
  }
  if (day.day < 0 || day.day > (day.month == 0 ? 31 : DaysInMonth(calendar, day.year, day.month))) {
    const bool leap_day = day.month == 2 && day.day == 29 && months[1] == "February";
    if (leap_day) {
      return Invalid("impossible: ", day.year, " is not a ", CalendarName(calendar), " leap year.");
    }
    return Invalid("impossible: ", DayInWords({.month = day.month, .year = day.year}, calendar),
                   " has no day ", day.day, ".");
  }
  if (day.dual && calendar != Calendar::kJulian) {
    return Invalid("impossible: a dual date belongs to the Julian calendar, \"calendar\": 1.");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Date> Date::FromJson(const Json& json) {
  Date date;
  ASSIGN_OR_RETURN(date.calendar, ReadEnum(json, field::kCalendar, Calendar::kSwedish));
  ASSIGN_OR_RETURN(date.modifier, ReadEnum(json, field::kModifier, Modifier::kTo));
  ASSIGN_OR_RETURN(date.quality, ReadEnum(json, field::kQuality, Quality::kCalculated));
  if (!json::At(json, field::kText).is_null() && !json::At(json, field::kText).is_string()) {
    return Invalid("`text` must be a string.");
  }
  date.text = json::Text(json::At(json, field::kText));
  if (!json::At(json, field::kNewyear).is_null()) date.new_year = json::At(json, field::kNewyear);
  if (!IsNewYear(date.new_year)) return Invalid("`newyear` must be 0 to 3, or [month, day].");

  if (json::At(json, field::kDateval).is_null() && !date.HasTwoEnds()) return date;
  const std::span<const Json> values = json::Items(json::At(json, field::kDateval));
  if (date.HasTwoEnds() && values.size() != 8) {
    return Invalid("incomplete: a range needs two ends, so `dateval` needs eight values.");
  }
  if (values.size() != 4 && values.size() != 8) {
    return Invalid("`dateval` must be [day, month, year, false], with 0 for an unknown part.");
  }
  ASSIGN_OR_RETURN(date.start, ReadDay(values));
  if (values.size() == 8) {
    ASSIGN_OR_RETURN(date.end, ReadDay(values.subspan(4)));
  }
  return date;
}

Json Date::ToJson() const {
  Json values = {start.day, start.month, start.year, start.dual};
  if (HasTwoEnds()) values.insert(values.end(), {end.day, end.month, end.year, end.dual});
  return {{field::kClass, "Date"},     {field::kCalendar, calendar}, {field::kModifier, modifier},
          {field::kQuality, quality},  {field::kDateval, values},    {field::kText, text},
          {field::kNewyear, new_year}, {field::kSortval, 0},         {field::kFormat, nullptr}};
}

absl::Status Date::Check() const {
  if (new_year.is_array()) return Invalid("Gramps Web stores only a `newyear` from 0 to 3.");
  RETURN_IF_ERROR(CheckDay(start, calendar));
  if (!HasTwoEnds()) {
    if (!IsUnknown(end))
      return Invalid("a second date needs `modifier` 4 (between) or 5 (from, to).");
    if (IsUnknown(start) && modifier != Modifier::kNone && modifier != Modifier::kTextOnly) {
      return Invalid("incomplete: there is a `modifier` but no `dateval`.");
    }
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(CheckDay(end, calendar));
  if (IsUnknown(start) || IsUnknown(end)) return Invalid("incomplete: a range needs two ends.");
  // An unknown part of the end counts as late as possible. So does every month of a year that does
  // not start in January.
  const auto latest = [&](int part) { return part == 0 || new_year != 0 ? 99 : part; };
  if (end.year != 0 && std::tuple(end.year, latest(end.month), latest(end.day)) <
                           std::tuple(start.year, start.month, start.day)) {
    return Invalid("impossible: the range ends before it starts.");
  }
  return absl::OkStatus();
}

std::string Date::ToString() const {
  constexpr std::string_view kQualities[] = {"", "estimated ", "calculated "};
  constexpr std::string_view kModifiers[] = {"",      "before ", "after ", "about ", "between ",
                                             "from ", "",        "from ",  "to "};
  constexpr std::string_view kNewYears[] = {"", "1 March", "25 March", "1 September"};
  std::string words(kQualities[static_cast<int>(quality)]);
  if (modifier == Modifier::kTextOnly) return absl::StrCat(words, "\"", text, "\" (as text only)");
  if (IsUnknown(start) && IsUnknown(end) && text.empty()) return "";

  absl::StrAppend(&words, kModifiers[static_cast<int>(modifier)], DayInWords(start, calendar));
  if (HasTwoEnds()) {
    absl::StrAppend(&words, modifier == Modifier::kBetween ? " and " : " to ",
                    DayInWords(end, calendar));
  }
  if (calendar != Calendar::kGregorian) absl::StrAppend(&words, " (", CalendarName(calendar), ")");
  if (new_year.is_array()) {
    const Day first{.day = new_year[1].get<int>(), .month = new_year[0].get<int>()};
    absl::StrAppend(&words, " (year starts ", DayInWords(first, calendar), ")");
  } else if (new_year != 0) {
    absl::StrAppend(&words, " (year starts ", kNewYears[json::Integer(new_year)], ")");
  }
  if (TextSaysMore(*this, words)) absl::StrAppend(&words, " (written \"", text, "\")");
  return words;
}

std::string DateInWords(const Json& json) {
  const absl::StatusOr<Date> date = Date::FromJson(json);
  return date.ok() ? date->ToString() : absl::StrCat("a damaged date ", Dump(json));
}

}  // namespace gramps_mcp::model
