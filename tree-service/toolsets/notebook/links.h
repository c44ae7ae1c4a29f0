// The links in a research page: [[I0044]] to a record, and [[Title]] to another page.
#pragma once

#include "gramps_mcp/v1/notebook.pb.h"
#include "tree-service/notebook/titles.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service::notebook {

v1::TreeLink LinkTo(const Record& record);

}  // namespace gramps_mcp::tree_service::notebook
