#include "tree-service/toolsets/records/vector_cache.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr size_t kMaxKeptObjects = 200'000;  // About 110 MB.

}  // namespace

absl::StatusOr<std::shared_ptr<const VectorCache::Entry>> VectorCache::Of(
    ObjectGraph& graph, Embeddings& embeddings, const RecordsType& type,
    const std::vector<std::string>& properties) {
  NotebookContext& context = graph.context();
  const v1::Rights& rights = context.rights();
  const std::string key = Dump(Json::array(
      {context.tree(), type.name, properties, rights.hide_private(), rights.hide_living()}));
  ASSIGN_OR_RETURN(const v1::NotebookHead head, context.notebook().Head());
  SharedView view;
  if (type.of_tree || rights.hide_private() || rights.hide_living()) {
    ASSIGN_OR_RETURN(view, context.shared_view());
  }
  if (const MutexLock lock(mutex_); entries_.contains(key)) {
    const std::shared_ptr<const Entry>& kept = entries_.at(key);
    if (kept->revision == head.revision() && kept->view.lock() == view) return kept;
    entries_.erase(key);
  }
  auto entry = std::make_shared<Entry>(Entry{.revision = head.revision(), .view = view});
  ASSIGN_OR_RETURN(Objects objects, graph.Find(type, {}));
  ASSIGN_OR_RETURN(entry->vectors, VectorsOf(graph, embeddings, objects, properties));
  entry->objects.reserve(objects.size());
  for (ObjectInstance& object : objects) entry->objects.push_back(std::move(object.ref));
  const MutexLock lock(mutex_);
  size_t kept_objects = objects.size();
  for (const auto& [other, kept] : entries_) kept_objects += kept->objects.size();
  if (kept_objects > kMaxKeptObjects) entries_.clear();
  return entries_[key] = std::move(entry);
}

}  // namespace gramps_mcp::tree_service::records
