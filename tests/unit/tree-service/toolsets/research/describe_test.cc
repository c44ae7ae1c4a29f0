#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

void OneOfEachType(TreeBuilder& tree) {
  using enum model::RecordType;
  tree.Add(kTag, "ToDo");
  tree.Add(kRepository, "R1", R"({"name": "County archive"})"_json);
  tree.Add(kMedia, "O1", R"({"desc": "Scan", "path": "scan.png", "mime": "image/png"})"_json);
  tree.Note("N1", "Kept bees.");
  tree.Source("S1", "Parish register")
      .Set(
          R"({"author": "The vicar", "reporef_list": [{"ref": "R1", "call_number": "B 12"}]})"_json);
  tree.Citation("C1", "S1", "folio 7").Append("media_list", "O1");
  tree.Place("P1", "Fenshire");
  tree.Place("P2", "Ostwick", "P1");
  tree.Man("I1", "Abel /Wren/ Jr")
      .Event("Birth", "3 May 1820", "P2", R"({"citation_list": ["C1"]})"_json)
      .Died("1890")
      .Set(R"({"note_list": ["N1"], "media_list": ["O1"], "tag_list": ["ToDo"],
               "alternate_names": [{"first_name": "Abe", "type": "Also Known As"}],
               "attribute_list": [{"type": "Caste", "value": "Yeoman"}],
               "person_ref_list": [{"ref": "I4", "rel": "Godfather"}]})"_json);
  tree.Woman("I2", "Ada /Quill/");
  tree.Woman("I3", "Ida /Wren/");
  tree.Man("I4", "Ivo /Tarn/")
      .Append("event_ref_list", R"({"ref": "I1-Birth", "role": "Witness"})"_json);
  tree.Family("F1", "I1", "I2", {"I3"})
      .Event("Marriage", "1845", "P2")
      .Set(R"({"type": "Married"})"_json);
}

void Patchwork(TreeBuilder& tree) {
  for (const char* id : {"father", "kit", "full", "half", "adopted"}) tree.Man(id, "Tom /Finch/");
  tree.Woman("mother", "Ada /Wren/");
  tree.Family("F1", "father", "mother",
              {"kit", "full", R"({"ref": "adopted", "frel": "Adopted"})"_json});
  tree.Family("F2", "", "mother", {"half"});
}

void VagueLives(TreeBuilder& tree) {
  tree.Man("qualified", "A /B/").Born("about 1695").Died("after 1700");
  tree.Man("church", "A /B/").Event("Baptism", "1701").Event("Burial", "1760");
  tree.Man("range", "A /B/").Born("between 1842 and 1845");
  tree.Man("died", "").Died("estimated 1800");
  tree.Man("bookmarked", "A /B/");
  tree.Man("a b", "A /B/");
}

void OddRecords(TreeBuilder& tree) {
  tree.Man("I1", "Dirk /Loose/").Set(R"({"note_list": ["gone"], "event_ref_list": ["gone"],
                                        "parent_family_list": ["F1"]})"_json);
  tree.Family("F1", "", "");
  tree.Place("upper", "Upperton", "lower");
  tree.Place("lower", "Netherby", "upper");
  tree.Woman("I2", "Daisy /Round/").Born("1800", "lower");
  tree.Place("old", "Oldshire");
  tree.Place("new", "Newshire");
  tree.Place("moved", "Marden").Set(R"({"placeref_list": [{"ref": "new", "date": "after 1850"},
                                                         {"ref": "old", "date": "before 1850"}]})"_json);
  tree.Man("I3", "Mark /Marden/").Born("1800", "moved").Died("1870", "moved");
  tree.Note("N1", "One.").Set(R"({"gramps_id": "twice"})"_json);
  tree.Source("S1", "Other").Set(R"({"gramps_id": "twice"})"_json);
}

