#pragma once

#include <string>
#include <vector>

#include "common/catalog/tool.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

inline constexpr int kMaxGenerations = 100;

// One person in a walk up or down from another.
struct LineageRow {
  enum class End { kNone, kTrue, kLimit, kLoop };

  int person;
  int generation = 0;
  int from = kNone;    // The row that led here.
  int ordinal = 0;     // Upwards 0 for a father and 1 for a mother; downwards the child's number.
  int family = kNone;  // Downwards, the one that they are a child of.
  Descent descent = Descent::kBirth;
  int same_as = kNone;  // The earlier row of the same person, under which their line goes on.
  End end = End::kNone;
};

// Generation by generation. Each person is followed once, so the work follows the people.
std::vector<LineageRow> WalkLineage(const Genealogy& tree, int person, bool upwards,
                                    int generations);

// The chart that clients with MCP Apps show.
catalog::Resource LineageChart();

}  // namespace gramps_mcp::tree_service::research
