#include "common/model/date_parser.h"

#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "common/base/text.h"
#include "common/model/calendar.h"
#include "common/model/date_words.h"
#include "re2/re2.h"

namespace gramps_mcp::model {
namespace {

constexpr size_t kLongestDate = 200;

using Words = std::span<const std::string>;

// One end of a date, with the calendar that its own words imply.
struct Reading {
  Day day;
  std::optional<Calendar> calendar;
  bool common_month = false;
};

absl::Status NotUnderstood(std::string_view word) {
  return Invalid("not understood: ", Quote(word),
                 ". Write it like \"about 12 March 1850\", or keep "
                 "the wording as {\"modifier\": 6, \"text\": \"…\"}.");
}

int ToNumber(std::string_view digits) {
  int number = 0;
  return digits.size() <= 4 && absl::SimpleAtoi(digits, &number) ? number : -1;
}

// 0 unless `word` is a Roman numeral up to 99.
int FromRoman(std::string_view word) {
  constexpr std::string_view kTens[] = {"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"};
  constexpr std::string_view kOnes[] = {"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"};
  for (int number = 1; number < 100; ++number) {
    if (word == absl::StrCat(kTens[number / 10], kOnes[number % 10])) return number;
  }
  return 0;
}

// Sorts the words of one day into its parts.
class DayReader {
 public:
  absl::StatusOr<Reading> Read(Words words, std::optional<Calendar> stated) {
    for (size_t i = 0; i < words.size(); ++i) {
      RETURN_IF_ERROR(Take(words[i], i > 0 && absl::ascii_isdigit(words[i - 1].back())));
    }
    if (numbers_.size() == 1 && reading_.day.month == 0) RETURN_IF_ERROR(SplitNumericDate());
    if (numbers_.size() == 2 && numbers_[0].size() == 4 && numbers_[1].size() <= 2) {
      std::swap(numbers_[0], numbers_[1]);  // "1850 March 12"
    }
    if (numbers_.empty()) return Invalid("incomplete: there is no year.");
    if (numbers_.size() > (reading_.day.month == 0 ? 1 : 2)) return NotUnderstood(numbers_.back());
    if (numbers_.size() == 2) {
      reading_.day.day = ToNumber(numbers_[0]);
      if (reading_.day.day < 0) return NotUnderstood(numbers_[0]);
      if (reading_.day.day == 0) return Invalid("impossible: there is no day 0.");
    }
    RETURN_IF_ERROR(ReadYear(numbers_.back(), reading_.calendar ? reading_.calendar : stated));
    if (plain_adar_ && IsHebrewLeapYear(reading_.day.year)) {
      return Invalid("ambiguous: ", reading_.day.year, " has both Adar I and Adar II.");
    }
    return reading_;
  }

 private:
  absl::Status Take(const std::string& word, bool after_number) {
    const std::optional<Month> month = MonthNamed(word);
    if (absl::ascii_isdigit(word.front())) {
      numbers_.push_back(word);
    } else if (month && reading_.day.month == 0) {
      reading_.day.month = month->number;
      reading_.common_month = month->calendar == Calendar::kGregorian;
      if (!reading_.common_month) reading_.calendar = month->calendar;
      plain_adar_ = word == "adar";
    } else if (era_ == 0 && Means(word, DateWord::kBeforeChrist)) {
      era_ = -1;
    } else if (era_ == 0 && Means(word, DateWord::kAnnoDomini)) {
      era_ = 1;
    } else if (Means(word, DateWord::kFiller) ||
               (after_number && Means(word, DateWord::kOrdinal))) {
      after_an_ = word == "an";
    } else if (FromRoman(word) > 0 && (after_an_ || reading_.calendar == Calendar::kFrench)) {
      reading_.calendar = reading_.calendar.value_or(Calendar::kFrench);
      numbers_.push_back(absl::StrCat(FromRoman(word)));
    } else {
      return NotUnderstood(word);
    }
    return absl::OkStatus();
  }

