#pragma once

#include <memory>
#include <optional>

#include "tree-service/privacy/visibility.h"

namespace gramps_mcp::tree_service {

using SharedView = std::shared_ptr<const View>;

// A tree as one kind of caller may see it. What is hidden is not in it at all, so nothing that is
// worked out from a view can give it away. It never changes.
class View {
 public:
  // Made once for each snapshot, which it keeps alive.
  static SharedView Of(const std::shared_ptr<const Snapshot>& whole, PrivacyPolicy hiding);

  const Snapshot& records() const { return genealogy_->records(); }
  const Genealogy& genealogy() const { return *genealogy_; }
  PrivacyPolicy hiding() const { return hiding_; }

  // Differs between any two views of this process.
  int64_t serial() const { return serial_; }

  // Hidden also if there is no such record.
  model::Visibility VisibilityOf(model::RecordType type, std::string_view handle) const;

  // The record with this handle or Gramps id, of the type if one is given. NOT_FOUND if there is
  // none, and INVALID_ARGUMENT if there are several.
  absl::StatusOr<const Record*> Find(std::string_view name,
                                     std::optional<model::RecordType> type = std::nullopt) const;

  // The same for a person, by their number.
  absl::StatusOr<int> FindPerson(std::string_view name) const;

 private:
  View(const std::shared_ptr<const Snapshot>& whole, PrivacyPolicy hiding);

  const PrivacyPolicy hiding_;
  const int64_t serial_;
  Visibilities visibilities_;
  std::optional<Snapshot> remainder_;  // Unset if nothing is hidden.
  std::optional<Genealogy> genealogy_;
};

}  // namespace gramps_mcp::tree_service
