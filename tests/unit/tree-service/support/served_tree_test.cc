#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service {
namespace {

TEST(ServedTreeTest, LiteralsBecomeRecordsAsGrampsGivesThem) {
  TreeBuilder tree;
  tree.Place("P1", "Ostwick");
  tree.Man("I1", "Abel /Wren/ Jr").Born("1 January 2000", "P1");
  tree.Family("F1", "I1", "", {R"({"ref": "I2", "frel": "Adopted"})"_json});
  ServedTree served(tree);
  const auto person = Must(served.view()->Find("I1"))->as<model::Person>();
  EXPECT_EQ(person.primary_name().surnames()[0].surname(), "Wren");
  EXPECT_EQ(person.families()[0], "hF1");
  EXPECT_EQ(person.events()[person.birth_index()].role(), "Primary");
  EXPECT_EQ(Must(served.view()->Find("I1-Birth"))->as<model::Event>().date().sortval(), 2451545);
  const Json& stored = tree.records().at({model::RecordType::kFamily, "hF1"});
  EXPECT_EQ(model::As<model::Family>(stored).children()[0].ref(), "hI2");
  EXPECT_THAT(served.reader().trees().All()[0]->BuiltInTypes(Deadline::Never()), IsOk());
}

}  // namespace
}  // namespace gramps_mcp::tree_service
