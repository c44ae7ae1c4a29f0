// Takes out of a single record what a caller must not see. tree-service decides who and what is
// hidden; write-service redacts its previews in the same way.
#pragma once

#include <functional>
#include <string>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::model {

inline constexpr std::string_view kLivingName = "Living";

enum class Visibility {
  kShown,
  kStub,    // A living person, or a family in which one is a parent: only the links remain.
  kHidden,  // As if it did not exist.
};

struct Redaction {
  std::function<Visibility(const RecordKey&)> visibility_of;
  bool hides_private_parts = false;
};

// `record`, in either of Gramps' forms, without what is hidden. Null if that is all of it.
Json Redact(RecordType type, Json record, const Redaction& redaction);

}  // namespace gramps_mcp::model
