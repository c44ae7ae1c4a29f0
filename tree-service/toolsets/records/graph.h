#pragma once

#include <optional>
#include <set>

#include "tree-service/notebook/context.h"
#include "tree-service/toolsets/records/filters.h"

namespace gramps_mcp::tree_service::records {

using RecordsEnd = v1::RecordsInstance::End;

// Tells one object, or one record of the tree, from all others.
std::string KeyOf(const RecordsEnd& end);

// Where things are in the notebook.
namespace shelf {
inline std::string Type(InstanceKind kind, std::string_view name) {
  return PathOf("type", NounOf(kind), name);
}
inline std::string Instances(InstanceKind kind, std::string_view type) {
  return PathOf(NounOf(kind), type);
}
inline std::string Object(const RecordsEnd& end) {
  return Instances(InstanceKind::kObject, end.type()) + PathOf(end.id());
}
inline std::string Relation(std::string_view type, const RecordsEnd& source,
                            const RecordsEnd& target) {
  return Instances(InstanceKind::kRelation, type) + PathOf(KeyOf(source), KeyOf(target));
}
inline std::string IdIndex(std::string_view id) { return PathOf("id", id); }
inline std::string EndIndex(const RecordsEnd& end, bool source) {
  return PathOf(source ? "from" : "to", KeyOf(end));
}
inline std::string TreeLinkIndex() { return PathOf("links-to-tree"); }
std::string ValueIndex(const Property& property, const Json& comparable);
}  // namespace shelf

struct Node {
  RecordsEnd end;
  Json instance;  // As the tools give it.
};

struct Edge {
  RecordsEnd source;
  RecordsEnd target;
  Json instance;
};

// The notebook's objects and relations together with the tree's, as one caller may see them. For
// one call. `context` must outlive it.
class Graph {
 public:
  explicit Graph(NotebookContext& context) : context_(context) {}

  NotebookContext& context() const { return context_; }

  absl::StatusOr<std::optional<RecordsType>> FindType(InstanceKind kind,
                                                      const std::string& name) const;
  // NOT_FOUND, naming those that there are.
  absl::StatusOr<RecordsType> Type(InstanceKind kind, const std::string& name) const;
  absl::StatusOr<std::vector<RecordsType>> Types(InstanceKind kind) const;

  // `id` is a UUID, or for the tree's types a Gramps id or handle.
  absl::StatusOr<std::optional<Node>> Get(const RecordsType& type, const std::string& id);
  absl::StatusOr<std::optional<Node>> Get(const RecordsEnd& end);

  // Uses an index if one of the filters can.
  absl::StatusOr<std::vector<Node>> Find(const RecordsType& type,
                                         const std::vector<Filter>& filters);

  // Of one type, or with "" of all.
  absl::StatusOr<std::vector<Edge>> Edges(const RecordsEnd& end, bool outgoing,
                                          const std::string& type);

  // The relation between two ids as its own ends give them, even if one is gone from the tree.
  absl::StatusOr<std::optional<Edge>> EdgeBetween(const RecordsType& type, const std::string& from,
                                                  const std::string& to);

  // The object of one of these types.
  absl::StatusOr<std::optional<Node>> GetAmong(const Json& type_names, const std::string& id);

  // A stored object is hidden if a relation ties it to something hidden.
  absl::StatusOr<bool> IsHidden(const NotebookItem& item);

  absl::StatusOr<Edge> EdgeOf(const NotebookItem& relation);

 private:
  absl::StatusOr<std::vector<Edge>> ShownEdges(
      const absl::StatusOr<std::vector<NotebookItem>>& stored);
  absl::StatusOr<Node> TreeNode(const Record& record);
  absl::StatusOr<const Record*> RecordAt(const RecordsEnd& end);  // Null if it is gone.
  absl::StatusOr<const std::set<std::string>*> HiddenObjects();

  NotebookContext& context_;
  std::optional<std::set<std::string>> hidden_objects_;  // Their ids.
};

Node NodeOf(const NotebookItem& object);

// A UUID that is always the same for `seed`.
std::string UuidFrom(std::string_view seed);

std::string IsoTime(absl::Time time);

}  // namespace gramps_mcp::tree_service::records
