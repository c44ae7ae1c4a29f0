// What hiding does to a single record. tree-service decides who and what is hidden; write-service
// draws its previews through the same veil.
#pragma once

#include <functional>
#include <string>

#include "common/base/json.h"
#include "common/gramps/record_type.h"

namespace gramps_mcp {

inline constexpr std::string_view kLivingName = "Living";

enum class Sight {
  kShown,
  kStub,    // A living person, or a family in which one is a parent: only the links remain.
  kHidden,  // As if it did not exist.
};

struct Veil {
  std::function<Sight(const RecordKey&)> sight_of;
  bool hides_private_parts = false;
};

// `record`, in either of Gramps' forms, without what the veil hides. Null if that is all of it.
Json Veiled(RecordType type, Json record, const Veil& veil);

}  // namespace gramps_mcp
