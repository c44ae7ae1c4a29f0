#include "write-service/plan/operations.h"

#include "absl/log/check.h"
#include "common/catalog/arguments.h"
#include "write-service/plan/order.h"

namespace gramps_mcp::write_service {

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const catalog::Tool kTool = catalog::WithArguments<ChangeSetArguments>(
      {}, [](const catalog::ToolCall& /*call*/, const ChangeSetArguments& /*arguments*/) {
        return catalog::ToolResult();
      });
  const absl::StatusOr<Json> arguments = ReadArguments(kTool, ParseOrNull({data, size}));
  if (!arguments.ok()) return 0;
  const absl::StatusOr<ChangeSet> set = ParseChangeSet({catalog::Arguments(*arguments)});
  if (set.ok()) CHECK_EQ(WritingOrder(*set).size(), set->operations.size());
  return 0;
}

}  // namespace gramps_mcp::write_service
