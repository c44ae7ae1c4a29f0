// The arguments of `apply_changes`, checked as far as is possible without the tree.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/catalog/declare.h"
#include "common/model/record_type.h"
#include "gramps_mcp/v1/changes.pb.h"

namespace gramps_mcp::model {
class Replacement;
}

namespace gramps_mcp::write_service {

inline constexpr int kMaxOperations = 200;

// An operation that stands for many ordinary ones.
struct Rule {
  v1::Rule given;
  std::string title;
  std::shared_ptr<const model::Replacement> replacement;  // For `replace`.
};

struct Operation {
  v1::OperationKind kind = v1::OPERATION_KIND_CREATE;
  model::RecordType type = model::RecordType::kPerson;
  std::string handle;  // A handle or Gramps id. For a create, the handle that it chose, if any.
  Json fields;         // A create's `object`, or an update's `changes`.
  Json add;
  Json remove;
  std::string name;    // A create's `as`.
  std::string upload;  // The file of new media.
  std::string duplicate;
  std::string change_id;
  std::shared_ptr<const Rule> rule;  // The rule that this is, or comes from.
  int position = 0;                  // In the arguments, for messages.
  int index = 0;                     // In the whole set, once its rules are expanded.
};

// One operation in the form of `apply_changes`.
absl::StatusOr<Operation> ReadOperation(const Json& json);

// "create", "update" and so on.
std::string_view KindName(v1::OperationKind kind);
v1::OperationKind KindNamed(std::string_view name);  // Unspecified for any other name.

struct ChangeSet {
  std::vector<Operation> operations;
  Json cite;  // The citation that each new event and child link gets a copy of, or null.
  bool dry_run = false;
  catalog::PageRequest page;            // Of a dry run's summary.
  std::vector<std::string> left_alone;  // By its rules, once they are expanded.
};

struct ChangeSetArguments : catalog::Arguments {
  static const Json& OperationsSchema();
  static const Json& CiteSchema();

  Json operations = Required<Json>("operations", OperationsSchema());
  Json cite = OrEmpty<Json>("cite", CiteSchema());
  bool dry_run = OrEmpty<bool>(
      "dry_run",
      schema::Of("boolean", "Only return the summary and warnings; ask and write nothing."));
  std::optional<std::string> cursor = Optional("cursor", schema::String("A dry run's `next`."));
};

// INVALID_ARGUMENT names the operation and the rule that it breaks.
absl::StatusOr<ChangeSet> ParseChangeSet(const ChangeSetArguments& arguments);

}  // namespace gramps_mcp::write_service
