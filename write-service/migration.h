// Earlier versions stored an operation's kind as a name, and a card and its choices as JSON. Those
// legacy fields are read here and nowhere else. They are still written too, so that replicas of two
// versions can share a Store during an upgrade.
#pragma once

#include "gramps_mcp/v1/changes.pb.h"

namespace gramps_mcp::write_service {

// Each fills in the typed fields that are unset from the legacy ones.
void Migrate(v1::Proposal& proposal);
void Migrate(v1::Journal& journal);

}  // namespace gramps_mcp::write_service
