// What the checks of a tree have in common.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tree-service/privacy/view.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {

struct Finding {
  // In the order in which findings are given.
  enum class Kind { kImpossible, kBroken, kDuplicate, kUnlikely, kUntidy, kGap, kUncited };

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
  // Tells it from others of its kind about the same records. It is a part of the finding's key, so
  // changing it brings back what users have dismissed.
  std::string_view rule;
  uint32_t facts = 0;  // Anything that it rests on besides its records.
  // Findings that share a cause are given as one: a date, or with no record the `rule` itself.
  absl::InlinedVector<const Record*, 2> causes;
  std::string_view check;  // Set by whoever runs the checks.
};

// Findings point into the tree, which must outlive them.
using Findings = std::vector<Finding>;

// The part of a tree that is checked.
class Scope {
 public:
  Scope() = default;  // All of it.
  // The ancestors or descendants of a person, with that person.
  Scope(const Genealogy& tree, PersonId person, bool upwards, int generations);

  bool is_whole() const { return generations_.empty(); }
  bool Has(std::optional<PersonId> person) const {
    return person && (is_whole() || generations_[*person]);
  }
  bool HasParentOf(const Family& family) const {
    return is_whole() || Has(family.parents[kFather]) || Has(family.parents[kMother]);
  }

  // How far somebody in the scope is from the person with whom it starts.
  int GenerationOf(std::optional<PersonId> person) const {
    return is_whole() ? 0 : *generations_[*person];
  }

 private:
  IdVector<PersonId, std::optional<int>> generations_;
};

void CheckDates(const View& view, const Scope& scope, Findings& findings);
void CheckLinks(const View& view, const Scope& scope, Findings& findings);
void CheckDuplicates(const View& view, const Scope& scope, Findings& findings);
void CheckDuplicatePlaces(const View& view, const Scope& scope, Findings& findings);
void CheckNames(const View& view, const Scope& scope, Findings& findings);
void CheckPlaces(const View& view, const Scope& scope, Findings& findings);
void CheckSources(const View& view, const Scope& scope, Findings& findings);
void CheckDna(const View& view, const Scope& scope, Findings& findings);
void CheckGaps(const View& view, const Scope& scope, Findings& findings);

}  // namespace gramps_mcp::tree_service::research
