// The arguments that read_document and view_media have in common.
#pragma once

#include "common/catalog/schema.h"

namespace gramps_mcp::tree_service::library {

inline Json MediaSchema() {
  return schema::ShortString("A media record's id or handle, or an upload's id.");
}

inline Json PageSchema(std::string_view description) {
  Json page = schema::Of("integer", description);
  page["minimum"] = 1;
  return page;
}

// The schema has no maximum, so a page number is limited here to keep sums within an `int`.
inline int PageNumber(std::optional<int64_t> given, int otherwise) {
  constexpr int64_t kBeyondAnyFile = 1'000'000'000;
  return static_cast<int>(std::clamp<int64_t>(given.value_or(otherwise), 1, kBeyondAnyFile));
}

}  // namespace gramps_mcp::tree_service::library
