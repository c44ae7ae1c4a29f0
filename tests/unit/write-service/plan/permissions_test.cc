#include "write-service/plan/permissions.h"

#include "tests/unit/write-service/support/memory_tree.h"

namespace gramps_mcp::write_service {
namespace {

// Each row expects the rights, out of create, extend and write, that suffice for the set.
constexpr SetCase kCallerRights[] = {
    {"CreatePerson", "create people {}", "create extend write "},
    {"CreateFamily", "create families {}", "extend write "},
    {"AddToAList", R"(update people I1 add {"tag_list":["ToDo"]})", "extend write "},
    {"RemoveFromAList", R"(update people I1 remove {"tag_list":["ToDo"]})", "write "},
    {"ChangeAField", R"(update people I1 {"gender":0})", "write "},
    {"DeleteAfterCreate", "create people {} + delete notes N1", "write "},
    {"Merge", "merge people I1 I6", "write "},
    {"Undo", "undo x", "write "},
};

using CallerRightsTest = SetTable;
TEST_P(CallerRightsTest, SufficeFromTheLeastThatCoversEveryOperation) {
  const Json arguments = SetOf(GetParam().script);
  const ChangeSet set = Must(ParseChangeSet({catalog::Arguments(arguments)}));
  v1::Rights rights;
  std::string sufficient;
  rights.set_create(true);
  if (CheckCallerMay(rights, set).ok()) sufficient += "create ";
  rights.set_extend(true);
  if (CheckCallerMay(rights, set).ok()) sufficient += "extend ";
  rights.set_write(true);
  if (CheckCallerMay(rights, set).ok()) sufficient += "write ";
  EXPECT_EQ(sufficient, GetParam().expected);
}
INSTANTIATE_SET_TABLE(CallerRightsTest, kCallerRights);

// Each row expects the permissions, gained one after the other, at which the account may write.
constexpr SetCase kAccountPermissions[] = {
    {"OnlyAdds", "create notes {} + create people {}", "AddObject EditObject DeleteObject "},
    {"AddsAFamily", "create families {}", "DeleteObject "},
    {"NeedsARollback", R"(update notes N1 {"private":true})", "DeleteObject "},
    {"WritesNothing", R"(update people I1 {"gender":1})",
     "ViewPrivate AddObject EditObject DeleteObject "},
};

using AccountPermissionsTest = SetTable;
TEST_P(AccountPermissionsTest, MustCoverTheWritesAndTheirRollback) {
  const v1::Plan plan = Must(MemoryTree(WrenFamily()).Plan(GetParam().script));
  gramps::Account account;
  std::string sufficient;
  for (const char* permission : {"ViewPrivate", "AddObject", "EditObject", "DeleteObject"}) {
    account.permissions.insert(permission);
    if (CheckAccountMay(account, plan).ok()) absl::StrAppend(&sufficient, permission, " ");
  }
  EXPECT_EQ(sufficient, GetParam().expected);
}
INSTANTIATE_SET_TABLE(AccountPermissionsTest, kAccountPermissions);

}  // namespace
}  // namespace gramps_mcp::write_service
