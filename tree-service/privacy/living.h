#pragma once

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

inline constexpr int kLongestLife = Years(110);

// Who in a genealogy may be alive: everybody, unless something records their death, or their own or
// their relatives' dates show that they were born too long ago. Copies share their storage.
class Living {
 public:
  // What one person's own events say.
  struct Evidence {
    friend bool operator==(const Evidence&, const Evidence&) = default;

    int born_by = kEndOfTime;
    int died_by = kEndOfTime;
    bool birth_is_dated = false;  // Relatives' dates are then ignored, since a link may be wrong.
  };

  explicit Living(int today) : today_(today) {}

  // Follows an update of `tree`. A date passes between relatives until it meets somebody with a
  // dated birth, so the work after a changed date or link reaches that far.
  void Update(const Genealogy& tree, const Genealogy::Delta& delta);

  int today() const { return today_; }
  bool MayBeAlive(PersonId person) const { return lives_[person].may_be_alive; }

  // Those for whom the last update changed that answer.
  const std::vector<PersonId>& changed() const { return *changed_; }

 private:
  struct Life {
    Evidence evidence;
    int born_by = kEndOfTime;  // With what the relatives' dates add.
    bool may_be_alive = false;
  };

  int today_;
  IdTable<PersonId, Life> lives_;
  std::shared_ptr<const std::vector<PersonId>> changed_;
};

}  // namespace gramps_mcp::tree_service
