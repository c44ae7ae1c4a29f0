#pragma once

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

struct OrderedEvent {
  model::EventRef<model::Packed> link;
  EventId id;
  int day;    // By which it is placed.
  int stage;  // Negative for what begins a life and positive for what ends it, in their order.
};

// The events of a person or a family, in the order of their dates. An undated one stays after the
// event that it is listed after.
std::vector<OrderedEvent> EventsInOrder(const Genealogy& tree, const Record& holder);

}  // namespace gramps_mcp::tree_service::research
