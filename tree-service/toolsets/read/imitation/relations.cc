#include "tree-service/toolsets/read/imitation/relations.h"

#include <span>

#include "absl/algorithm/container.h"
#include "tree-service/toolsets/read/imitation/kinship_words.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Gramps looks this far first, and so misses a nearer link that has one long side.
constexpr size_t kNearDepth = 5;

Json RelationAnswer(std::string_view name, int64_t up = -1, int64_t down = -1) {
  return {{"relationship_string", name},
          {"distance_common_origin", up},
          {"distance_common_other", down}};
}

// Chooses among kinships that are equally near and have different names. Null if that is irregular.
const Kinship* Preferred(std::span<const Kinship> nearest) {
  const auto direct = absl::c_find_if(
      nearest, [](const Kinship& kinship) { return kinship.up.empty() || kinship.down.empty(); });
  if (direct != nearest.end()) return &*direct;
  constexpr std::string_view kBestLastSteps = "amfMF";
  const auto rank = [&](const Kinship& kinship) {
    return std::pair(kBestLastSteps.find(kinship.up.back()),
                     kBestLastSteps.find(kinship.down.back()));
  };
  const Kinship* best = &nearest.front();
  for (const Kinship& kinship : nearest) {
    if (std::max(rank(kinship).first, rank(kinship).second) == std::string_view::npos)
      return nullptr;
    if ((kinship.IsByBirth() && !best->IsByBirth()) || rank(kinship) < rank(*best)) best = &kinship;
  }
  return best;
}

}  // namespace

std::optional<Json> ClosestRelation(const Snapshot& tree, const Record& first, const Record& second,
                                    size_t depth) {
  if (&first == &second) return RelationAnswer("");
  const std::optional<std::string> partner = PartnerName(tree, first, second);
  if (!partner) return std::nullopt;
  if (!partner->empty()) return RelationAnswer(*partner);

  auto found = FindKinships(tree, first, second, std::min(depth, kNearDepth));
  if (found && found->empty()) found = FindKinships(tree, first, second, depth);
  if (!found) return std::nullopt;
  if (found->empty()) return RelationAnswer("");
  const auto goes_across = [](const Kinship& kinship) { return kinship.up.ends_with('s'); };
  if (found->size() > 1 && absl::c_any_of(*found, goes_across)) return std::nullopt;

  const size_t least = found->front().Distance();
  std::erase_if(*found, [&](const Kinship& kinship) { return kinship.Distance() != least; });
  const auto name_of =
      std::bind_front(KinshipName, std::cref(tree), std::cref(first), std::cref(second));
  const bool all_alike = absl::c_all_of(
      *found, [&](const Kinship& kinship) { return name_of(kinship) == name_of(found->front()); });
  const Kinship* chosen = all_alike ? &found->front() : Preferred(*found);
  const std::optional<std::string> name = chosen == nullptr ? std::nullopt : name_of(*chosen);
  if (!name) return std::nullopt;
  return RelationAnswer(*name, std::ssize(chosen->up), std::ssize(chosen->down));
}

std::optional<Json> AllRelations(const Snapshot& tree, const Record& first, const Record& second,
                                 size_t depth) {
  Json none = Json::array({Json::object()});
  if (&first == &second) return none;
  const std::optional<std::string> partner = PartnerName(tree, first, second);
  const auto found = FindKinships(tree, first, second, depth);
  if (!partner || !found) return std::nullopt;

  Json entries = Json::array();
  const auto ancestors_of = [&](const std::string& name) -> Json& {
    for (Json& entry : entries) {
      if (entry["relationship_string"] == name) return entry["common_ancestors"];
    }
    entries.push_back({{"relationship_string", name}, {"common_ancestors", Json::array()}});
    return entries.back()["common_ancestors"];
  };
  if (!partner->empty()) ancestors_of(*partner);
  for (const Kinship& kinship : *found) {
    const std::optional<std::string> name = KinshipName(tree, first, second, kinship);
    if (!name) return std::nullopt;
    std::ranges::copy(kinship.ancestors, std::back_inserter(ancestors_of(*name)));
  }
  return entries.empty() ? none : entries;
}

}  // namespace gramps_mcp::tree_service::read
