#pragma once

#include <deque>

#include "tree-service/kinship/kin_search.h"
#include "tree-service/kinship/relationship.h"

namespace gramps_mcp::tree_service {

// Everybody to whom one person is linked through a common ancestor, each by the shortest such way.
// The time follows their number.
class BloodRelatives {
 public:
  struct Way {
    size_t up = 0;
    size_t down = 0;
  };
  struct Limits {
    Descent loosest = Descent::kBirth;
    size_t up = SIZE_MAX;
    size_t down = SIZE_MAX;
    size_t steps = SIZE_MAX;
  };

  // `tree` must outlive this object.
  BloodRelatives(const Genealogy& tree, PersonId from, const Limits& limits);

  // The nearest first, starting with the person.
  const std::vector<PersonId>& people() const { return people_; }
  Way WayTo(PersonId relative) const { return Chosen(relative).way; }
  KinPath PathTo(PersonId relative) const;

 private:
  struct Arrival {
    Way way;
    size_t length = 0;
    PersonId from;
    KinStep step;  // Unused for an ancestor, whose `way.down` is 0.
  };
  // Of equally short ways: that with the fewest generations up, and that with the most.
  using Arrivals = std::array<Arrival, 2>;

  size_t ChoiceFor(PersonId relative) const;
  const Arrival& Chosen(PersonId relative) const {
    return arrivals_.at(relative)[ChoiceFor(relative)];
  }

  const Genealogy& tree_;
  const KinSearch ancestors_;
  std::vector<PersonId> people_;
  absl::flat_hash_map<PersonId, Arrivals> arrivals_;
};

// Those who have one relationship to a person.
class Relatives {
 public:
  // `tree` must outlive this object.
  Relatives(const Genealogy& tree, PersonId from, const Relationship& wanted);

  // How many steps away somebody is, if they are such a relative.
  std::optional<size_t> DistanceOf(PersonId person) const;
  std::string NameOf(PersonId relative) const;

  // Those who would be such relatives, but for an adoption or a step or foster link.
  const std::vector<PersonId>& not_by_birth() const { return not_by_birth_; }

 private:
  struct Found {
    size_t distance;
    const BloodRelatives* among;  // Null if they are in `by_any_link_`.
  };

  void FindByBirth(const Relationship& wanted);
  void FindByName(const Relationship& wanted);

  const Genealogy& tree_;
  const PersonId from_;
  std::deque<BloodRelatives> by_ancestors_;
  std::optional<KinSearch> by_any_link_;
  absl::flat_hash_map<PersonId, Found> found_;
  std::vector<PersonId> not_by_birth_;
};

}  // namespace gramps_mcp::tree_service
