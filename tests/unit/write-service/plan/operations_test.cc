// The rules that a set must follow whatever the tree holds.
#include "tests/unit/write-service/support/memory_service.h"
#include "write-service/plan/order.h"

namespace gramps_mcp::write_service {
namespace {

constexpr SetCase kMalformedSets[] = {
    {"NoOperation", R"(cite {"source":"S1"})", "at least 1 item"},
    {"NewMedia", "create media {}", "an id from upload_files"},
    {"WrongClass", R"(create notes {"_class":"Person"})", "`_class`"},
    {"ComputedField", R"(create notes {"backlinks":{}})", "`backlinks`"},
    {"HandleWithSlash", R"(create notes {"handle":"a/b"})", "slash"},
    {"HandleLikeAName", R"(create notes {"handle":"@a"})", "slash"},
    {"HandleTwice", R"(create notes {"handle":"n"} + create notes {"handle":"n"})", "same record"},
    {"EmptyUpdate", "update notes N1 {}", "at least one field"},
    {"ChangedHandle", R"(update notes N1 {"handle":"other"})", "`handle`"},
    {"UpdateAndDelete", R"(update notes N1 {"private":true} + delete notes N1)", "same record"},
    {"LongHandle", "delete notes 123456789012345678901234567890123456789012345678901", "1 to 50"},
    {"MissingHandle", "delete notes", R"("delete" needs `handle`)"},
    {"MisspeltMember", "update notes N1 chanegs {}", "Did you mean changes?"},
    {"MemberOfAnotherKind", R"(update notes N1 object {"a":1})", R"("update" takes no `object`)"},
    {"MergedTags", "merge tags a b", "cannot merge tags"},
    {"UndoInCompany", "undo x + delete notes N1", "alone"},
};

using MalformedSetTest = SetTable;
TEST_P(MalformedSetTest, IsAToolErrorThatCostsNoRequest) {
  static const MemoryService kService;
  EXPECT_THAT(kService.Apply(SetOf(GetParam().script)), Ends("tool error", GetParam().expected));
  EXPECT_EQ(kService.requests, 0);
}
INSTANTIATE_SET_TABLE(MalformedSetTest, kMalformedSets);

TEST(OperationsTest, SetHasAtMostTwoHundredOperations) {
  const MemoryService service;
  const Json set = Json::array_t(201, SetOf("delete notes N1")["operations"][0]);
  EXPECT_THAT(service.Apply(set), Ends("tool error", "at most 200"));
  EXPECT_EQ(service.requests, 0);
}

constexpr SetCase kWritingOrders[] = {
    {"AsGiven", "delete notes N1 + create notes {} + delete tags ToDo", "[0,1,2]"},
    {"CreateBeforeItsUser", R"(update events E1 {"place":"@1"} + create places {})", "[1,0]"},
    {"MergesLast", "merge people I1 I6 + delete notes N1", "[1,0]"},
    {"PersonBeforeTheirFamily",
     R"(create families {"father_handle":"@1"} + create people {"family_list":["@0"]})", "[1,0]"},
    {"CitedSourceFirst", R"(create events {} + create sources {} + cite {"source":"@1"})", "[1,0]"},
};

using WritingOrderTest = SetTable;
TEST_P(WritingOrderTest, FollowsReferences) {
  const Json arguments = SetOf(GetParam().script);
  EXPECT_EQ(Dump(WritingOrder(Must(ParseChangeSet({catalog::Arguments(arguments)})))),
            GetParam().expected);
}
INSTANTIATE_SET_TABLE(WritingOrderTest, kWritingOrders);

}  // namespace
}  // namespace gramps_mcp::write_service
