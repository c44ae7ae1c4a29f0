#pragma once

#include "common/base/deadline.h"
#include "tree-service/kinship/kin_names.h"
#include "tree-service/kinship/pedigree.h"

namespace gramps_mcp::tree_service {

// The ways of one length from a person up to common ancestors, and down to another person, that
// pass nobody twice.
struct CommonLine {
  Degree degree;
  absl::InlinedVector<PersonId, 2> ancestors;  // A couple, one person, or none if both are unknown.
  bool lacks_parent = false;                   // Whether it is a couple of whom one is unknown.
  double paths = 1;
};

// Every line between two different people of `pedigree`, the nearest first. Paths are counted and
// never listed, since their number can double with each generation.
absl::StatusOr<std::vector<CommonLine>> CommonLines(const Pedigree& pedigree, PersonId from,
                                                    PersonId to, const Deadline& deadline);

}  // namespace gramps_mcp::tree_service
