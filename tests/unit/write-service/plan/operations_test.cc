#include "write-service/plan/operations.h"

#include "tests/support/test_support.h"

namespace gramps_mcp::write_service {
namespace {

TEST(OperationsTest, ReadsEachOperationOfASet) {
  const ChangeSet set = Must(ParseChangeSet(
      R"({"operations": [{"op": "delete", "type": "people", "handle": "I1"}]})"_json));
  EXPECT_EQ(set.operations.size(), 1);
}

}  // namespace
}  // namespace gramps_mcp::write_service
