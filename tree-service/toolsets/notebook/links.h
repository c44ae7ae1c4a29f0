// The links in a research page: [[I0044]] to a record, and [[Title]] to another page.
#pragma once

#include "gramps_mcp/v1/notebook.pb.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service::notebook {

// The targets of [[target]] and [[target|label]] outside of code, each once.
std::vector<std::string> LinksIn(std::string_view text);

v1::TreeLink LinkTo(const Record& record);

// A title as it is stored: on one line, without extra white space.
std::string CleanTitle(std::string text);

}  // namespace gramps_mcp::tree_service::notebook
