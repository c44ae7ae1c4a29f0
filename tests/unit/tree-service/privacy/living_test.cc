// Who counts as dead, by the rules of docs/privacy.md.
#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

// The day so many years before today. A tenth of a year is enough to be on one side of a limit.
std::string YearsAgo(double years) {
  return absl::FormatTime("%d %B %Y", TestClock().TimeNow() - absl::Hours(24 * 365.25 * years),
                          absl::UTCTimeZone());
}

TreeBuilder::Entry AddSubject(TreeBuilder& tree) { return tree.Person("I1", "Robin /Wren/"); }
TreeBuilder::Entry AddRelative(TreeBuilder& tree) { return tree.Person("I2", "Sam /Wren/"); }

bool CountsAsLiving(const TreeBuilder& tree, PrivacyPolicy policy = kHideLiving) {
  const model::Visibility visibility =
      ServedTree(tree).view(policy)->VisibilityOf(model::RecordType::kPerson, "hI1");
  EXPECT_NE(visibility, model::Visibility::kHidden);
  return visibility == model::Visibility::kStub;
}

enum Verdict { kDead, kLiving };

// One event of somebody of whom nothing else is known.
struct OnlyEvent {
  const char* name;
  const char* fields;
  Verdict verdict;
};

constexpr OnlyEvent kOnlyEvents[] = {
    {"Death", R"({"type": "Death", "date": "2010"})", kDead},
    {"Burial", R"({"type": "Burial", "date": "2010"})", kDead},
    {"Cremation", R"({"type": "Cremation", "date": "2010"})", kDead},
    {"Probate", R"({"type": "Probate", "date": "2010"})", kDead},
    {"CauseOfDeath", R"({"type": "Cause Of Death", "description": "Fever"})", kDead},
    {"Stillbirth", R"({"type": "Stillbirth", "date": "2010"})", kDead},
    {"Will", R"({"type": "Will", "date": "2010"})", kLiving},
    {"EmptyDeath", R"({"type": "Death"})", kLiving},
    {"DeathWithADateInWords", R"({"type": "Death", "date": {"modifier": 6, "text": "unknown"}})",
     kDead},
    {"DeathWithOnlyAPlace", R"({"type": "Death", "place": "P1"})", kDead},
    {"DeathWithOnlyACitation", R"({"type": "Death", "citation_list": ["C1"]})", kDead},
    {"DeathInTheFuture", R"({"type": "Death", "date": "2850"})", kLiving},
    {"DeathAfterAYear", R"({"type": "Death", "date": "after 1990"})", kLiving},
    {"DeathAfterAYearAtAPlace", R"({"type": "Death", "date": "after 1990", "place": "P1"})", kDead},
    {"DeathBeforeAYear", R"({"type": "Death", "date": "before 1990"})", kDead},
    {"BirthAfterAnEarlyYear", R"({"type": "Birth", "date": "after 1700"})", kLiving},
    {"BirthBeforeAnEarlyYear", R"({"type": "Birth", "date": "before 1700"})", kDead},
};

class OnlyEventTest : public testing::TestWithParam<OnlyEvent> {};

TEST_P(OnlyEventTest, Decides) {
  TreeBuilder tree;
  tree.Place("P1", "Ostwick");
  tree.Add(model::RecordType::kEvent, "E1", Json::parse(GetParam().fields));
  AddSubject(tree).Append("event_ref_list", "E1");
  EXPECT_EQ(CountsAsLiving(tree), GetParam().verdict == kLiving);
}

INSTANTIATE_TEST_SUITE_P(Privacy, OnlyEventTest, testing::ValuesIn(kOnlyEvents), RowName());

// A tree with one date, which shows that the subject is dead once it is `years` old.
struct AgeLimit {
  const char* name;
  int years;
  void (*tree)(TreeBuilder&, const std::string& date);
};

void BornOn(TreeBuilder& tree, const std::string& date, const std::string& father,
            const std::string& mother, const std::vector<Json>& children) {
  AddSubject(tree);
  AddRelative(tree).Born(date);
  tree.Family("F1", father, mother, children);
}

