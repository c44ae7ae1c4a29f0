#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/gramps/tree.h"
#include "common/model/redaction.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp::write_service {

// Says how much a caller sees of some records. Those that it leaves out are hidden.
using Screen = std::function<absl::StatusOr<std::map<model::RecordKey, model::Visibility>>(
    const std::set<model::RecordKey>&)>;

// A tree as it would be after some changes: records are read from Gramps when first needed, and
// changed only here. Not thread-safe.
//
// A read that fails makes records look absent and is kept in `status()`. So check that before
// believing anything that was concluded from a draft.
class Draft {
 public:
  // A set that changes more records than this could not be reviewed.
  static constexpr size_t kMaxChangedRecords = 500;

  // Reads nothing but what every draft of this tree needs. `tree` must outlive the draft.
  // Without a `screen` the caller sees everything.
  static absl::StatusOr<Draft> Open(gramps::Tree& tree, const Deadline& deadline,
                                    Screen screen = nullptr);

  // What the caller sees decides how records are named and worded, never what is read or written.
  bool is_veiled() const { return screen_ != nullptr; }
  model::Visibility VisibilityOf(const model::RecordKey& key);
  Json Seen(model::RecordType type, const Json& record);  // Null if it is hidden.

  const absl::Status& status() const { return status_; }
  const model::TypeNames& types() const { return *types_; }
  const std::vector<std::string>& CustomTypes(std::string_view type_class);

  // Whether the backend documents a field that our shapes do not know. Such fields pass through.
  bool IsNewerField(const std::string& name) const { return fields_->newer().contains(name); }

  // Null if there is no such record. The reference lasts as long as the draft.
  const Json& Original(const model::RecordKey& key);
  const Json& Current(const model::RecordKey& key);

  // Reads several records with few requests.
  void Prefetch(const std::set<model::RecordKey>& keys);

  // The records, not hidden, that now have this handle or, failing that, this Gramps id or tag
  // name.
  std::vector<model::RecordKey> Named(model::RecordType type, const std::string& name);
  std::vector<model::RecordKey> WithId(model::RecordType type, const std::string& id);

  // The records that now refer or link to one of `keys`.
  std::set<model::RecordKey> Referrers(const std::set<model::RecordKey>& keys);

  // A record's top-level fields that are no part of Gramps' model, which the query routes hide.
  std::vector<std::string> StrayFields(const model::RecordKey& key);

  // Null deletes the record.
  void Set(const model::RecordKey& key, Json record, bool requested = false);

  // What `Set` has done since the last call of this.
  Changes TakeChanges() { return std::exchange(recent_, {}); }

  // What `Set` has done in all.
  const Changes& changes() const { return all_; }

  // A hash of every record that has been read.
  std::string Fingerprint() const;

 private:
  Draft(gramps::Tree& tree, const model::TypeNames& types, const gramps::RecordFields& fields,
        Deadline deadline)
      : tree_(&tree), types_(&types), deadline_(std::move(deadline)), fields_(&fields) {}

  void Read(model::RecordType type, const std::vector<std::string>& columns,
            const std::vector<std::string>& values);
  void AskScreen(std::set<model::RecordKey> keys);
  void ReadBacklinks(model::RecordType type, std::span<const std::string> handles);
  Json GetUncached(gramps::GrampsRequest request);
  std::vector<model::RecordKey> KnownWithId(model::RecordType type, const std::string& id);

  gramps::Tree* tree_;
  const model::TypeNames* types_;
  Deadline deadline_;
  // A PUT resets whatever it leaves out, so every field must be read, also one we do not know.
  const gramps::RecordFields* fields_;
  Screen screen_;
  std::map<model::RecordKey, model::Visibility> visibilities_;
  absl::Status status_;
  std::map<std::string_view, std::vector<std::string>> custom_types_;
  std::map<model::RecordKey, Json> originals_;
  std::set<model::RecordKey> ids_read_;
  std::map<model::RecordKey, std::set<model::RecordKey>> backlinks_;
  Changes all_;
  Changes recent_;
};

}  // namespace gramps_mcp::write_service
