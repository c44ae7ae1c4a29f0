#include "tests/unit/tree-service/toolsets/research/research_tree.h"
#include "tree-service/toolsets/dna/tools.h"

namespace gramps_mcp::tree_service::dna {
namespace {

using research::Fits;

// A0 and B0 are the ancestors. L1 to L5 descend from their son, and R1 to R5 from their daughter,
// by turns through men and women. So Ln and Rn are cousins of degree n - 1. M1 is a third child.
TreeBuilder TwoLines() {
  TreeBuilder tree;
  tree.Man("A0", "Abel /Wren/").Born("1870");
  tree.Woman("B0", "Beth /Wren/").Born("1872");
  tree.Man("M1", "Mark /Wren/").Born("1904");
  for (const std::string line : {"L", "R"}) {
    for (int at = 5; at >= 1; --at) {
      const std::string id = absl::StrCat(line, at), partner = "P" + id;
      const bool is_man = (at % 2 == 1) == (line == "L");
      tree.Person(id, id + " /Wren/", is_man ? 1 : 0).Born(absl::StrCat(1870 + 28 * at));
      tree.Person(partner, partner + " /Lark/", is_man ? 0 : 1);
      if (at < 5)
        tree.Family("F" + id, is_man ? id : partner, is_man ? partner : id,
                    {absl::StrCat(line, at + 1)});
    }
  }
  tree.Family("F0", "A0", "B0", {"L1", "R1", "M1"});
  return tree;
}

class DnaTest : public testing::Test {
 protected:
  DnaTest() { RegisterDnaTools(served_.reader(), served_.catalog()); }

  Json Shared(const std::string& one, const std::string& other) {
    served_.Update(tree_);
    return served_.Ask("trace_kinship",
                       {{"person1", one}, {"person2", other}, {"dna", true}})["dna"];
  }
  double MeanOf(const std::string& one, const std::string& other) {
    return Shared(one, other)["mean_cm"].get<double>();
  }

  Json Place(std::string_view arguments) {
    served_.Update(tree_);
    return served_.Call("place_dna_match", Json::parse(arguments));
  }

  void Record(const std::string& one, const std::string& other, const std::string& table) {
    tree_.Note("N" + one + other, table);
    tree_.Edit(model::RecordType::kPerson, one)
        .Append("person_ref_list",
                {{"ref", other}, {"rel", "DNA"}, {"note_list", {"N" + one + other}}});
    served_.Update(tree_);
  }

