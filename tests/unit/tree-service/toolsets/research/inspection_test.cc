// What write-service is told about a plan: look-alikes, implausible dates, and what is hidden.
#include "tree-service/toolsets/research/inspection.h"

#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void Marlowes(TreeBuilder& tree) {
  tree.Man("I1", "Tobias /Marlowe/").Born("3 May 1840").Died("1901");
  tree.Woman("I2", "Lena /Marlowe/").Born("17 April 1991");
  tree.Man("I3", "Odd /Dates/").Born("1800").Died("1790");
  tree.Add(model::RecordType::kEvent, "E1", {{"type", "Birth"}, {"date", "3 May 1840"}});
  tree.Add(model::RecordType::kEvent, "E2", {{"type", "Will"}, {"date", "1920"}});
  tree.Place("P1", "Ostwick");
  tree.Place("P2", "Millbrook, Tama County, Iowa, USA");
  tree.Source("S1", "Ostwick parish register, 1800-1850");
}

void RedateDeath(TreeBuilder& tree, const char* date) {
  tree.Edit(model::RecordType::kEvent, "I1-Death").Set({{"date", date}});
}

void SecondLena(TreeBuilder& tree) { tree.Woman("I9", "Lena /Marlowe/").Born("17 April 1991"); }

struct PlannedEdit {
  const char* name;
  TreeRecipe edit;
  const char* cautions;
  PrivacyPolicy policy = {};
};

constexpr PlannedEdit kPlannedEdits[] = {
    {"PersonLikeAnother",
     [](TreeBuilder& tree) { tree.Man("I9", "Tobias /Marlow/").Born("abt 1840"); },
     R"j([{"about": ["hI9"], "text": "This may already be in the tree as Tobias Marlowe (I1), 1840–1901: a similar name, the dates of birth agree."}])j"},
    {"NamesakeWithADoubt",
     [](TreeBuilder& tree) { tree.Man("I9", "Tobias /Marlowe/").Born("1844").Died("1901"); },
     R"([{"text": "*: the same name, but born some years apart, the dates of death agree."}])"},
    {"NamesakeOfAnotherCentury",
     [](TreeBuilder& tree) { tree.Man("I9", "Tobias /Marlowe/").Born("1712"); }, "[]"},
    {"PlaceLikeAnother", [](TreeBuilder& tree) { tree.Place("P9", "Ostwick"); },
     R"j([{"about": ["hP9"], "text": "This may already be in the tree as Ostwick (P1): the same name*"}])j"},
    {"PlaceWrittenAnotherWay", [](TreeBuilder& tree) { tree.Place("P9", "Millbrook, IA"); },
     R"j([{"text": "This may already be in the tree as Millbrook, Tama County, Iowa, USA (P2)*"}])j"},
    {"MergeLeavesAnEventTwice",
     [](TreeBuilder& tree) {
       tree.Edit(model::RecordType::kPerson, "I1").Append("event_ref_list", "E1");
     },
     R"j([{"about": ["hI1"], "text": "*add to this set: {\"duplicate\":\"E1\",\"handle\":\"I1-Birth\",\"op\":\"merge\"*"},
         {"text": "*has two births."}])j"},
    {"DeadWitness",
     [](TreeBuilder& tree) {
       tree.Edit(model::RecordType::kPerson, "I1")
           .Append("event_ref_list", {{"ref", "E2"}, {"role", "Witness"}});
     },
     R"([{"text": "Impossible: *present at the event Will 19 years after dying."}])"},
    {"NewPlace", [](TreeBuilder& tree) { tree.Place("P9", "Lindenau"); }, "[]"},
    {"LookAlikeThatIsBeingDeleted",
     [](TreeBuilder& tree) {
       tree.Place("P9", "Ostwick");
       tree.Remove(model::RecordType::kPlace, "P1");
     },
     "[]"},
    {"SourceLikeAnother",
     [](TreeBuilder& tree) { tree.Source("S9", "Ostwick Parish Register 1800–1850"); },
     R"j([{"about": ["hS9"], "text": "This may already be in the tree as * (S1): the same title."}])j"},
    {"LivingLookAlike", SecondLena, R"j([{"text": "*Lena Marlowe (I2)*the same day of birth."}])j"},
    {"HiddenLookAlike", SecondLena, "[]", kHideLiving},
    {"DeathBeforeTheBirth", [](TreeBuilder& tree) { RedateDeath(tree, "1830"); },
     R"j([{"about": ["hI1-Birth", "hI1-Death", "hI1"], "text": "Impossible: Tobias Marlowe (I1) * before being born."}])j"},
    {"UnlikelyAge", [](TreeBuilder& tree) { RedateDeath(tree, "June 1950"); },
     R"j([{"text": "Unlikely: Tobias Marlowe (I1) lived for 110 years."}])j"},
    {"PlausibleDate", [](TreeBuilder& tree) { RedateDeath(tree, "after 1830"); }, "[]"},
    {"ChildBornLongAfterItsFathersDeath",
     [](TreeBuilder& tree) {
       tree.Person("I9", "Ida /Marlowe/").Born("1910").Set({{"gramps_id", ""}});
       tree.Family("F9", "I1", "", {"I9"});
     },
     R"j([{"text": "Impossible: Ida Marlowe (new) * after the death of the father, Tobias Marlowe (I1)."}])j"},
    {"FaultThatWasThereBefore",
     [](TreeBuilder& tree) { tree.Edit(model::RecordType::kPerson, "I3").Event("Occupation"); },
     "[]"},
};

