// The orders in which Gramps lists records, as its answers show them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tree-service/snapshot/record.h"

namespace gramps_mcp::tree_service {

class Snapshot;

// How one backend compares text. Safe for concurrent use.
class Collation {
 public:
  // `language` is the server's, such as "en" or "de".
  Collation(const std::string& language, bool on_sqlite);

  // Bytes that compare as the text does.
  std::string KeyOf(std::string_view text) const;

  // Where Gramps names no collation, SQLite compares bytes. What PostgreSQL does, we cannot know.
  bool on_sqlite() const { return on_sqlite_; }

 private:
  struct Rules;

  std::shared_ptr<const Rules> rules_;
  bool on_sqlite_;
};

// One order of one type of record.
class Sorting {
 public:
  using Key = std::vector<std::string>;

  // `sort` is Gramps' argument; none means its default order. Nothing if we cannot imitate it.
  static std::optional<Sorting> Parse(model::RecordType type,
                                      const std::vector<std::string_view>& sort,
                                      const Collation& collation);

  model::RecordType type() const { return type_; }

  // The type of the linked records on which a key may depend, besides the record itself.
  std::optional<model::RecordType> Reads() const;

  // Records tie if their keys are equal.
  Key KeyOf(const Record& record, const Snapshot& tree) const;

  friend bool operator==(const Sorting&, const Sorting&) = default;

 private:
  struct Step {
    size_t rule;
    bool descending = false;

    friend bool operator==(const Step&, const Step&) = default;
  };

  explicit Sorting(model::RecordType type) : type_(type) {}

  model::RecordType type_;
  std::vector<Step> steps_;  // The most significant first.
};

}  // namespace gramps_mcp::tree_service
