#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::gramps {

// The fields that one backend's records have: those that we know, and any that its document adds.
class RecordFields {
 public:
  RecordFields() = default;
  explicit RecordFields(const Json& document);

  // What a query must select to get whole records.
  const std::vector<std::string>& Of(model::RecordType type) const { return top_level_.at(type); }

  // The names, at any depth, that only the document knows.
  const std::set<std::string>& newer() const { return newer_; }

 private:
  std::map<model::RecordType, std::vector<std::string>> top_level_;
  std::set<std::string> newer_;
};

}  // namespace gramps_mcp::gramps
