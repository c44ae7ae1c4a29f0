#include "absl/log/check.h"
#include "common/model/date_parser.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using gramps_mcp::model::Date;
  const std::string_view text(data, size);
  gramps_mcp::model::DateInWords(gramps_mcp::ParseOrNull(text));
  if (const auto stored = Date::FromJson(gramps_mcp::ParseOrNull(text)); stored.ok())
    stored->Check().IgnoreError();
  const absl::StatusOr<Date> date = gramps_mcp::model::ParseDate(text);
  if (!date.ok()) return 0;
  // Whatever is accepted as text must be accepted as an object, and mean the same.
  const absl::StatusOr<Date> again = Date::FromJson(date->ToJson());
  CHECK_OK(again.status());
  CHECK_OK(again->Check());
  CHECK_EQ(again->ToString(), date->ToString());
  return 0;
}
