#pragma once

#include "tree-service/snapshot/record.h"
#include "tree-service/snapshot/shared_map.h"

namespace gramps_mcp::tree_service {

// A set of records by type and handle, whose copies share their storage.
class RecordSet {
 public:
  bool Has(model::RecordType type, std::string_view handle) const {
    return by_type_[static_cast<size_t>(type)].Find(handle) != nullptr;
  }
  bool Has(const Record& record) const { return Has(record.type(), record.handle()); }

  // Returns whether that changed the set.
  bool Set(const Record& record, bool is_member) {
    if (Has(record) == is_member) return false;
    auto& handles = by_type_[static_cast<size_t>(record.type())];
    is_member ? handles.Set(record.handle(), true) : handles.Erase(record.handle());
    return true;
  }

 private:
  std::array<SharedMap<std::string, bool>, model::kRecordTypes.size()> by_type_;
};

}  // namespace gramps_mcp::tree_service
