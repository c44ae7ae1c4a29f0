#pragma once

#include "common/base/status.h"
#include "tree-service/graph/nodes.h"

namespace gramps_mcp::tree_service::research {

// Some days of the year, which may run over New Year.
class Anniversaries {
 public:
  // Reads "12-27" or "12-27/01-02".
  static absl::StatusOr<Anniversaries> FromText(std::string_view text);

  // How many days after the first of them an event falls, if it falls surely on one of them.
  std::optional<int> DayOf(const Event& event) const;

 private:
  Anniversaries(DayOfYear first, DayOfYear last) : first_(first), last_(last) {}

  DayOfYear first_;
  DayOfYear last_;
};

}  // namespace gramps_mcp::tree_service::research
