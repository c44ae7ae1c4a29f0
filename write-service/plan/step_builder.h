#pragma once

#include <map>
#include <vector>

#include "write-service/plan/draft.h"
#include "write-service/plan/links.h"

namespace gramps_mcp::write_service {

// Turns writes into the requests that make them, and does to the draft what Gramps will do to the
// tree. Where Gramps would leave a dangling link or trip over a one-sided one, a request that mends
// it goes first. A commit checks each reply against these predictions.
class StepBuilder {
 public:
  explicit StepBuilder(Draft& draft) : draft_(draft) {}

  // The calls that follow belong to this operation of the set.
  void StartOperation(int operation) { operation_ = operation; }

  // Consecutive creates become one request, as far as they fit.
  absl::Status Create(const model::RecordKey& key, Json record);
  // Gives a media record that was just created its file.
  absl::Status SendFile(const model::RecordKey& key, const v1::Upload& file);
  // Sends nothing if nothing changes, unless `even_if_same`.
  absl::Status Update(const model::RecordKey& key, Json record, bool even_if_same = false);
  absl::Status Delete(const model::RecordKey& key);
  // Only merges may follow a merge, since we cannot predict its result well enough to write over
  // it.
  absl::Status Merge(const model::RecordKey& kept, const model::RecordKey& duplicate);

  std::vector<v1::Step> Finish();

  // All that an operation changes.
  const Changes& EffectsOf(int operation) { return effects_[operation]; }
  // The duplicates that an operation merges away, each with what it is merged into.
  const std::map<model::RecordKey, model::RecordKey>& MergesOf(int operation) {
    return merges_[operation];
  }

 private:
  struct Request {
    v1::Step::Kind kind;
    std::string path;
    Json body;
    Changes changes;
    std::set<int> operations;
    std::optional<v1::Upload> file;
  };

  absl::Status Emit(v1::Step::Kind kind, std::string path, Json body);
  absl::Status CheckIdIsFree(const model::RecordKey& key, const Json& record);
  absl::Status RepairLink(const std::string& person, const std::string& family, Role role);
  absl::Status RepairLinksOf(const model::RecordKey& key);
  void SetFamilyListed(const std::string& person, const std::string& family, Role role,
                       bool listed);
  void RelinkMembers(const std::string& handle, const Json& before, const Json& after);
  absl::Status ReindexParticipants(const model::RecordKey& event);
  void Remove(const model::RecordKey& key, const std::set<model::RecordKey>& referrers,
              bool requested);
  absl::Status MergeParents(const model::RecordKey& kept, const model::RecordKey& duplicate,
                            Json& body);
  absl::Status MergeOne(const model::RecordKey& kept, const model::RecordKey& duplicate);
  absl::Status MergeSharedMarriages(const model::RecordKey& person, const Json& own_families);

  Draft& draft_;
  int operation_ = 0;
  std::vector<Request> requests_;
  std::map<int, Changes> effects_;
  std::map<int, std::map<model::RecordKey, model::RecordKey>> merges_;
};

}  // namespace gramps_mcp::write_service
