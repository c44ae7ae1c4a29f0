// Decides what is hidden from whom.
#pragma once

#include <span>

#include "common/model/redaction.h"
#include "tree-service/privacy/living.h"
#include "tree-service/privacy/personal_records.h"

namespace gramps_mcp::tree_service {

// What is hidden from a caller.
struct PrivacyPolicy {
  bool any() const { return private_records || living; }

  bool private_records = false;
  bool living = false;
};

// A genealogy with who may be alive in it.
struct Population {
  Genealogy tree;
  Living living;
};

// How much one policy shows of each record. Copies share their storage.
class Visibilities {
 public:
  explicit Visibilities(PrivacyPolicy policy) : policy_(policy) {}

  PrivacyPolicy policy() const { return policy_; }

  // A record that does not exist counts as shown.
  model::Visibility Of(model::RecordType type, std::string_view handle) const;
  model::Visibility Of(const Record& record) const { return Of(record.type(), record.handle()); }

  // Follows `changes` to the `whole` tree. Whoever may be alive in any of `populations`, which have
  // followed the same changes, is a stub. Returns the records whose redacted form may now differ.
  absl::flat_hash_set<const Record*> Update(const Snapshot& whole, const Changes& changes,
                                            std::span<const Population* const> populations);

  // What is shown of `record`: itself, a redacted copy, or null.
  SharedRecord Redacted(const Snapshot& whole, const SharedRecord& record) const;

 private:
  // Both return the records whose state they have changed.
  std::vector<const Record*> UpdateStubs(const Snapshot& whole, const Changes& changes,
                                         std::span<const Population* const> populations);
  std::vector<const Record*> UpdatePrivate(const Snapshot& whole, const Changes& changes);

  PrivacyPolicy policy_;
  RecordSet private_;
  RecordSet stubs_;
  PersonalRecords personal_;
};

}  // namespace gramps_mcp::tree_service
