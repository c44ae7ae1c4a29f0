// What Gramps calls a relative in English, worked out from its answers.
#pragma once

#include <optional>
#include <string>

#include "tree-service/toolsets/read/imitation/ancestry.h"

namespace gramps_mcp::tree_service::read {

// What `second` is to `first` by this kinship. Nothing if it is too distant for regular words.
std::optional<std::string> KinshipName(const Snapshot& tree, const Record& first,
                                       const Record& second, const Kinship& kinship);

// What `second` is to `first` as a partner; "" if they are none. Nothing if a link is broken.
std::optional<std::string> PartnerName(const Snapshot& tree, const Record& first,
                                       const Record& second);

}  // namespace gramps_mcp::tree_service::read