constexpr AgeLimit kAgeLimits[] = {
    {"OwnBirth", 110,
     [](TreeBuilder& tree, const std::string& date) { AddSubject(tree).Born(date); }},
    {"LatestReadingOfAVagueBirth", 111,
     [](TreeBuilder& tree, const std::string& date) { AddSubject(tree).Born("about " + date); }},
    {"OwnEvent", 110,
     [](TreeBuilder& tree, const std::string& date) { AddSubject(tree).Event("Census", date); }},
    {"EventOfTheirFamily", 110,
     [](TreeBuilder& tree, const std::string& date) {
       AddSubject(tree);
       tree.Family("F1", "I1", "").Event("Marriage", date);
     }},
    {"ChildByBirth", 110 - 12,
     [](TreeBuilder& tree, const std::string& date) { BornOn(tree, date, "I1", "", {"I2"}); }},
    {"Mother", 110 + 55,
     [](TreeBuilder& tree, const std::string& date) { BornOn(tree, date, "", "I2", {"I1"}); }},
    {"Father", 110 + 80,
     [](TreeBuilder& tree, const std::string& date) { BornOn(tree, date, "I2", "", {"I1"}); }},
    {"MothersDeath", 110 + 1,
     [](TreeBuilder& tree, const std::string& date) {
       AddSubject(tree);
       AddRelative(tree).Died(date);
       tree.Family("F1", "", "I2", {"I1"});
     }},
    {"FathersDeath", 110 + 1,
     [](TreeBuilder& tree, const std::string& date) {
       AddSubject(tree);
       AddRelative(tree).Died(date);
       tree.Family("F1", "I2", "", {"I1"});
     }},
    {"ParentNotByBirth", 110 + 80,
     [](TreeBuilder& tree, const std::string& date) {
       BornOn(tree, date, "", "I2", {R"({"ref": "I1", "mrel": "Adopted"})"_json});
     }},
    {"Partner", 110 + 60,
     [](TreeBuilder& tree, const std::string& date) { BornOn(tree, date, "I1", "I2", {}); }},
    {"ChildNotByBirth", 110 + 60,
     [](TreeBuilder& tree, const std::string& date) {
       BornOn(tree, date, "I1", "", {R"({"ref": "I2", "frel": "Adopted"})"_json});
     }},
    {"SiblingWithoutAMother", 110 + 60,
     [](TreeBuilder& tree, const std::string& date) { BornOn(tree, date, "", "", {"I1", "I2"}); }},
    {"SiblingThroughTheMother", 110 - 12 + 55,
     [](TreeBuilder& tree, const std::string& date) {
       tree.Woman("I3", "");
       BornOn(tree, date, "", "I3", {"I1", "I2"});
     }},
    {"Grandchild", 110 - 12 - 12,
     [](TreeBuilder& tree, const std::string& date) {
       tree.Man("I3", "");
       BornOn(tree, date, "I3", "", {"I2"});
       tree.Family("F2", "I1", "", {"I3"});
     }},
};

class AgeLimitTest : public testing::TestWithParam<AgeLimit> {};

TEST_P(AgeLimitTest, DividesTheLivingFromTheDead) {
  for (const double margin : {-0.1, 0.1}) {
    TreeBuilder tree;
    GetParam().tree(tree, YearsAgo(GetParam().years + margin));
    EXPECT_EQ(CountsAsLiving(tree), margin < 0) << margin;
  }
}

INSTANTIATE_TEST_SUITE_P(Privacy, AgeLimitTest, testing::ValuesIn(kAgeLimits), RowName());

struct LifeCase {
  const char* name;
  TreeRecipe tree;
  Verdict verdict;
  PrivacyPolicy policy = kHideLiving;
};

void PrivateDeath(TreeBuilder& tree) {
  AddSubject(tree).Born("1980").Event("Death", "2010", "", {{"private", true}});
}

constexpr LifeCase kLifeCases[] = {
    {"NothingKnown", [](TreeBuilder& tree) { AddSubject(tree); }, kLiving},
    {"WitnessOfADeath",
     [](TreeBuilder& tree) {
       AddRelative(tree).Died("2010");
       AddSubject(tree).Append("event_ref_list", R"({"ref": "I2-Death", "role": "Witness"})"_json);
     },
     kLiving},
    {"EmptyDeathOfSomebodyLongDead",
     [](TreeBuilder& tree) { AddSubject(tree).Born("1800").Died(""); }, kDead},
    {"OwnBirthOutweighsARelatives",
     [](TreeBuilder& tree) {
       BornOn(tree, "1700", "I1", "", {"I2"});
       AddSubject(tree).Born("1990");
     },
     kLiving},
    {"SecondBirthIsRecent", [](TreeBuilder& tree) { AddSubject(tree).Born("1800").Born("1990"); },
     kLiving},
    {"RecentEventIsTooLateForTheLife",
     [](TreeBuilder& tree) { AddSubject(tree).Born("1800").Event("Residence", "1990"); }, kLiving},
    {"RecentEventFitsTheLife",
     [](TreeBuilder& tree) {
       AddSubject(tree).Born(YearsAgo(120)).Event("Residence", YearsAgo(40));
     },
     kDead},
    {"RecordedDeathOutweighsAContradiction",
     [](TreeBuilder& tree) { AddSubject(tree).Died("1800").Event("Residence", "1990"); }, kDead},
    {"LoopDoesNotAgeItsMembers",
     [](TreeBuilder& tree) {
       BornOn(tree, YearsAgo(105), "I1", "", {"I2"});
       tree.Family("F2", "I2", "", {"I1"});
     },
     kLiving},
    {"PrivateDeathCountsWherePrivateRecordsShow", PrivateDeath, kDead},
    {"PrivateDeathDoesNotShowByMakingSomebodyVisible", PrivateDeath, kLiving, kHideBoth},
    {"PrivateSignOfLifeStillHides",
     [](TreeBuilder& tree) {
       AddSubject(tree).Born("1800").Event("Residence", "1990", "", {{"private", true}});
     },
     kLiving, kHideBoth},
    {"PrivateRelativeDatesNobody",
     [](TreeBuilder& tree) {
       BornOn(tree, "1700", "I1", "", {"I2"});
       tree.Edit(model::RecordType::kPerson, "I2").Set({{"private", true}});
     },
     kLiving, kHideBoth},
};

class LifeCaseTest : public testing::TestWithParam<LifeCase> {};

TEST_P(LifeCaseTest, Decides) {
  EXPECT_EQ(CountsAsLiving(Build(GetParam().tree), GetParam().policy),
            GetParam().verdict == kLiving);
}

INSTANTIATE_TEST_SUITE_P(Privacy, LifeCaseTest, testing::ValuesIn(kLifeCases), RowName());

}  // namespace
}  // namespace gramps_mcp::tree_service::research
