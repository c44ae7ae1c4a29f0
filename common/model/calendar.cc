#include "common/model/calendar.h"

namespace gramps_mcp::model {
namespace {

constexpr std::string_view kCalendarNames[] = {
    "Gregorian", "Julian", "Hebrew", "French Republican", "Persian", "Islamic", "Swedish"};
constexpr std::string_view kCommonMonths[] = {"January",   "February", "March",    "April",
                                              "May",       "June",     "July",     "August",
                                              "September", "October",  "November", "December"};
constexpr std::string_view kHebrewMonths[] = {"Tishri", "Heshvan", "Kislev", "Tevet", "Shevat",
                                              "Adar",   "Adar II", "Nisan",  "Iyyar", "Sivan",
                                              "Tammuz", "Av",      "Elul"};
constexpr std::string_view kFrenchMonths[] = {
    "Vendémiaire", "Brumaire", "Frimaire", "Nivôse",    "Pluviôse",  "Ventôse",       "Germinal",
    "Floréal",     "Prairial", "Messidor", "Thermidor", "Fructidor", "Complémentaire"};
constexpr std::string_view kPersianMonths[] = {"Farvardin", "Ordibehesht", "Khordad", "Tir",
                                               "Mordad",    "Shahrivar",   "Mehr",    "Aban",
                                               "Azar",      "Dey",         "Bahman",  "Esfand"};
constexpr std::string_view kIslamicMonths[] = {
    "Muharram", "Safar",  "Rabi I",  "Rabi II", "Jumada I",    "Jumada II",
    "Rajab",    "Shaban", "Ramadan", "Shawwal", "Dhu al-Qada", "Dhu al-Hijja"};

// Days from the calendar's epoch to the new moon of Tishri, put off where the weekday forbids.
int64_t HebrewElapsedDays(int64_t year) {
  const int64_t months = (235 * year - 234) / 19;
  const int64_t days = 29 * months + (12084 + 13753 * months) / 25920;
  return (3 * (days + 1)) % 7 < 3 ? days + 1 : days;
}

// A year's start is put off further where a year would get an impossible length.
int64_t HebrewNewYear(int64_t year) {
  const int64_t start = HebrewElapsedDays(year);
  if (HebrewElapsedDays(year + 1) - start == 356) return start + 2;
  return start - HebrewElapsedDays(year - 1) == 382 ? start + 1 : start;
}

int DaysInHebrewMonth(int year, int month) {
  constexpr int kLongest[] = {30, 30, 30, 29, 30, 30, 29, 30, 29, 30, 29, 30, 29};
  if (year < 2) return kLongest[month - 1];
  const int64_t last_digit = (HebrewNewYear(year + 1) - HebrewNewYear(year)) % 10;
  const bool shortened = (month == 2 && last_digit != 5) || (month == 3 && last_digit == 3) ||
                         (month == 6 && !IsHebrewLeapYear(year));
  return shortened ? 29 : kLongest[month - 1];
}

int DaysInFebruary(Calendar calendar, int year) {
  if (calendar == Calendar::kSwedish && year == 1712) return 30;
  if (calendar == Calendar::kSwedish && year == 1700) return 28;
  if (year < 0) ++year;  // There was no year 0.
  const bool skips_leap = calendar == Calendar::kGregorian && year % 100 == 0 && year % 400 != 0;
  return year % 4 == 0 && !skips_leap ? 29 : 28;
}

}  // namespace

std::string_view CalendarName(Calendar calendar) {
  return kCalendarNames[static_cast<int>(calendar)];
}

std::span<const std::string_view> MonthNames(Calendar calendar) {
  switch (calendar) {
    case Calendar::kHebrew:
      return kHebrewMonths;
    case Calendar::kFrench:
      return kFrenchMonths;
    case Calendar::kPersian:
      return kPersianMonths;
    case Calendar::kIslamic:
      return kIslamicMonths;
    default:
      return kCommonMonths;
  }
}

int DaysInMonth(Calendar calendar, int year, int month) {
  switch (calendar) {
    case Calendar::kHebrew:
      return DaysInHebrewMonth(year, month);
    case Calendar::kFrench:
      if (month < 13) return 30;
      return year == 0 || year % 4 == 3 ? 6 : 5;
    case Calendar::kPersian:
      return month <= 6 ? 31 : 30;
    case Calendar::kIslamic:
      return 30;  // Months began when the moon was seen.
    default:
      if (month == 2) return DaysInFebruary(calendar, year);
      return month == 4 || month == 6 || month == 9 || month == 11 ? 30 : 31;
  }
}

bool IsHebrewLeapYear(int year) { return (7 * year + 1) % 19 < 7; }

}  // namespace gramps_mcp::model