  TreeBuilder tree_ = TwoLines();
  research::ResearchTree served_{tree_};
};

// The means of the Shared cM Project 4.0, by Blaine T. Bettinger and its contributors (CC BY 4.0).
TEST_F(DnaTest, MeansAreWithinATenthOfTheObserved) {
  for (const auto& [one, other, observed] :
       std::vector<std::tuple<std::string, std::string, double>>{{"A0", "L1", 3485},
                                                                 {"L1", "R1", 2613},
                                                                 {"A0", "L2", 1754},
                                                                 {"L1", "R2", 1741},
                                                                 {"L2", "R2", 866},
                                                                 {"L2", "R3", 433},
                                                                 {"L3", "R3", 229}})
    EXPECT_NEAR(MeanOf(one, other), observed, observed / 10) << one << " " << other;
}

TEST_F(DnaTest, AnswerRepeatsInEitherDirectionAndDistantCousinsMayNotMatch) {
  const Json fourth_cousins = Shared("L5", "R5");
  EXPECT_EQ(Shared("R5", "L5"), fourth_cousins);
  EXPECT_EQ(fourth_cousins["low_cm"], 0);
  EXPECT_NEAR(fourth_cousins["chance"].get<double>(), 0.55, 0.2);
  EXPECT_EQ(Shared("A0", "B0"), R"({"mean_cm": 0, "low_cm": 0, "high_cm": 0, "chance": 0})"_json);
}

TEST_F(DnaTest, EveryLineCounts) {
  tree_.Family("FP", "", "", {"PL1", "PR1"});
  EXPECT_NEAR(MeanOf("PL1", "PR1"), 2613, 100);
  EXPECT_NEAR(MeanOf("L2", "R2"), 3485 * 7.0 / 16, 100);  // Double first cousins.
}

TEST_F(DnaTest, AdoptionPassesNothingOn) {
  tree_.Family("F0", "A0", "B0", {"L1", {{"ref", "R1"}, {"frel", "Adopted"}}});
  EXPECT_EQ(MeanOf("A0", "R1"), 0);
  EXPECT_NEAR(MeanOf("L1", "R1"), 1742, 100);
}

TEST_F(DnaTest, MatchIsPlacedByItsTotalsAndItsYear) {
  const Json placed = Place(
      R"({"born": 1960, "matches": [{"person": "L3", "cm": 2600}, {"person": "R3", "cm": 230}]})");
  EXPECT_TRUE(Fits(placed["hypotheses"][0], R"j({"dates_allow": true,
      "places": ["an unrecorded child of PL2 Lark (PL2) and L2 Wren (L2)"],
      "relationships": [{"person": "L3", "could_be": ["sibling"]}, {"could_be": ["second cousin"]}]})j"));
  EXPECT_GT(placed["hypotheses"][0]["probability"], 0.9);
}

TEST_F(DnaTest, HalfSiblingAndSomebodyInTheTreeAreFound) {
  EXPECT_THAT(
      Dump(Place(
          R"({"born": 1950, "matches": [{"person": "L3", "cm": 1750}, {"person": "L2", "cm": 3480}]})")
               ["hypotheses"][0]),
      AllOf(HasSubstr("L2 Wren (L2) and another partner"), HasSubstr("half-sibling")));
  EXPECT_EQ(Place(R"({"born": 1926, "matches": [{"person": "R3", "cm": 3480}]})")["hypotheses"][0]
                                                                                 ["places"][0],
            "R2 Wren (R2)");
}

TEST_F(DnaTest, PlacesThatTotalsCannotTellApartAreOneAndAFurtherTesterIsNamed) {
  const Json placed = Place(R"({"born": 1956, "matches": [{"person": "L3", "cm": 212}]})");
  EXPECT_GT(placed["hypotheses"][0]["place_count"], 2);
  EXPECT_THAT(json::Text(placed["next_test"]["id"]), testing::StartsWith("R"));
  double sum = placed["elsewhere"].get<double>();
  for (const Json& hypothesis : placed["hypotheses"])
    sum += hypothesis["probability"].get<double>();
  EXPECT_NEAR(sum, 1, 0.02);
}

TEST_F(DnaTest, TotalsThatNoPlaceExplainsAreSaidToBeSo) {
  EXPECT_TRUE(Fits(
      Place(
          R"({"matches": [{"person": "L3", "cm": 3400}, {"person": "R5", "cm": 3400}, {"person": "A0", "cm": 3400}]})"),
      R"({"note": "No place fits well*"})"));
}

TEST_F(DnaTest, UnrelatedTestersWhoShareNothingDoNotMakeAMisfitFit) {
  const auto elsewhere = [&](const char* more) {
    return Place(absl::StrCat(R"({"born": 1700, "matches": [{"person": "L3", "cm": 900})", more,
                              "]}"))["elsewhere"]
        .get<double>();
  };
  EXPECT_NEAR(elsewhere(R"(, {"person": "PR3", "cm": 0}, {"person": "PR4", "cm": 0})"),
              elsewhere(""), 0.05);
}

TEST_F(DnaTest, RelationshipsCoverThePlacesThatAreNotShown) {
  const Json first =
      Place(R"({"places": 1, "matches": [{"person": "L3", "cm": 1750}]})")["hypotheses"][0];
  EXPECT_EQ(first["places"].size(), 1);
  EXPECT_THAT(Dump(first["relationships"]), HasSubstr("half-sibling"));
}

TEST_F(DnaTest, UnknownFatherAndHisOtherChildrenArePlaces) {
  tree_.Family("FL2", "", "L2", {"L3"});
  const auto first_place = [&](const char* question) {
    return Place(question)["hypotheses"][0]["places"][0];
  };
  EXPECT_EQ(
      first_place(
          R"({"born": 1925, "matches": [{"person": "L3", "cm": 3480}, {"person": "R3", "cm": 0}]})"),
      "the unknown father of L3 Wren (L3)");
  EXPECT_EQ(
      first_place(
          R"({"born": 1956, "matches": [{"person": "L3", "cm": 1750}, {"person": "R3", "cm": 0}]})"),
      "an unrecorded child of the unknown father of L3 Wren (L3) and another partner");
  EXPECT_EQ(first_place(R"({"matches": [{"person": "PR3", "cm": 2600}]})"),
            "an unrecorded child of the parents of PR3 Lark (PR3)");
}

TEST_F(DnaTest, ChildWhoDiedIsNoLikelyMatchAndHasNoChildren) {
  tree_.Man("M1", "Mark /Wren/").Born("1904").Died("1905");
  EXPECT_THAT(json::Text(Place(
                  R"({"born": 1904, "matches": [{"person": "L1", "cm": 2600}]})")["hypotheses"][0]
                                                                                 ["places"][0]),
              testing::StartsWith("an unrecorded child of Abel"));
  for (const Json& hypothesis :
       Json(Place(R"({"places": 99, "matches": [{"person": "L2", "cm": 860}]})")["hypotheses"])) {
    if (hypothesis["dates_allow"] != false)
      EXPECT_THAT(Dump(hypothesis), Not(HasSubstr("child of Mark")));
  }
}

TEST_F(DnaTest, SomebodyWhoIsTheirOwnAncestorDoesNoHarm) {
  tree_.Family("FX", "L3", "", {"A0"});
  EXPECT_FALSE(Place(R"({"matches": [{"person": "L4", "cm": 1700}]})")["hypotheses"].empty());
  EXPECT_NEAR(MeanOf("L3", "L4"), 3485, 10);
}

TEST_F(DnaTest, SegmentInTwoTablesCountsOnce) {
  Record("L3", "R3",
         "1\t5,000\t90,000\t100\nName,Chromosome,Start,End,Length\nR,1,5100,88000,96\nR,1,95000,"
         "99000,8\t");
  EXPECT_TRUE(Fits(served_.Ask("describe", {{"id", "L3"}}),
                   R"({"dna_matches": [{"cm": 108, "segments": 2}]})"));
}

TEST_F(DnaTest, PrivatePersonChangesNothing) {
  const char* question = R"({"born": 1930, "matches": [{"person": "L2", "cm": 860}]})";
  const Json without = Place(question);
  tree_.Man("X", "Xavier /Wren/").Born("1930").Set({{"private", true}});
  tree_.Family("F0", "A0", "B0", {"L1", "R1", "X", "M1"});
  EXPECT_NE(Place(question), without);
  served_.Hide(research::kHidePrivate);
  EXPECT_EQ(Place(question), without);
}

TEST_F(DnaTest, BareTotalListsRelationships) {
  EXPECT_EQ(Place(R"({"cm": 212})")["relationships"][0]["could_be"][0], "second cousin");
  EXPECT_TRUE(Fits(Place(R"({"matches": [{"cm": 3400}]})")["relationships"][0],
                   R"({"could_be": ["parent", "child", "identical twin"]})"));
}

TEST_F(DnaTest, BadAmountIsRefused) {
  for (const auto& [arguments, error] : std::vector<std::pair<const char*, const char*>>{
           {R"({"cm": -3})", "between 0 and 3750"},
           {R"({"matches": [{"person": "L3", "cm": 7000}]})", "between 0 and 3750"},
           {R"({"matches": [{"person": "L3", "cm": 0}]})", "above 0"},
           {R"({"matches": [{"person": "L3"}]})", "cm"},
           {R"({"matches": [{"person": "L3", "cm": 9}, {"person": "L3", "cm": 8}]})", "twice"},
           {"{}", "Give either"}})
    EXPECT_THAT(json::Text(json::At(Place(arguments), "error")), HasSubstr(error)) << arguments;
}

TEST_F(DnaTest, RecordedMatchesHaveTotalsWithoutTheXOnBothSides) {
  Record("L3", "R3",
         "Name;Chromosome;Start;End;Centimorgans\r\nR;1;5;90;100,5\r\nR;2;5;90;110\r\nR;X;5;90;40");
  Record("L4", "L3", "1,5,90,20.25,4000\n");
  EXPECT_TRUE(Fits(served_.Ask("describe", {{"id", "L3"}}), R"({"dna_matches": [
      {"id": "R3", "cm": 210.5, "segments": 2, "longest_cm": 110}, {"id": "L4", "segments": 1}]})"));
}

TEST_F(DnaTest, CheckReportsWhatThePedigreeCannotExplain) {
  Record("L3", "R3", "1,5,90,100\n2,5,90,110");
  Record("L2", "R2", "1,5,90,100");
  Record("R2", "L2", "1,5,90,100");
  Record("PL1", "PR1", "1,5,90,60");
  Record("PL2", "PR2", "1,5,90,12\n2,5,90,5\n3,5,90,5");
  EXPECT_TRUE(Fits(served_.Ask("check_tree", {{"checks", {"dna"}}}), R"({"findings": [
      {"kind": "unlikely", "ids": ["L2", "R2"]}, {"kind": "gap", "ids": ["PL1", "PR1"]}]})"));
}

}  // namespace

}  // namespace gramps_mcp::tree_service::dna
