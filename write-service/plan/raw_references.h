#pragma once

#include <functional>
#include <string>
#include <vector>

#include "write-service/plan/operations.h"

namespace gramps_mcp::write_service {

// A reference as the model wrote it, not yet resolved.
struct RawReference {
  model::RecordType target;
  std::string text;
  std::string_view field;  // The innermost field other than `ref`, such as "event_ref_list".
};

// Every reference in an operation.
std::vector<RawReference> RawReferencesIn(Operation operation);

// Replaces each reference with what `rewrite` returns. An empty text drops the reference, with the
// field or list entry that holds it.
void RewriteRawReferences(Operation& operation,
                          const std::function<std::string(const RawReference&)>& rewrite);

}  // namespace gramps_mcp::write_service
