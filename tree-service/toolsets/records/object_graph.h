#pragma once

#include <optional>
#include <set>

#include "tree-service/notebook/context.h"
#include "tree-service/toolsets/records/filters.h"
#include "tree-service/toolsets/records/paths.h"

namespace gramps_mcp::tree_service::records {

struct ObjectInstance {
  ObjectRef ref;
  Json json;  // As the tools give it.
};

struct RelationInstance {
  ObjectRef source;
  ObjectRef target;
  Json json;
};

// The notebook's objects and relations together with the tree's, as one caller may see them. For
// one call. `context` must outlive it.
class ObjectGraph {
 public:
  explicit ObjectGraph(NotebookContext& context) : context_(context) {}

  NotebookContext& context() const { return context_; }

  absl::StatusOr<std::optional<RecordsType>> FindType(InstanceKind kind,
                                                      const std::string& name) const;
  // NOT_FOUND, with a list of the types that exist, if there is none of this name.
  absl::StatusOr<RecordsType> Type(InstanceKind kind, const std::string& name) const;
  absl::StatusOr<std::vector<RecordsType>> Types(InstanceKind kind) const;

  // `id` is a UUID, or for the tree's types a Gramps id or handle.
  absl::StatusOr<std::optional<ObjectInstance>> Get(const RecordsType& type, const std::string& id);
  absl::StatusOr<std::optional<ObjectInstance>> Get(const ObjectRef& end);

  // Uses an index if one of the filters can.
  absl::StatusOr<std::vector<ObjectInstance>> Find(const RecordsType& type,
                                                   const std::vector<Filter>& filters);

  // The relations that start at an object, or those that end at it. An empty `type` means all.
  absl::StatusOr<std::vector<RelationInstance>> RelationsAt(const ObjectRef& end, bool outgoing,
                                                            const std::string& type);

  // Also finds a relation whose end was deleted from the tree, by the id that the end last had.
  absl::StatusOr<std::optional<RelationInstance>> RelationBetween(const RecordsType& type,
                                                                  const std::string& from,
                                                                  const std::string& to);

  // Like `Get`, for an object that may be of any of these types.
  absl::StatusOr<std::optional<ObjectInstance>> GetAmong(const Json& type_names,
                                                         const std::string& id);

  // A stored object is hidden if a relation ties it to a hidden record, and a relation if either of
  // its ends is hidden.
  absl::StatusOr<bool> IsHidden(const NotebookItem& item);

  absl::StatusOr<RelationInstance> RelationOf(const NotebookItem& item);

 private:
  absl::StatusOr<std::vector<RelationInstance>> VisibleRelations(
      const absl::StatusOr<std::vector<NotebookItem>>& stored);
  absl::StatusOr<ObjectInstance> TreeObject(const Record& record);
  absl::StatusOr<const Record*> RecordAt(const ObjectRef& end);  // Null if it is gone.
  absl::StatusOr<const std::set<std::string>*> HiddenObjects();

  NotebookContext& context_;
  std::optional<std::set<std::string>> hidden_objects_;  // Their ids.
};

ObjectInstance ObjectOf(const NotebookItem& item);

bool MatchesAll(const std::vector<Filter>& filters, const ObjectInstance& object);

// A UUID that is always the same for `seed`.
std::string UuidFrom(std::string_view seed);

std::string IsoTime(absl::Time time);

}  // namespace gramps_mcp::tree_service::records