constexpr Example kDescriptions[] = {
    {"Person", OneOfEachType, R"({"id": "I1"})",
     R"j({"id": "I1", "type": "person", "name": "Abel Wren Jr", "life": "1820–1890", "sex": "male",
          "link": "https://family.example.org/person/I1", "names": ["Abel Wren Jr*", "Abe*Also Known As*"],
          "notes": ["Kept bees. (N1)"], "media": ["Scan (O1)"], "sources": null, "total": null,
          "details": {"attributes": ["Caste: Yeoman"], "tags": ["ToDo"]}})j"},
    {"EventsWithPlacesAndSources", OneOfEachType, R"({"id": "I1"})",
     R"j({"events": [{"id": "I1-Birth", "type": "Birth", "date": "3 May 1820", "role": "Primary",
                      "place": "Ostwick, Fenshire", "sources": ["Parish register, folio 7 (C1)"]},
                     {"type": "Death", "date": "1890", "place": null, "sources": null}]})j"},
    {"PartnersAndChildren", OneOfEachType, R"({"id": "I1"})",
     R"({"partners": [{"id": "I2", "family": "F1", "relationship": "Married",
                       "events": [{"type": "Marriage", "place": "Ostwick, Fenshire"}]}],
         "children": [{"id": "I3", "family": "F1", "link": null}], "parents": null})"},
    {"Association", OneOfEachType, R"({"id": "I1"})",
     R"({"associations": [{"id": "I4", "as": "Godfather"}]})"},
    {"AssociationFromTheOtherEnd", OneOfEachType, R"({"id": "I4"})",
     R"({"associations": [{"id": "I1", "as": "has this person as Godfather"}], "life": "",
         "events": [{"id": "I1-Birth", "role": "Witness"}]})"},
    {"ParentsAndSiblings", Patchwork, R"({"id": "kit"})",
     R"({"parents": [{"id": "father", "as": "father", "family": "F1"}, {"id": "mother", "as": "mother"}],
         "siblings": [{"id": "full", "half": null}, {"id": "adopted", "link": "adoption"},
                      {"id": "half", "half": true}]})"},
    {"AdoptiveParent", Patchwork, R"({"id": "adopted"})",
     R"({"parents": [{"id": "father", "link": "adoption"}, {"id": "mother", "link": null}]})"},
    {"UnknownPartner", Patchwork, R"({"id": "mother"})",
     R"j({"partners": ["father", {"id": null, "name": "(unknown)", "family": "F2"}],
          "children": ["kit", "full", {"id": "adopted", "link": null}, "half"]})j"},
    {"QualifiersOfDates", VagueLives, R"({"id": "qualified"})",
     R"({"life": "about 1695–after 1700", "events": [{"date": "about 1695"}, {"date": "after 1700"}]})"},
    {"BaptismAndBurialStandIn", VagueLives, R"({"id": "church"})",
     R"({"life": "baptised 1701–buried 1760"})"},
    {"RangeOfYears", VagueLives, R"({"id": "range"})", R"({"life": "born between 1842 and 1845"})"},
    {"OnlyADeath", VagueLives, R"({"id": "died"})",
     R"j({"name": "(no name)", "life": "died estimated 1800"})j"},
    {"WhatAnotherToolsetAdds", VagueLives, R"({"id": "bookmarked"})",
     R"({"research": "Bookmarked"})"},
    {"IdIsEncodedInTheLink", VagueLives, R"({"id": "a b"})", R"({"link": "*/person/a%20b"})"},

    {"Family", OneOfEachType, R"({"id": "F1"})",
     R"({"type": "family", "title": "Family of Abel Wren Jr and Ada Quill", "link": "*.org/family/F1",
         "parents": ["I1", "I2"], "children": ["I3"], "events": [{"place": "Ostwick, Fenshire"}],
         "details": {"relationship": "Married"}, "referred_by": [], "total": 0, "text": null})"},
    {"Event", OneOfEachType, R"({"id": "I1-Birth"})",
     R"({"type": "event", "title": "Birth, 3 May 1820", "link": "*.org/event/I1-Birth", "total": 2,
         "referred_by": [{"id": "I1", "role": "Primary"}, {"id": "I4", "role": "Witness"}]})"},
    {"Place", OneOfEachType, R"({"id": "P2"})",
     R"j({"type": "place", "title": "Ostwick, Fenshire", "link": "*.org/place/P2", "total": 2,
          "referred_by": [{"id": "F1-Marriage", "type": "event", "of": ["Family of * (F1)"]}, "I1-Birth"]})j"},
    {"Source", OneOfEachType, R"({"id": "S1"})",
     R"({"type": "source", "title": "Parish register", "link": "*.org/source/S1", "referred_by": ["C1"],
         "details": {"author": "The vicar"},
         "documents": [{"id": "O1", "media_type": "image/png", "citation": "C1", "page": "folio 7"}]})"},
    {"Citation", OneOfEachType, R"({"id": "C1"})",
     R"({"type": "citation", "title": "Parish register, folio 7", "link": "*.org/citation/C1",
         "referred_by": ["I1-Birth"]})"},
    {"Repository", OneOfEachType, R"({"id": "R1"})",
     R"({"type": "repository", "title": "County archive", "link": "*.org/repository/R1",
         "referred_by": [{"id": "S1", "call_number": "B 12"}]})"},
    {"Media", OneOfEachType, R"({"id": "O1"})",
     R"({"type": "media", "title": "Scan", "link": "*.org/media/O1", "details": {"file": "scan.png"},
         "referred_by": ["I1", "C1"]})"},
    {"Note", OneOfEachType, R"({"id": "N1"})",
     R"({"type": "note", "text": "Kept bees.", "link": "*.org/note/N1", "referred_by": ["I1"]})"},
    {"Tag", OneOfEachType, R"({"id": "ToDo"})",
     R"({"type": "tag", "title": "ToDo", "link": "*.org/settings", "referred_by": ["I1"]})"},

    {"DanglingAndOneSidedLinksAreLeftOut", OddRecords, R"({"id": "I1"})",
     R"({"name": "Dirk Loose", "notes": null, "events": null, "parents": null})"},
    {"PlacesInALoop", OddRecords, R"({"id": "I2"})",
     R"({"events": [{"place": "Netherby, Upperton"}]})"},
    {"PlaceAsItLayAtTheTime", OddRecords, R"({"id": "I3"})",
     R"({"events": [{"place": "Marden, Oldshire"}, {"place": "Marden, Newshire"}]})"},
    {"IdInLowerCaseWithSpaces", OneOfEachType, R"({"id": " i2 "})", R"({"id": "I2"})"},
    {"IdOfTwoRecords", OddRecords, R"({"id": "twice"})",
     R"j({"error": "2 records share the id \"twice\"*hS1 (source), hN1 (note)."})j"},
    {"NoId", OneOfEachType, "{}", R"({"error": "*`id`*"})"},
    {"UnknownId", OneOfEachType, R"({"id": "I99999"})",
     R"({"error": "*no record*I99999*find_people*"})"},
};

