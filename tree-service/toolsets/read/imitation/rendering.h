#pragma once

#include <string>
#include <vector>

#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::read {

// Gramps' arguments of the same names.
struct RenderOptions {
  std::vector<std::string_view> keys;
  std::vector<std::string_view> skipkeys;
  std::vector<std::string_view> extend;
  bool strip = false;
  bool backlinks = false;
};

// Appends a record as Gramps would send it. False if only Gramps knows what it would send, as for
// a link that leads nowhere; `out` is then of no use.
bool RenderRecord(const Snapshot& tree, const Record& record, const RenderOptions& options,
                  std::string& out);

}  // namespace gramps_mcp::tree_service::read
