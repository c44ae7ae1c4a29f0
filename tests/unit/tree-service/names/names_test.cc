#include "absl/strings/str_join.h"
#include "tests/support/test_support.h"
#include "tree-service/names/name_parts.h"
#include "tree-service/names/spelling.h"

namespace gramps_mcp::tree_service::names {
namespace {

double DegreeOf(const char* a, const char* b, NameKind kind) {
  const double degree = LikenessOf(Spelling(a), Spelling(b), kind).degree;
  EXPECT_NEAR(degree, LikenessOf(Spelling(b), Spelling(a), kind).degree, 1e-6) << a;
  return degree;
}

using WordPairs = std::initializer_list<std::pair<const char*, const char*>>;

TEST(SpellingTest, VariantsOfSurnamesAreAlike) {
  for (const auto& [a, b] : WordPairs{{"kuethe", "kuthe"},
                                      {"gotier", "gauthier"},
                                      {"graner", "garner"},
                                      {"mcbride", "macbride"},
                                      {"gsrner", "garner"}})
    EXPECT_GE(DegreeOf(a, b, NameKind::kSurname), 0.65) << a;
  for (const auto& [a, b] :
       WordPairs{{"holm", "lindqvist"}, {"lot1850", "lot1851"}, {"peggy", "margaret"}})
    EXPECT_EQ(DegreeOf(a, b, NameKind::kSurname), 0) << a;
}

TEST(SpellingTest, FormsOfGivenNamesAreAlike) {
  for (const auto& [a, b] : WordPairs{{"peggy", "margaret"},
                                      {"wm", "william"},
                                      {"jno", "john"},
                                      {"thos", "thomas"},
                                      {"chas", "charles"},
                                      {"jas", "james"},
                                      {"gulielmus", "william"},
                                      {"gulielmi", "wilhelm"},
                                      {"henrici", "henry"},
                                      {"agneta", "agnes"},
                                      {"johannis", "jan"},
                                      {"annam", "anne"},
                                      {"wojciech", "adalbert"},
                                      {"erzsebet", "betsy"}})
    EXPECT_GE(DegreeOf(a, b, NameKind::kGiven), 0.7) << a;
  EXPECT_LT(DegreeOf("anne", "jane", NameKind::kGiven), kMatchingDegree);
  EXPECT_TRUE(AreDifferentNames(Spelling("mark"), Spelling("mary")));
}

TEST(SpellingTest, ACharacterOutranksItsSound) {
  EXPECT_EQ(DegreeOf("王", "王", NameKind::kSurname), 1);
  EXPECT_THAT(DegreeOf("王", "汪", NameKind::kSurname),
              AllOf(testing::Ge(kMatchingDegree), testing::Lt(0.7)));
  EXPECT_GE(DegreeOf("王", "wang", NameKind::kSurname), kMatchingDegree);
  EXPECT_EQ(DegreeOf("王", "李", NameKind::kSurname), 0);
}

struct Parsed {
  const char* given;
  const char* surname;
  const char* parts;
};

class NamePartsTest : public testing::TestWithParam<Parsed> {};

TEST_P(NamePartsTest, EachWordGetsItsRole) {
  constexpr std::array kRoles = {
      "", "surname:", "byname:", "particle:", "title:", "ordinal:", "descriptor:", "unknown:"};
  NameParser parser;
  parser.Read(GetParam().given, NameField::kGiven);
  parser.Read(GetParam().surname, NameField::kSurname);
  EXPECT_EQ(absl::StrJoin(parser.parts, " ",
                          [&](std::string* out, const NamePart& part) {
                            absl::StrAppend(out, kRoles[static_cast<int>(part.role)], part.text,
                                            part.joined.empty() ? "" : "=", part.joined);
                          }),
            GetParam().parts);
}

constexpr Parsed kParsedNames[] = {
    {"Odo_IV the_Bold", "", "odo ordinal:iv particle:the byname:bold=thebold"},
    {"Odo the Eighth", "", "odo particle:the ordinal:viii"},
    {"Abel V.", "Wren Jr", "abel v surname:wren ordinal:jr"},
    {"Capt. Abel", "King", "title:captain abel surname:king"},
    {"Earl Abel", "Wren", "earl abel surname:wren"},
    {"Odo Earl_of_Ostwick", "Wren",
     "odo title:earl particle:of byname:ostwick=ofostwick surname:wren"},
    {"Piet", "van den Eikel", "piet particle:van particle:den surname:eikel=vandeneikel"},
    {"Anne", "d'Ostwick", "anne particle:d surname:ostwick=dostwick"},
    {"Ines del Mar", "Ruiz", "ines particle:del byname:mar=delmar surname:ruiz"},
    {"Ben", "Le", "ben surname:le"},
    {"Rhun Ap", "Idwal", "rhun particle:ap surname:idwal=apidwal"},
    {"Nest ferch Rhun ap Idwal", "",
     "nest particle:ferch surname:rhun=ferchrhun particle:ap byname:idwal=apidwal"},
    {"Twin-Boy_2", "", "descriptor:twin descriptor:boy ordinal:ii"},
    {"N.N.", "Inconnu", "unknown:n unknown:n unknown:inconnu"},
    {"Unbekannt", "Wren", "unknown:unbekannt surname:wren"},
    {"小明", "王", "小 明=xiaoming surname:王"},
};
INSTANTIATE_TEST_SUITE_P(Names, NamePartsTest, testing::ValuesIn(kParsedNames));

}  // namespace
}  // namespace gramps_mcp::tree_service::names
