#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/model/redaction.h"
#include "write-service/plan/changes.h"
#include "write-service/plan/record_source.h"

namespace gramps_mcp::write_service {

// Says how much a caller sees of some records. Records missing from its answer are hidden.
using VisibilityLookup =
    std::function<absl::StatusOr<std::map<model::RecordKey, model::Visibility>>(
        const std::set<model::RecordKey>&)>;

// A tree as it would be after some changes: records are read from the source when first needed,
// and changed only here. Not thread-safe.
//
// A read that fails makes records look absent and is kept in `status()`. So check that before
// believing anything that was concluded from a draft.
class Draft {
 public:
  // Bounds the size of a plan and its journal, and the time for which a commit holds a tree.
  static constexpr size_t kMaxChangedRecords = 5000;

  // `source` must outlive the draft. Without a `lookup` the caller sees everything.
  explicit Draft(RecordSource& source, VisibilityLookup lookup = nullptr);

  // What the caller sees decides how records are named and worded, never what is read or written.
  bool hides_living() const { return lookup_ != nullptr; }
  model::Visibility VisibilityOf(const model::RecordKey& key);
  Json Redacted(model::RecordType type, const Json& record);  // Null if it is hidden.

  const absl::Status& status() const { return status_; }
  const model::TypeNames& types() const { return source_.types(); }
  const std::vector<std::string>& CustomTypes(std::string_view type_class);

  // Whether this is the set's first use of a custom type that the tree lacks.
  bool NoteNewType(std::string_view type_class, const std::string& name) {
    return new_types_.emplace(type_class, name).second;
  }

  bool IsNewerField(const std::string& name) const { return source_.IsNewerField(name); }

  // The record before and after the draft's changes. Null if there is no such record. The reference
  // lasts as long as the draft.
  const Json& Original(const model::RecordKey& key);
  const Json& Current(const model::RecordKey& key);

  // Each reads with few requests what the methods named would read one at a time.
  void Prefetch(const std::set<model::RecordKey>& keys);        // `Original`
  void PrefetchNamed(const std::set<model::RecordKey>& names);  // `Named` and `WithId`
  void PrefetchStrayFields(const std::set<model::RecordKey>& keys);
  void PrefetchVisibility(std::set<model::RecordKey> keys);

  // The records, not hidden, that now have this handle or, failing that, this Gramps id or tag
  // name.
  std::vector<model::RecordKey> Named(model::RecordType type, const std::string& name);
  // The records, hidden or not, that now have this Gramps id or tag name.
  std::vector<model::RecordKey> WithId(model::RecordType type, const std::string& id);

  // The media records, not hidden, that had a file with this checksum before the changes.
  std::vector<model::RecordKey> MediaWithChecksum(const std::string& checksum);
  // The records that now refer or link to one of `keys`.
  std::set<model::RecordKey> Referrers(const std::set<model::RecordKey>& keys);

  // A record's top-level fields that are no part of Gramps' model. `Original` lacks them.
  std::vector<std::string> StrayFields(const model::RecordKey& key);

  // A null `record` deletes it. `requested` is as in `Change`.
  void Set(const model::RecordKey& key, Json record, bool requested = false);

  // The changes made since this method was last called.
  Changes TakeChanges() { return std::exchange(recent_, {}); }

  // All the changes made so far.
  const Changes& changes() const { return all_; }

  // A hash of every record that has been read.
  std::string Fingerprint() const;

 private:
  // Calls `read` unless an earlier read has failed. Keeps a failure, and gives an empty value then.
  template <typename Read>
  auto ReadOrEmpty(const Read& read);

  void Load(model::RecordType type, const std::vector<std::string>& fields,
            const std::vector<std::string>& values);
  void IndexById(const model::RecordKey& key, const Json& record);

  RecordSource& source_;
  const VisibilityLookup lookup_;
  std::map<model::RecordKey, model::Visibility> visibilities_;
  absl::Status status_;
  std::map<std::string, std::vector<std::string>> custom_types_;
  std::set<std::pair<std::string_view, std::string>> new_types_;
  std::map<model::RecordKey, Json> originals_;
  std::set<model::RecordKey> ids_read_;
  RecordSource::FieldNames field_names_;
  RecordSource::Backlinks backlinks_;
  // These two only gain entries, so each is checked against the current record when it is used.
  std::map<model::RecordKey, std::set<model::RecordKey>> holders_of_id_;
  RecordSource::Backlinks changed_referrers_;
  Changes all_;
  Changes recent_;
};

}  // namespace gramps_mcp::write_service
