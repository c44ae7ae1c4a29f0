#include "common/model/date_words.h"

#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::model {
namespace {

// In the order of `DateWord`.
constexpr std::string_view kMeanings[] = {
    "est estimated estime estimee geschatzt geschat estimado estimada",
    "cal calc calculated calcule calculee berechnet errechnet berekend calculado calculada",
    "bef before avant vor voor antes <",
    "aft after apres nach na despues >",
    ("abt about around approx approximately circa ca c ~ vers environ um etwa gegen ungefahr "
     "omstreeks omstr rond ongeveer hacia aprox aproximadamente alrededor cerca"),
    "bet btw between entre zwischen tussen",
    "and & et und en y",
    "from since de du depuis von vom ab seit van vanaf sinds desde del",
    "to until till a au jusqua bis tot hasta al",
    "bc bce",
    "ad ce",
    "st nd rd th er re e eme ste de o",
    "of the on in le l en an am im den dem zum op de del el",
};

struct MonthWords {
  Calendar calendar;
  std::string_view months;  // Separated by commas, each with its names.
};

constexpr MonthWords kMonthWords[] = {
    {Calendar::kGregorian,
     "january janvier januar janner januari enero,february fevrier februar februari febrero,"
     "march mars marz maerz mrz maart mrt marzo,april avril abril,may mai mei mayo,"
     "june juin juni junio,july juillet juli julio,august aout augustus agosto,"
     "september septembre septiembre setiembre,october octobre oktober octubre,"
     "november novembre noviembre,december decembre dezember diciembre"},
    {Calendar::kHebrew,
     "tishri tishrei tsh,heshvan cheshvan csh,kislev ksl,tevet tebeth tvt,shevat shvat shv,"
     "adar adari adr,adarii veadar ads,nisan nissan nsn,iyyar iyar iyr,sivan svn,tammuz tamuz tmz,"
     "av aav,elul ell"},
    {Calendar::kFrench,
     "vendemiaire,brumaire,frimaire,nivose,pluviose,ventose,germinal,floreal,prairial,messidor,"
     "thermidor,fructidor,complementaire"},
    {Calendar::kPersian,
     "farvardin,ordibehesht,khordad,tir,mordad,shahrivar,mehr,aban,azar,dey,bahman,esfand"},
    {Calendar::kIslamic,
     "muharram,safar,rabii,rabiii,jumadai,jumadaii,rajab,shaban,ramadan,shawwal,dhuqada,dhuhijja"},
};

// In the order of `Calendar`.
constexpr std::string_view kCalendarWords[] = {
    "gregorian gregorien gregorianisch gregoriaans gregoriano",
    "julian julien julianisch juliaans juliano",
    "hebrew jewish hebreu hebraique hebraisch hebreeuws hebreo",
    "french republicain",
    "persian",
    "islamic hijri ah",
    "swedish",
};

constexpr std::pair<const char*, const char*> kPhrases[] = {
    {R"(@#d(gregorian|julian|hebrew|french)(?: r)?@)", R"( \1 )"},
    {R"(\bfrench[ _](?:republican|r)\b)", "french"},
    {R"(\b(?:old style|o\.? ?s\b\.?))", "julian"},
    {R"(\b(?:new style|n\.? ?s\b\.?))", "gregorian"},
    {R"(\b(?:b\. ?c\b(?:\. ?e\b)?|av(?:ant)?\.? j\.?-?c\b|v\. ?chr\b|a\. ?c\b))", "bc"},
    {R"(\b(?:a\. ?d\b|c\. ?e\b|ap(?:res|r)?\.? j\.?-?c\b|n\. ?chr\b|d\. ?c\b))", "ad"},
    {R"(\bjusqu'(?:au|a|en)\b)", "jusqua"},
    {R"(\b(?:a partir d[eu]l?)\b)", "from"},
    {R"(\bab\.)", "about "},                 // Without the point it is German for "from".
    {R"([(,] ?mar1\))", " yearfrommarch "},  // How Gramps shows the day on which a year starts.
    {R"([(,] ?mar25\))", " yearfromladyday "},
    {R"([(,] ?sep1\))", " yearfromseptember "},
    {R"(\bl'an\b)", "an"},
    {R"(\b(adar|rabi|jumada) (ii?)\b)", R"(\1\2)"},
    {R"(\b(rabi|jumada)'? al-(?:awwal|ula)\b)", R"(\1i)"},
    {R"(\b(rabi|jumada)'? al-(?:thani|akhirah?)\b)", R"(\1ii)"},
    {R"(\bdhu al-(?:q[ai]'?(da)h?)\b)", "dhuqada"},
    {R"(\bdhu al-hijjah?\b)", "dhuhijja"},
    {R"(\bjours? compl)", "compl"},
    {R"((\d)[-/]([a-z]{3,})\.?[-/](\d))", R"(\1 \2 \3)"},  // 12-Mar-1850
    {R"((\d)\. (\d{1,2})\. (\d))", R"(\1.\2.\3)"},         // 25. 12. 1850
};

bool Lists(std::string_view words, std::string_view word) {
  const auto each = absl::StrSplit(words, ' ');
  return std::find(each.begin(), each.end(), word) != each.end();
}

}  // namespace

bool Means(std::string_view word, DateWord meaning) {
  return Lists(kMeanings[static_cast<int>(meaning)], word);
}

std::optional<Month> MonthNamed(std::string_view word) {
  std::optional<Month> abbreviated;
  bool ambiguous = false;
  for (const auto& [calendar, months] : kMonthWords) {
    // Three letters of a rarer month could be another word: "fri", "the".
    const size_t shortest = calendar == Calendar::kGregorian ? 3 : 4;
    Month month{calendar, 0};
    for (const std::string_view names : absl::StrSplit(months, ',')) {
      ++month.number;
      for (const std::string_view name : absl::StrSplit(names, ' ')) {
        if (name == word) return month;
        if (word.size() < shortest || !name.starts_with(word)) continue;
        ambiguous |= abbreviated.value_or(month) != month;
        abbreviated = month;
      }
    }
  }
  return ambiguous ? std::nullopt : abbreviated;
}

std::optional<Calendar> CalendarNamed(std::string_view word) {
  for (int number = 0; const std::string_view words : kCalendarWords) {
    if (Lists(words, word)) return static_cast<Calendar>(number);
    ++number;
  }
  return std::nullopt;
}

int NewYearNamed(std::string_view word) {
  constexpr std::array<std::string_view, 3> kWords = {"yearfrommarch", "yearfromladyday",
                                                      "yearfromseptember"};
  const auto* const found = std::ranges::find(kWords, word);
  return found == kWords.end() ? 0 : static_cast<int>(found - kWords.begin()) + 1;
}

std::vector<std::string> DateTokens(std::string_view text) {
  static const auto kCompiledPhrases = [] {
    std::vector<std::pair<std::unique_ptr<RE2>, const char*>> compiled;
    for (const auto& [pattern, word] : kPhrases) compiled.emplace_back(new RE2(pattern), word);
    return compiled;
  }();
  static const LazyRE2 kToken = {R"((\d+(?:[./-]\d+)*|\pL+|[^\s.,()]))"};
  std::string folded = Fold(text);
  for (const auto& [phrase, word] : kCompiledPhrases) RE2::GlobalReplace(&folded, *phrase, word);
  std::vector<std::string> tokens;
  std::string_view rest = folded;
  for (std::string token; RE2::FindAndConsume(&rest, *kToken, &token);) tokens.push_back(token);
  return tokens;
}

}  // namespace gramps_mcp::model
