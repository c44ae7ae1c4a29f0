// Decides what is hidden from whom, and makes the tree that is left.
#pragma once

#include "absl/container/flat_hash_map.h"
#include "common/gramps/veil.h"
#include "gramps_mcp/v1/catalog.pb.h"
#include "tree-service/view/genealogy.h"

namespace gramps_mcp {

struct Hiding {
  bool any() const { return private_records || living; }

  bool private_records = false;
  bool living = false;
};

inline Hiding HidingFor(const v1::Rights& rights) {
  return {rights.hide_private(), rights.hide_living()};
}

// How much is seen of each record. One that is not listed is shown.
class Sights {
 public:
  Sight Of(RecordType type, std::string_view handle) const;
  Sight Of(const Record& record) const { return Of(record.type(), record.handle()); }

  // Returns whether that hides more of it than before.
  bool Lower(RecordType type, std::string_view handle, Sight sight);

  // These sights must outlive the veil.
  Veil AsVeil(bool hides_private_parts) const;

 private:
  std::array<absl::flat_hash_map<std::string, Sight>, kRecordTypes.size()> by_type_;
};

Sights DecideSights(const Genealogy& whole, Hiding hiding);

// The records that remain. Those that are untouched are shared with `whole`.
std::vector<SharedRecord> VisibleRecords(const Snapshot& whole, const Sights& sights,
                                         Hiding hiding);

}  // namespace gramps_mcp
