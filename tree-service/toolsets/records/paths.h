// The names and indexes under which typed records are stored in the notebook. Stored notebooks and
// exports hold them, so they must not change.
#pragma once

#include "common/base/crypto.h"
#include "tree-service/notebook/notebook.h"
#include "tree-service/toolsets/records/types.h"

namespace gramps_mcp::tree_service::records {

// Names a stored object by its UUID, or a record of the tree by its handle.
using ObjectRef = v1::RecordsInstance::End;

// A key that no other object or record has.
inline std::string KeyOf(const ObjectRef& end) {
  return end.handle().empty() ? end.id() : absl::StrCat(end.type(), ":", end.handle());
}

namespace paths {

inline std::string Type(InstanceKind kind, std::string_view name) {
  return PathOf("type", NounOf(kind), name);
}
inline std::string Instances(InstanceKind kind, std::string_view type) {
  return PathOf(NounOf(kind), type);
}
inline std::string Object(const ObjectRef& end) {
  return Instances(InstanceKind::kObject, end.type()) + PathOf(end.id());
}
inline std::string Relation(std::string_view type, const ObjectRef& source,
                            const ObjectRef& target) {
  return Instances(InstanceKind::kRelation, type) + PathOf(KeyOf(source), KeyOf(target));
}
inline std::string IdIndex(std::string_view id) { return PathOf("id", id); }
inline std::string EndIndex(const ObjectRef& end, bool source) {
  return PathOf(source ? "from" : "to", KeyOf(end));
}
inline std::string TreeLinkIndex() { return PathOf("links-to-tree"); }
inline std::string ValueIndex(const Property& property, const Json& comparable) {
  return PathOf("value", property.name, Sha256Hex(Dump(comparable)).substr(0, 32));
}

}  // namespace paths

}  // namespace gramps_mcp::tree_service::records
