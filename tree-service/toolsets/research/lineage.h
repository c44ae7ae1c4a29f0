#pragma once

#include <string>
#include <vector>

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

inline constexpr int kMaxGenerations = 100;

// One person in a walk up or down from another.
struct LineageRow {
  enum class End { kNone, kNobodyKnown, kLimit, kLoop };

  PersonId person;
  int generation = 0;
  std::optional<int> from;  // The row that led here.
  int ordinal = 0;  // Upwards 0 for a father and 1 for a mother; downwards the child's number.
  std::optional<FamilyId> family;  // Downwards, the one that they are a child of.
  Descent descent = Descent::kBirth;
  std::optional<int>
      same_as;  // The earlier row of the same person, under which their line goes on.
  End end = End::kNone;
};

// Generation by generation. Each person is followed once, however many lines lead to them.
std::vector<LineageRow> WalkLineage(const Genealogy& tree, PersonId person, bool upwards,
                                    int generations);

// A person's father and mother, or their children.
std::vector<LineageRow> NextOfKin(const Genealogy& tree, PersonId person, bool upwards);

}  // namespace gramps_mcp::tree_service::research
