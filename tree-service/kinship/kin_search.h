#pragma once

#include "tree-service/kinship/kin_paths.h"

namespace gramps_mcp::tree_service {

// A breadth-first search that remembers how it came to each person.
class KinSearch {
 public:
  explicit KinSearch(PersonId start) : order_{start}, arrivals_{{start, {}}} {}

  // `expand` is given each person reached, nearest first, and returns whether to go on.
  template <typename Expand>
  void Run(const Expand& expand) {
    for (size_t at = 0; at < order_.size() && expand(order_[at]);) ++at;
  }

  void Reach(PersonId from, const KinStep& step) {
    if (Reached(step.person)) return;
    const Arrival arrival{from, step, DistanceOf(from) + 1};
    arrivals_.emplace(step.person, arrival);
    order_.push_back(step.person);
  }

  bool Reached(PersonId person) const { return arrivals_.contains(person); }
  size_t DistanceOf(PersonId person) const { return arrivals_.at(person).distance; }
  const std::vector<PersonId>& order() const { return order_; }

  KinPath PathTo(PersonId person) const {
    KinPath path;
    for (; person != order_.front(); person = arrivals_.at(person).from)
      path.push_back(arrivals_.at(person).step);
    std::ranges::reverse(path);
    return path;
  }

 private:
  struct Arrival {
    PersonId from;
    KinStep step;
    size_t distance;
  };

  std::vector<PersonId> order_;
  absl::flat_hash_map<PersonId, Arrival> arrivals_;
};

// Children of a family without parents are linked only to each other.
KinPath OrphanedSiblings(const Genealogy& tree, PersonId person);

// By no link that is looser than `loosest`.
KinSearch AncestorsOf(const Genealogy& tree, PersonId person, Descent loosest);

// Everybody who is fewer than `limit` steps away by any links, partners' too, or until `goal` is.
KinSearch KinOf(const Genealogy& tree, PersonId from, size_t limit,
                std::optional<PersonId> goal = std::nullopt);

}  // namespace gramps_mcp::tree_service
