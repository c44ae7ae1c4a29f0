// Learning from Gramps' history that a tree has changed, and where.
#pragma once

#include <optional>
#include <set>

#include "common/gramps/api.h"
#include "common/model/record_type.h"

namespace gramps_mcp::tree_service {

// How far a history has been followed. The count also shows a history that was cut, or an entry
// that appeared out of turn.
struct HistoryPosition {
  int64_t count = 0;
  int64_t newest_id = 0;  // 0 until an entry has been read.
};

// One entry of a history, by its place and its time. Numbers are used again after a backup is put
// back, and times are not.
struct HistoryMark {
  int64_t count = 0;  // Of the entries up to it. 0 stands for the start.
  double time = 0;
};

absl::StatusOr<HistoryMark> MarkHistory(gramps::GrampsApi& api, int64_t count,
                                        const Deadline& deadline);

// Whether the history still has that entry, in that place.
absl::StatusOr<bool> HasMark(gramps::GrampsApi& api, const HistoryMark& mark,
                             const Deadline& deadline);

// The records that the entries after `position` name, of which there were lately `count` in all;
// `position` moves past them. Nothing if only loading the tree anew will do, as after an import.
absl::StatusOr<std::optional<std::set<model::RecordKey>>> ReadHistory(gramps::GrampsApi& api,
                                                                      HistoryPosition& position,
                                                                      int64_t count,
                                                                      const Deadline& deadline);

}  // namespace gramps_mcp::tree_service
