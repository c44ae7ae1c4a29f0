#include "write-service/plan/order.h"

#include "write-service/plan/raw_references.h"
#include "write-service/plan/resolver.h"

namespace gramps_mcp::write_service {
namespace {

// Appends an operation to `order`, after the creates that it refers to.
void PlaceInOrder(int index, const ChangeSet& set, const CreateIndex& creates, std::set<int>& seen,
                  std::vector<int>& order) {
  if (!seen.insert(index).second) return;
  const Operation& operation = set.operations[index];
  std::vector<RawReference> references = RawReferencesIn(operation);
  if (operation.type == model::RecordType::kEvent || operation.type == model::RecordType::kFamily) {
    references.push_back(
        {model::RecordType::kSource, std::string(model::As<model::Citation>(set.cite).source())});
  }
  for (const RawReference& reference : references) {
    // A family needs its members to exist, so a new person is created before their families.
    if (operation.kind == v1::OPERATION_KIND_CREATE &&
        reference.target == model::RecordType::kFamily)
      continue;
    if (const std::optional<int> creator = creates.Find(reference.target, reference.text)) {
      PlaceInOrder(*creator, set, creates, seen, order);
    }
  }
  order.push_back(index);
}

}  // namespace

std::vector<int> WritingOrder(const ChangeSet& set) {
  const CreateIndex creates(set);
  std::set<int> seen;
  std::vector<int> order;
  for (const bool merges : {false, true}) {
    for (int index = 0; index < std::ssize(set.operations); ++index) {
      if ((set.operations[index].kind == v1::OPERATION_KIND_MERGE) != merges) continue;
      PlaceInOrder(index, set, creates, seen, order);
    }
  }
  return order;
}

}  // namespace gramps_mcp::write_service
