#pragma once

#include <string>
#include <vector>

#include "write-service/plan/operations.h"

namespace gramps_mcp {

// A reference as the model wrote it, not yet resolved.
struct Mention {
  RecordType target;
  std::string text;
  std::string_view field;  // The innermost field that is more than a `ref`: "event_ref_list".
};

// Every reference that an operation would write.
std::vector<Mention> MentionsIn(const Operation& operation);

}  // namespace gramps_mcp
