// The arguments of `apply_changes`, checked as far as is possible without the tree.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::write_service {

inline constexpr int kMaxOperations = 20;

struct Operation {
  enum class Kind { kCreate, kUpdate, kDelete, kMerge, kUndo };

  Kind kind = Kind::kCreate;
  model::RecordType type = model::RecordType::kPerson;
  std::string handle;  // A handle or Gramps id. For a create, the handle that it chose, if any.
  Json fields;         // A create's `object`, or an update's `changes`.
  Json add;
  Json remove;
  std::string name;  // A create's `as`.
  std::string duplicate;
  std::string change_id;
};

// "create", "update" and so on.
std::string_view KindName(Operation::Kind kind);

struct ChangeSet {
  std::vector<Operation> operations;
  Json cite;  // The citation that each new event and child link gets a copy of, or null.
  bool dry_run = false;
  // For a plan that is only drawn: if set, the plan sketches its families, and its words have
  // `mark`, an operation's index and `mark` again after each mention of what that operation
  // creates.
  std::string mark;
};

// The schemas of the tool's arguments, by name.
Json ChangeSetProperties();

// `arguments` must fit those schemas. INVALID_ARGUMENT names the operation and the rule it breaks.
absl::StatusOr<ChangeSet> ParseChangeSet(const Json& arguments);

}  // namespace gramps_mcp::write_service
