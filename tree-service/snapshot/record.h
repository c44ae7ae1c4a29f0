#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "common/model/packed.h"
#include "common/model/record_type.h"
#include "common/model/records.h"
#include "common/model/type_names.h"

namespace gramps_mcp::tree_service {

// One record of a replica, in the form in which Gramps answers a GET. It never changes.
class Record {
 public:
  // `queried` is the record as the query routes give it.
  Record(model::RecordType type, Json queried, const model::TypeNames& types);
  // `fields` are in the form of a GET already.
  Record(model::RecordType type, const Json& fields);
  // From what `packed` and `exact` once gave. A change to those takes a new format of
  // `ReplicaFile`.
  Record(model::RecordType type, std::string packed, bool exact);
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;

  model::RecordType type() const { return type_; }
  std::string_view handle() const { return handle_; }
  std::string_view id() const { return id_; }  // For a tag, its name.

  // Orders the records of one type. Gramps does not keep ids unique.
  std::pair<std::string_view, std::string_view> IdRank() const { return {id_, handle_}; }

  const std::string& packed() const { return packed_; }
  model::Packed fields() const { return model::Packed(packed_.data()); }
  model::Packed operator[](std::string_view field) const { return fields()[field]; }

  // Its fields by name: `record.as<Person>().events()`. `AnyRecord` fits every type.
  template <template <typename> class Kind>
  Kind<model::Packed> as() const {
    return {fields()};
  }

  // False if it holds something so unusual that only Gramps knows how it would show it.
  bool exact() const { return exact_; }

  // Visits each reference in a field, at any depth.
  using ReferenceVisitor =
      absl::FunctionRef<void(model::RecordType target, std::string_view handle)>;
  void ForEachReference(ReferenceVisitor visit) const;

  // The same, and also each link in a note's text.
  void ForEachLink(ReferenceVisitor visit) const;
  bool LinksTo(const Record& target) const;

  // The handles of those links, each once. They are views into this record.
  std::vector<std::string_view> Links() const;

  // The memory that it takes, with its entries in a snapshot's indexes.
  size_t Bytes() const;

  bool operator==(const Record& other) const {
    return exact_ == other.exact_ && packed_ == other.packed_;
  }

 private:
  void Keep(std::string packed);

  model::RecordType type_;
  bool exact_ = true;
  std::string packed_;
  std::string_view handle_;
  std::string_view id_;
};

using SharedRecord = std::shared_ptr<const Record>;

}  // namespace gramps_mcp::tree_service