v1::InspectRequest RequestFor(TreeRecipe edit) {
  static const TreeBuilder kBefore = Build(Marlowes);
  TreeBuilder after = kBefore;
  edit(after);
  v1::InspectRequest request;
  const auto add = [&](const model::RecordKey& key, const std::string& fields) {
    v1::RecordChange& change = *request.add_changes();
    change.set_class_name(model::NamesOf(key.type).class_name);
    change.set_handle(key.handle);
    change.set_after(fields);
  };
  for (const auto& [key, fields] : after.records()) {
    if (!kBefore.records().contains(key) || kBefore.records().at(key) != fields)
      add(key, Dump(fields));
  }
  for (const auto& [key, fields] : kBefore.records()) {
    if (!after.records().contains(key)) add(key, "");
  }
  return request;
}

class InspectChangesTest : public testing::TestWithParam<PlannedEdit> {};

TEST_P(InspectChangesTest, Warns) {
  const PlannedEdit& row = GetParam();
  const v1::InspectResponse response = InspectChanges(*ResearchTree::Of(Marlowes).view(row.policy),
                                                      BuiltInTypes(), RequestFor(row.edit));
  Json cautions = Json::array();
  for (const v1::InspectResponse::Caution& caution : response.cautions()) {
    cautions.push_back({{"text", caution.text()}});
    for (const v1::RecordName& record : caution.records())
      cautions.back()["about"].push_back(record.handle());
  }
  EXPECT_TRUE(Fits(cautions, row.cautions));
}

INSTANTIATE_TEST_SUITE_P(Research, InspectChangesTest, testing::ValuesIn(kPlannedEdits), RowName());

TEST(LookUpVisibilityTest, NamesTheShownAndTheStubsAndNothingElse) {
  v1::ScreenRequest request;
  for (const auto& [class_name, handle] : {std::pair("Person", "hI1"),
                                           {"Person", "hI2"},
                                           {"Event", "hI2-Birth"},
                                           {"Person", "hgone"},
                                           {"Dragon", "hI1"}}) {
    v1::RecordName& name = *request.add_records();
    name.set_class_name(class_name);
    name.set_handle(handle);
  }
  const v1::ScreenResponse response =
      LookUpVisibility(*ResearchTree::Of(Marlowes).view(kHideLiving), request);
  ASSERT_EQ(response.shown_size(), 1);
  ASSERT_EQ(response.stubs_size(), 1);
  EXPECT_EQ(response.shown(0).handle(), "hI1");
  EXPECT_EQ(response.stubs(0).handle(), "hI2");
}

TEST(InspectionOfPlacesTest, ANameGivesTheIdsOfItsPlaces) {
  v1::InspectRequest request;
  request.set_place_name("Millbrook, Iowa");
  EXPECT_THAT(InspectChanges(*ResearchTree::Of(Marlowes).view(), BuiltInTypes(), request).places(),
              ElementsAre("Millbrook, Tama County, Iowa, USA (P2)"));
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
