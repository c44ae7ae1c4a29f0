#include <fstream>

#include "common/model/date_parser.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

TEST(DateTest, ReadsOrRefusesEachRecordedCase) {
  std::ifstream cases(TEST_DATA "/dates.jsonl");
  int count = 0;
  for (std::string line; std::getline(cases, line); ++count) {
    Json expected = Json::parse(line);
    const absl::StatusOr<model::Date> date = model::ParseDate(json::Text(expected["text"]));
    if (const std::string& refusal = json::Text(expected["refuse"]); !refusal.empty()) {
      EXPECT_THAT(date, FailsWith(refusal.substr(0, refusal.find(':')))) << line;
      continue;
    }
    ASSERT_THAT(date, IsOk()) << line;
    for (const char* part : {"calendar", "modifier", "quality", "dateval"})
      EXPECT_EQ(date->ToJson()[part], expected[part]) << line;
    EXPECT_EQ(Must(model::ParseDate(date->ToString())).ToJson(), date->ToJson())
        << "its own words: " << date->ToString();
  }
  EXPECT_GT(count, 50);
}

TEST(DateTest, ReadsOtherSpellingsOfEachKind) {
  const std::pair<const char*, const char*> cases[] = {
      {"the 21st of Jan., 1850", "21 January 1850"},
      {"12-Mar-1850", "12 March 1850"},
      {"1850 Mar 12", "12 March 1850"},
      {"1850/3/4", "4 March 1850"},
      {"12/25/1850", "25 December 1850"},
      {"25. 12. 1850", "25 December 1850"},
      {"4.4.1850", "4 April 1850"},
      {"03/1850", "March 1850"},
      {"10\u00a0AOÛT\u00a02010", "10 August 2010"},
      {"10 aou\u0302t 2010", "10 August 2010"},
      {"après le 1er déc. 1799", "after 1 December 1799"},
      {"du 3 mai 1800 au 4 juin 1801", "from 3 May 1800 to 4 June 1801"},
      {"jusqu’en 1918", "to 1918"},
      {"vom 1. Okt. 1900 bis zum 2. Dez. 1901", "from 1 October 1900 to 2 December 1901"},
      {"geschätzt nach 1700", "estimated after 1700"},
      {"omstreeks mrt 1811", "about March 1811"},
      {"van 1700 tot 1710", "from 1700 to 1710"},
      {"después del 2 de enero de 1900", "after 2 January 1900"},
      {"entre 1800 y 1805", "between 1800 and 1805"},
      {"1850 to 1860", "from 1850 to 1860"},
      {"between 1850 and March 1850", "between 1850 and March 1850"},
      {"between 3 and 9 May 1850", "between 3 May 1850 and 9 May 1850"},
      {"de mars à mai 1850", "from March 1850 to May 1850"},
      {"ab. 1850", "about 1850"},
      {"ab 1850", "from 1850"},
      {"1731/2-02-11 (Julian)", "11 February 1731/2 (Julian)"},
      {"1716-02-05 (Julian,Mar25)", "5 February 1716 (Julian) (year starts 25 March)"},
      {"44 v. Chr.", "44 BCE"},
      {"AD 79", "79"},
      {"3 Feb 1699/00", "3 February 1699/1700 (Julian)"},
      {"4 Feb 1750 O.S.", "4 February 1750 (Julian)"},
      {"30 Feb 1712 (Swedish)", "30 February 1712 (Swedish)"},
      {"BET @#DJULIAN@ 1500 AND @#DJULIAN@ 1510", "between 1500 and 1510 (Julian)"},
      {"9 thermidor an 2", "9 Thermidor 2 (French Republican)"},
      {"an XII", "12 (French Republican)"},
      {"6 jour complémentaire an III", "6 Complémentaire 3 (French Republican)"},
      {"14 Adar II 5784", "14 Adar II 5784 (Hebrew)"},
      {"30 Heshvan 5785", "30 Heshvan 5785 (Hebrew)"},
      {"12 Rabi al-Awwal 1300", "12 Rabi I 1300 (Islamic)"},
      {"Q4 1900", "between 1 October 1900 and 31 December 1900"},
      {"", ""},
  };
  for (const auto& [text, words] : cases) {
    const absl::StatusOr<model::Date> date = model::ParseDate(text);
    EXPECT_EQ(date.ok() ? date->ToString() : date.status().ToString(), words) << text;
  }
}

TEST(DateTest, NeverGuessesAndNeverDropsAWord) {
  const std::pair<const char*, const char*> cases[] = {
      {"spring 1850", "\"spring\""},
      {"1850?", "\"?\""},
      {"not before 1850", "\"not\""},
      {"Fri 3 May 1850", "\"fri\""},
      {"1850 or 1851", "\"or\""},
      {"-44", "\"-\""},
      {"1850s", "\"s\""},
      {"about before 1850", "\"before\""},
      {"1850-1860", "ambiguous"},
      {"1850/51", "ambiguous"},
      {"14 Adar 5784", "ambiguous"},
      {"12 March", "century"},
      {"March", "no year"},
      {"0 May 1850", "no day 0"},
      {"1850 1851", "not understood"},
      {"31 April 1850", "no day 31"},
      {"30 Heshvan 5784", "no day 30"},
      {"15 Nisan 1900", "Hebrew year"},
      {"18 brumaire 1799", "Republic"},
      {"3 May 5660 (Hebrew)", "no such month"},
      {"15 June 1731/2", "January to March"},
      {"Q5 1875", "quarter"},
      {"between 1700 (Julian) and 1710 (Gregorian)", "one calendar"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(model::ParseDate(text), FailsWith(cause)) << text;
}

}  // namespace
}  // namespace gramps_mcp
