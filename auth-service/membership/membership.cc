#include "auth-service/membership/membership.h"

#include "absl/algorithm/container.h"
#include "absl/time/clock.h"
#include "auth-service/membership/member_list.h"
#include "common/base/log.h"
#include "common/base/text.h"

namespace gramps_mcp::auth_service {
namespace {

constexpr absl::Duration kRenewalTimeout = absl::Minutes(1);
constexpr absl::Duration kPauseAfterFailedRenewal = absl::Seconds(1);

// How long into a renewal calls still wait for it: those that need the list, and those whose user
// may merely have been added to it. Among many trees some list is always old, and such a user gets
// the new tree with a later call instead.
constexpr absl::Duration kPatienceIfNeeded = absl::Seconds(6);
constexpr absl::Duration kPatienceOtherwise = absl::Seconds(1);
constexpr size_t kFewTrees = 8;

}  // namespace

std::vector<Membership::SharedRoster> Membership::RostersOf(const std::vector<std::string>& among) {
  if (std::shared_ptr<const gramps::TreeList> list = trees_.List(); list != followed_) {
    std::map<const gramps::Tree*, SharedRoster> old;
    for (SharedRoster& roster : std::exchange(rosters_, {})) old[&roster->tree] = roster;
    bool store_answers = true;
    for (gramps::Tree* tree : list->all) {
      SharedRoster& roster = rosters_.emplace_back(old[tree]);
      if (roster) continue;
      roster = std::make_shared<Roster>(*tree);
      if (!store_answers) continue;
      absl::StatusOr<v1::MemberList> stored = StoredMembers(*tree, store_);
      store_answers = !absl::IsUnavailable(stored.status());
      if (stored.ok()) roster->list = *std::move(stored);
    }
    followed_ = std::move(list);
  }
  if (among.empty()) return rosters_;
  std::vector<SharedRoster> chosen;
  for (const std::string& id : among) {
    if (followed_->positions.contains(id)) chosen.push_back(rosters_[followed_->positions.at(id)]);
  }
  return chosen;
}

absl::Duration Membership::AgeOf(const Roster& roster) const {
  if (!roster.list) return absl::InfiniteDuration();
  return clock_.TimeNow() - absl::FromUnixMillis(roster.list->fetch_time_ms());
}

bool Membership::IsUsable(const Roster& roster) const {
  return AgeOf(roster) < options_.member_list_lifetime + kMemberListAfterlife;
}

void Membership::MaybeRenew(const SharedRoster& roster, bool at_once) {
  using enum Roster::State;
  if (roster->state == kRenewing || (roster->state == kQueued && !at_once) ||
      AgeOf(*roster) < options_.member_list_lifetime ||
      (roster->failure_time &&
       clock_.TimeNow() < *roster->failure_time + kPauseAfterFailedRenewal)) {
    return;
  }
  roster->state = at_once ? kRenewing : kQueued;
  roster->state_time = absl::Now();
  std::erase_if(threads_, [](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  if (at_once) {
    threads_.push_back(std::async(std::launch::async, &Membership::Renew, this, roster));
    return;
  }
  const auto [queue, is_new] = queues_.try_emplace(&roster->tree.backend());
  queue->second.push_back(roster);
  if (is_new) {
    threads_.push_back(
        std::async(std::launch::async, &Membership::RenewQueued, this, queue->first));
  }
}

void Membership::RenewQueued(const gramps::Backend* backend) {
  const auto next = [&]() -> SharedRoster {
    const MutexLock lock(mutex_);
    for (auto& queue = queues_[backend]; !queue.empty() && !stopping_.stop_requested();
         queue.pop_front()) {
      if (queue.front()->state != Roster::State::kQueued) continue;
      queue.front()->state = Roster::State::kRenewing;
      return queue.front();
    }
    queues_.erase(backend);
    return nullptr;
  };
  while (const SharedRoster roster = next()) Renew(roster);
}

void Membership::Renew(const SharedRoster& roster) {
  MemberListLookup lookup =
      LookUpMembers(roster->tree, store_, clock_, options_.member_list_lifetime,
                    Deadline::In(kRenewalTimeout).Until(stopping_.get_token()));
  const MutexLock lock(mutex_);
  if (!lookup.status.ok() && !roster->failure_time && !stopping_.stop_requested()) {
    Log(Level::kWarning, "Cannot list the users of tree ", Quote(roster->tree.id()), ": ",
        lookup.status.message());
  }
  if (lookup.list) roster->list = std::move(lookup.list);
  roster->failure_time = lookup.status.ok() ? std::nullopt : std::optional(clock_.TimeNow());
  roster->refused = absl::IsFailedPrecondition(lookup.status);
  roster->state = Roster::State::kAtRest;
  ++roster->renewals;
  renewed_.NotifyAll();
}

absl::Duration Membership::PatienceWith(const Roster& roster, bool needed, bool few_trees) const {
  if (needed)
    return roster.failure_time && IsUsable(roster) ? kPatienceOtherwise : kPatienceIfNeeded;
  if (roster.failure_time || !few_trees) return absl::ZeroDuration();
  // Clients keep the first tools that they are offered, so a first list is worth waiting for.
  return roster.list ? kPatienceOtherwise : kPatienceIfNeeded;
}

UserRoles Membership::RolesOf(const std::string& email, const std::vector<std::string>& among,
                              const Deadline& deadline) {
  UserRoles user{.email = email, .admin = options_.admins.contains(email)};
  if (user.admin) return user;

  const MutexLock lock(mutex_);
  const std::vector<SharedRoster> rosters = RostersOf(among);
  const bool few_trees = rosters.size() <= kFewTrees;
  const auto lists_them = [&](const SharedRoster& roster) { return roster->Lists(email); };
  for (const SharedRoster& roster : rosters) MaybeRenew(roster, few_trees || lists_them(roster));
  const bool has_sound_tree = absl::c_any_of(rosters, [&](const SharedRoster& roster) {
    return lists_them(roster) && !roster->failure_time;
  });
  bool known = absl::c_any_of(rosters, lists_them);
  for (const SharedRoster& roster : rosters) {
    for (const int64_t renewals = roster->renewals;
         roster->state != Roster::State::kAtRest && roster->renewals == renewals;) {
      // A tree that is failing must not hold up their work in another.
      const bool needed =
          !known || (lists_them(roster) && !(roster->failure_time && has_sound_tree));
      const absl::Duration patience = PatienceWith(*roster, needed, few_trees);
      if (absl::Now() >= roster->state_time + patience || !deadline.Check().ok()) break;
      renewed_.Wait(mutex_, deadline.Within(roster->state_time + patience - absl::Now()));
      known = absl::c_any_of(rosters, lists_them);
    }
  }
  for (const SharedRoster& roster : rosters) {
    // Nobody is told "no" by a tree whose turn to be asked has not come.
    user.incomplete |= !known && roster->state != Roster::State::kAtRest && !roster->failure_time;
    if (!IsUsable(*roster)) {
      user.incomplete |= roster->list ? lists_them(roster) : !roster->refused;
    } else if (lists_them(roster)) {
      user.roles[roster->tree.id()] = static_cast<GrampsRole>(roster->list->roles().at(email));
    }
  }
  return user;
}

}  // namespace gramps_mcp::auth_service
