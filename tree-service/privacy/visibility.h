// Decides what is hidden from whom, and makes the tree that is left.
#pragma once

#include "absl/container/flat_hash_map.h"
#include "common/model/redaction.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

struct PrivacyPolicy {
  bool any() const { return private_records || living; }

  bool private_records = false;
  bool living = false;
};

// How much is seen of each record. One that is not listed is shown.
class Visibilities {
 public:
  model::Visibility Of(model::RecordType type, std::string_view handle) const;
  model::Visibility Of(const Record& record) const { return Of(record.type(), record.handle()); }

  // Returns whether that hides more of it than before.
  bool Lower(model::RecordType type, std::string_view handle, model::Visibility visibility);

  // These sights must outlive the veil.
  model::Redaction AsRedaction(bool hides_private_parts) const;

 private:
  std::array<absl::flat_hash_map<std::string, model::Visibility>, model::kRecordTypes.size()>
      by_type_;
};

Visibilities DecideVisibilities(const Genealogy& whole, PrivacyPolicy hiding);

// The records that remain. Those that are untouched are shared with `whole`.
std::vector<SharedRecord> VisibleRecords(const Snapshot& whole, const Visibilities& visibilities,
                                         PrivacyPolicy hiding);

}  // namespace gramps_mcp::tree_service
