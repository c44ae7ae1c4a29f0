#pragma once

#include <vector>

#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service {

struct PlaceMatch {
  std::vector<PlaceId> places;
  bool clear = false;  // Whether they are all one place, and surely the one that is meant.
};

// `text` is an id, a handle, or a name with any of the places that enclose it: "Springfield, IL".
PlaceMatch FindPlaces(const View& view, std::string_view text);

// For each place of the tree, whether it is one of `outer` or lies within one.
IdVector<PlaceId, bool> PlacesWithin(const Genealogy& tree, const std::vector<PlaceId>& outer);

}  // namespace gramps_mcp::tree_service
