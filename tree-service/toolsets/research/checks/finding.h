// What the checks of a tree have in common.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {

struct Finding {
  // In the order in which findings are given.
  enum class Kind { kImpossible, kBroken, kDuplicate, kUnlikely, kGap, kUncited };

  struct Words {
    std::string message;
    std::vector<std::string> evidence;
    std::string next_step;
  };

  Kind kind;
  int rank;  // Among those of its kind; the lowest first.
  absl::InlinedVector<const Record*, 4> records;
  // Only a page of findings is ever read, so they are put into words when it is.
  std::function<Words(const Phrases&)> explain;
};

// Findings point into the tree, which must outlive them.
using Findings = std::vector<Finding>;

// The part of a tree that is checked.
class Scope {
 public:
  Scope() = default;  // All of it.
  // By person: how many generations they are from where the check starts, or `kNone`.
  explicit Scope(std::vector<int> generations) : generations_(std::move(generations)) {}

  bool is_whole() const { return generations_.empty(); }
  int GenerationOf(int person) const { return is_whole() ? 0 : generations_[person]; }
  bool Has(int person) const { return person != kNone && GenerationOf(person) != kNone; }
  bool HasParentOf(const Genealogy::Family& family) const {
    return is_whole() || Has(family.parents[0]) || Has(family.parents[1]);
  }

 private:
  std::vector<int> generations_;
};

// The ancestors or descendants of a person, with that person.
Scope ScopeOfLineage(const Genealogy& tree, int person, bool upwards, int generations);

void CheckDates(const Genealogy& tree, const Scope& scope, Findings& findings);
void CheckLinks(const Genealogy& tree, const Scope& scope, Findings& findings);
void CheckDuplicates(const Genealogy& tree, const Scope& scope, Findings& findings);
void CheckSources(const Genealogy& tree, const Scope& scope, Findings& findings);
void CheckGaps(const Genealogy& tree, const Scope& scope, Findings& findings);

}  // namespace gramps_mcp::tree_service::research
