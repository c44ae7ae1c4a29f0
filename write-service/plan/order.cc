#include "write-service/plan/order.h"

#include "write-service/plan/mentions.h"
#include "write-service/plan/names.h"

namespace gramps_mcp::write_service {
namespace {

void PlaceInOrder(int index, const ChangeSet& set, const Creators& creators, std::set<int>& seen,
                  std::vector<int>& order) {
  if (!seen.insert(index).second) return;
  const Operation& operation = set.operations[index];
  std::vector<Mention> mentions = MentionsIn(operation);
  if (operation.type == model::RecordType::kEvent || operation.type == model::RecordType::kFamily) {
    mentions.push_back(
        {model::RecordType::kSource, json::Text(json::At(set.cite, "source_handle"))});
  }
  for (const Mention& mention : mentions) {
    // A family needs its members to exist, so a new person cannot wait for their families.
    if (operation.kind == Operation::Kind::kCreate && mention.target == model::RecordType::kFamily)
      continue;
    if (const std::optional<int> creator = creators.Find(mention.target, mention.text)) {
      PlaceInOrder(*creator, set, creators, seen, order);
    }
  }
  order.push_back(index);
}

}  // namespace

std::vector<int> WritingOrder(const ChangeSet& set) {
  const Creators creators(set);
  std::set<int> seen;
  std::vector<int> order;
  for (const bool merges : {false, true}) {
    for (int index = 0; index < std::ssize(set.operations); ++index) {
      if ((set.operations[index].kind == Operation::Kind::kMerge) != merges) continue;
      PlaceInOrder(index, set, creators, seen, order);
    }
  }
  return order;
}

}  // namespace gramps_mcp::write_service
