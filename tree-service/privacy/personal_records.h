#pragma once

#include "tree-service/privacy/record_set.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service {

// The records that are hidden because they tell of living people. They are found by following the
// links that stubs lose. An event, citation, note or media object tells of whoever uses it, so one
// such link hides it. A place, source, repository or tag serves many, and is hidden only if nothing
// else uses it. Copies share their storage.
class PersonalRecords {
 public:
  const RecordSet& hidden() const { return hidden_; }

  // Follows `changes` to the `whole` tree, in which the people and families `changed_stubs` have
  // become `stubs` or ceased to be. Returns the records that it has assessed again.
  std::vector<const Record*> Update(const Snapshot& whole, const Changes& changes,
                                    const RecordSet& stubs,
                                    const std::vector<const Record*>& changed_stubs, int today);

 private:
  class Updater;

  RecordSet hidden_;
  // By the handle of a shown person, and of a family: what it links to only in parts that are cut.
  using CutLinks = SharedMap<std::string, std::shared_ptr<const std::set<model::RecordKey>>>;
  std::array<CutLinks, 2> cut_links_;
};

}  // namespace gramps_mcp::tree_service