  // Leaves the day, if any, and the year in `numbers_`.
  absl::Status SplitNumericDate() {
    static const LazyRE2 kYearFirst = {R"((\d{3,4})(?:-(\d\d?)|[./-](\d\d?)[./-](\d\d?)))"};
    static const LazyRE2 kDualYearFirst = {R"((\d{4}/\d{1,4})-(\d\d)-(\d\d))"};
    static const LazyRE2 kYearLast = {R"((?:(\d\d?)[./-])?(\d\d?)[./-](\d{2,4}(?:/\d{1,4})?))"};
    static const LazyRE2 kTwoYears = {R"((\d{3,4})[/-](\d{1,4}))"};
    const std::string text = numbers_.front();
    std::string year, month, day, month_of_day;
    if (RE2::FullMatch(text, *kYearFirst, &year, &month, &month_of_day, &day) ||
        RE2::FullMatch(text, *kDualYearFirst, &year, &month, &day)) {
      month += month_of_day;
    } else if (RE2::FullMatch(text, *kYearLast, &day, &month, &year)) {
      const int first = ToNumber(day);
      const int second = ToNumber(month);
      if (first >= 1 && first <= 12 && second >= 1 && second <= 12 && first != second) {
        const auto names = MonthNames(Calendar::kGregorian);
        return Invalid("ambiguous: ", first, " ", names[second - 1], " or ", names[first - 1], " ",
                       second, ". Write the month's name.");
      }
      if (second > 12 && first >= 1 && first <= 12) std::swap(day, month);
    } else if (RE2::FullMatch(text, *kTwoYears)) {
      return Invalid(
          "ambiguous: one moment in these years, or all of them. Write \"between … and "
          "…\" or \"from … to …\".");
    } else {
      return absl::OkStatus();
    }
    reading_.day.month = ToNumber(month);
    if (reading_.day.month == 0 && ToNumber(day) > 0)
      return Invalid("impossible: there is no month 0.");
    numbers_ = {year};
    if (ToNumber(day) > 0) numbers_.insert(numbers_.begin(), day);
    return absl::OkStatus();
  }

  absl::Status ReadYear(const std::string& text, std::optional<Calendar> calendar) {
    const size_t slash = text.find('/');
    const std::string digits = text.substr(0, slash);
    int& year = reading_.day.year;
    year = ToNumber(digits);
    if (year < 0) return NotUnderstood(text);
    if (year == 0) return Invalid("impossible: there is no year 0.");
    if (calendar == Calendar::kFrench) {
      if (year > 99) return Invalid("impossible: years of the Republic count from 1792 as year 1.");
    } else if (digits.size() < 3 && era_ == 0) {
      return Invalid("ambiguous: the year is missing, or is ", digits,
                     " without its century. Write it in full, or add AD.");
    } else if (calendar == Calendar::kHebrew && year < 3000) {
      return Invalid("impossible: a Hebrew date needs a Hebrew year, such as 5660.");
    }
    if (era_ < 0) year = -year;
    if (slash == std::string::npos) return absl::OkStatus();

    const std::string later = text.substr(slash + 1);
    ++year;
    if (era_ < 0 || !absl::StrCat(year).ends_with(later)) {
      return Invalid("impossible: the years of a dual date must be consecutive.");
    }
    if (reading_.day.month > 3) {
      return Invalid("impossible: only dates from January to March have a dual year.");
    }
    reading_.day.dual = true;
    reading_.calendar = reading_.calendar.value_or(Calendar::kJulian);
    return absl::OkStatus();
  }

  Reading reading_;
  std::vector<std::string> numbers_;
  int era_ = 0;
  bool after_an_ = false;
  bool plain_adar_ = false;
};

class DateReader {
 public:
  absl::StatusOr<Date> Read(std::vector<std::string> tokens) {
    std::vector<std::string> kept;
    for (std::string& word : tokens) {
      const bool estimated = Means(word, DateWord::kEstimated);
      if (const std::optional<Calendar> calendar = CalendarNamed(word)) {
        RETURN_IF_ERROR(UseCalendar(*calendar));
      } else if (date_.new_year == 0 && NewYearNamed(word) != 0) {
        date_.new_year = NewYearNamed(word);
      } else if (date_.quality == Quality::kRegular &&
                 (estimated || Means(word, DateWord::kCalculated))) {
        date_.quality = estimated ? Quality::kEstimated : Quality::kCalculated;
      } else {
        kept.push_back(std::move(word));
      }
    }
    if (kept.empty()) return Invalid("incomplete: there is no year.");
    RETURN_IF_ERROR(kept.front() == "q" ? ReadQuarter(kept) : ReadQualified(kept));
    date_.calendar = calendar_.value_or(Calendar::kGregorian);
    if (common_month_ && MonthNames(date_.calendar).front() != "January") {
      return Invalid("impossible: the ", CalendarName(date_.calendar),
                     " calendar has no such month.");
    }
    RETURN_IF_ERROR(date_.Check());
    return date_;
  }

