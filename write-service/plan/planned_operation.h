#pragma once

#include <map>
#include <string>
#include <vector>

#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {

// What planning found out about one operation.
struct PlannedOperation {
  model::RecordKey target;
  model::RecordKey duplicate;
  Change own;       // What the operation itself says about its target.
  Changes effects;  // Everything that changes because of it.
  // Each duplicate, and what it is merged into.
  std::map<model::RecordKey, model::RecordKey> merges;
  std::optional<v1::Upload> file;  // Of new media.
  std::vector<std::string> warnings;
  std::vector<std::string> dropped_strays;  // The stray fields that an update removes.
};

}  // namespace gramps_mcp::write_service
