#include "tree-service/toolsets/notebook/links.h"

namespace gramps_mcp::tree_service::notebook {

v1::TreeLink LinkTo(const Record& record) {
  v1::TreeLink link;
  link.set_class_name(model::NamesOf(record.type()).class_name);
  link.set_handle(record.handle());
  link.set_gramps_id(record.id());
  return link;
}

}  // namespace gramps_mcp::tree_service::notebook
