#include "absl/strings/str_join.h"
#include "tests/support/test_support.h"
#include "tree-service/matching/place_chain.h"

namespace gramps_mcp::tree_service {
namespace {

class PlaceNameTest : public testing::TestWithParam<std::pair<const char*, const char*>> {};

// A region that we know is written with its capitals.
TEST_P(PlaceNameTest, IsReadAsAHierarchy) {
  const std::vector<places::PlacePart> parts = places::ReadPlaceName(GetParam().first);
  EXPECT_EQ(absl::StrJoin(ChainOf(parts), " < ",
                          [](std::string* out, const PlaceLevel& level) {
                            *out += level.region != nullptr ? level.region->name : level.part->key;
                          }),
            GetParam().second);
}

constexpr std::pair<const char*, const char*> kPlaceNames[] = {
    {"Millbrook, Tama County, Iowa, USA", "millbrook < tama < Iowa < United States"},
    {"Elk Ford, Story Co., IA 50010, U.S.A.", "elk ford < story < Iowa < United States"},
    {", , VA.", "Virginia < United States"},
    {"Elk Ford, W. Virginia", "elk ford < West Virginia < United States"},
    {"Of, Ostwick, Sussex, England", "ostwick < Sussex < England < United Kingdom"},
    {"Nr Ostwick, Herts", "ostwick < Hertfordshire < England < United Kingdom"},
    {"Ostwick, Essex", "ostwick < essex"},
    {"Ostwick Denbigshire Wales UK", "ostwick < Denbighshire < Wales < United Kingdom"},
    {", Saint-Odon, 35331, , Bretagne, FRANCE", "st odon < Brittany < France"},
    {"Lindenau, Allemagne", "lindenau < Germany"},
    {"Lindenau, Tyskland", "lindenau < Germany"},
    {"Липовец, Польша", "lipovec < Poland"},
    {"Peru, Indiana", "peru < Indiana < United States"},
    {"Washington County", "washington"},
    {"Fort Washington", "fort washington"},
    {"Millbrook MA", "millbrook < Massachusetts < United States"},
    {"Millbrook, Georgia", "millbrook < georgia"},
    {"Millbrook, Province of Maryland, British America",
     "millbrook < Maryland < United States < british america"},
    {"Lindenau, Deutschland, Europe", "lindenau < Germany < europe"},
    {"Olmo, Peru, South America", "olmo < Peru < south america"},
    {"Millbrook MA, USA", "millbrook < Massachusetts < United States"},
    {"Ward 3, Millbrook", "ward 3 < millbrook"},
    {" , , ", ""},
};
INSTANTIATE_TEST_SUITE_P(Places, PlaceNameTest, testing::ValuesIn(kPlaceNames));

}  // namespace
}  // namespace gramps_mcp::tree_service