 private:
  absl::Status UseCalendar(Calendar calendar) {
    if (calendar_.value_or(calendar) != calendar) {
      return Invalid("impossible: a date has one calendar, not both ", CalendarName(*calendar_),
                     " and ", CalendarName(calendar), ".");
    }
    calendar_ = calendar;
    return absl::OkStatus();
  }

  absl::Status ReadEnd(Words words, Day& day) {
    ASSIGN_OR_RETURN(const Reading reading, DayReader().Read(words, calendar_));
    day = reading.day;
    common_month_ |= reading.common_month;
    return reading.calendar ? UseCalendar(*reading.calendar) : absl::OkStatus();
  }

  absl::Status ReadQuarter(Words words) {
    const int quarter = words.size() == 3 ? ToNumber(words[1]) : 0;
    if (quarter < 1 || quarter > 4) return Invalid("impossible: a quarter is written \"Q2 1875\".");
    Day year;
    RETURN_IF_ERROR(ReadEnd(words.subspan(2), year));
    if (year.month != 0) return NotUnderstood(words[2]);
    common_month_ = true;
    date_.modifier = Modifier::kBetween;
    date_.start = {1, 3 * quarter - 2, year.year};
    date_.end = {DaysInMonth(Calendar::kGregorian, year.year, 3 * quarter), 3 * quarter, year.year};
    return absl::OkStatus();
  }

  absl::Status ReadQualified(Words words) {
    constexpr std::pair<DateWord, Modifier> kOpenings[] = {
        {DateWord::kBefore, Modifier::kBefore}, {DateWord::kAfter, Modifier::kAfter},
        {DateWord::kAbout, Modifier::kAbout},   {DateWord::kBetween, Modifier::kBetween},
        {DateWord::kFrom, Modifier::kFrom},     {DateWord::kTo, Modifier::kTo}};
    for (const auto& [word, modifier] : kOpenings) {
      if (Means(words.front(), word)) date_.modifier = modifier;
    }
    if (date_.modifier != Modifier::kNone) words = words.subspan(1);

    const bool between = date_.modifier == Modifier::kBetween;
    const auto joint = std::ranges::find_if(words, [&](const std::string& word) {
      return Means(word, between ? DateWord::kAnd : DateWord::kTo);
    });
    if (joint == words.end()) {
      if (between) return Invalid("incomplete: a range needs two ends.");
      return ReadEnd(words, date_.start);
    }
    if (date_.modifier == Modifier::kNone || date_.modifier == Modifier::kFrom) {
      date_.modifier = Modifier::kSpan;
    } else if (!between) {
      return NotUnderstood(*joint);
    }
    const Words second(joint + 1, words.end());
    RETURN_IF_ERROR(ReadStart({words.begin(), joint}, second));
    return ReadEnd(second, date_.end);
  }

  // In "between 3 and 9 May 1850" the start shares the last words of the end.
  absl::Status ReadStart(Words own, Words end) {
    absl::Status alone = ReadEnd(own, date_.start);
    const bool says_something = std::ranges::any_of(own, [](const std::string& word) {
      return absl::ascii_isdigit(word.front()) || MonthNamed(word);
    });
    for (size_t shared = 1; !alone.ok() && says_something && shared < end.size(); ++shared) {
      std::vector<std::string> completed(own.begin(), own.end());
      std::ranges::copy(end.last(shared), std::back_inserter(completed));
      if (ReadEnd(completed, date_.start).ok()) return absl::OkStatus();
    }
    return alone;
  }

  Date date_;
  std::optional<Calendar> calendar_;
  bool common_month_ = false;
};

}  // namespace

absl::StatusOr<Date> ParseDate(std::string_view text) {
  if (text.size() > kLongestDate) return Invalid("too long: over ", kLongestDate, " bytes.");
  if (absl::StripAsciiWhitespace(text).empty()) return Date();
  return DateReader().Read(DateTokens(text));
}

}  // namespace gramps_mcp::model
