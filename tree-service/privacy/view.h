#pragma once

#include "tree-service/privacy/visibility.h"

namespace gramps_mcp::tree_service {

// A tree as one kind of caller may see it. What is hidden is not in it at all, so nothing that is
// worked out from a view can give it away. It never changes.
class View {
 public:
  // The view of an empty tree, from which the first real one is derived.
  View(PrivacyPolicy policy, int today)
      : visibilities_(policy), population_{.living = Living(today)} {}

  // The view of the `whole` tree, which differs by `changes` from the one that `before` shows. For
  // `populations`, see `Visibilities::Update`.
  View(const View& before, const std::shared_ptr<const Snapshot>& whole, const Changes& changes,
       std::span<const Population* const> populations = {});

  // The view of all of a snapshot.
  View(const std::shared_ptr<const Snapshot>& whole, int today)
      : View(View(PrivacyPolicy(), today), whole, whole->ChangesSince(nullptr)) {}

  const Snapshot& records() const { return *records_; }
  const Population& population() const { return population_; }
  const Genealogy& genealogy() const { return population_.tree; }
  const Living& living() const { return population_.living; }
  PrivacyPolicy policy() const { return visibilities_.policy(); }

  // An estimate of the memory that it takes beyond the whole tree's snapshot.
  size_t Bytes() const;

  // Hidden also if there is no such record.
  model::Visibility VisibilityOf(model::RecordType type, std::string_view handle) const;

  // The record with this handle or Gramps id, of the type if one is given. NOT_FOUND if there is
  // none, and INVALID_ARGUMENT if there are several.
  absl::StatusOr<const Record*> Find(std::string_view name,
                                     std::optional<model::RecordType> type = std::nullopt) const;
  absl::StatusOr<PersonId> FindPerson(std::string_view name) const;

 private:
  std::shared_ptr<const Snapshot> RedactedRecords(const Snapshot& whole, const Changes& changes,
                                                  std::span<const Population* const> populations);

  Visibilities visibilities_;
  std::shared_ptr<const Snapshot> records_;
  Population population_;
};

using SharedView = std::shared_ptr<const View>;

}  // namespace gramps_mcp::tree_service