class DescribeTest : public ExampleTest {};
TEST_P(DescribeTest, Answers) { ExpectAnswerOf("describe"); }
INSTANTIATE_TEST_SUITE_P(Research, DescribeTest, testing::ValuesIn(kDescriptions), RowName());

TEST(DescribeByHandleTest, GivesTheSameAsById) {
  ResearchTree& tree = ResearchTree::Of(OneOfEachType);
  EXPECT_EQ(tree.Ask("describe", {{"id", "hI1"}}), tree.Ask("describe", {{"id", "I1"}}));
}

TEST(DescribeLongListsTest, ReferrersArePagedAndOwnListsAreCut) {
  TreeBuilder builder;
  builder.Source("S1", "Census");
  TreeBuilder::Entry person = builder.Man("I1", "Abel /Wren/");
  for (int page = 100; page < 301; ++page) {
    builder.Citation(absl::StrCat("C", page), "S1");
    person.Append("citation_list", absl::StrCat("C", page));
  }
  ResearchTree tree(builder);

  EXPECT_NE(tree.Ask("describe", {{"id", "S1"}})["next"], nullptr);
  const Json referrers = tree.AllPages("describe", {{"id", "S1"}}, "referred_by");
  ASSERT_EQ(referrers.size(), 201);
  for (int at = 0; at < 201; ++at) EXPECT_EQ(referrers[at]["id"], absl::StrCat("C", 100 + at));
  Json abel = tree.Ask("describe", {{"id", "I1"}});
  EXPECT_EQ(abel["sources"].size(), 200);
  EXPECT_EQ(abel["sources_total"], 201);
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
