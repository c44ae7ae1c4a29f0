#include "auth-service/membership/membership.h"

#include "absl/algorithm/container.h"
#include "absl/time/clock.h"
#include "auth-service/membership/member_list.h"
#include "common/base/log.h"
#include "common/base/text.h"

namespace gramps_mcp {
namespace {

constexpr absl::Duration kRenewalTimeout = absl::Minutes(1);
constexpr absl::Duration kPauseAfterFailedRenewal = absl::Seconds(1);

// How long into a renewal calls still wait for it: those that need the list, and those whose user
// may merely have been added to it.
constexpr absl::Duration kPatienceIfNeeded = absl::Seconds(6);
constexpr absl::Duration kPatienceOtherwise = absl::Seconds(1);

}  // namespace

Membership::Membership(const Trees& trees, Store& store, absl::Clock& clock,
                       const AuthOptions& options)
    : store_(store), clock_(clock), options_(options) {
  for (const auto& tree : trees.all()) rosters_.push_back({.tree = *tree});
}

absl::Duration Membership::AgeOf(const Roster& roster) const {
  if (!roster.list) return absl::InfiniteDuration();
  return clock_.TimeNow() - absl::FromUnixMillis(roster.list->fetch_time_ms());
}

bool Membership::IsUsable(const Roster& roster) const {
  return AgeOf(roster) < options_.member_list_lifetime + kMemberListAfterlife;
}

void Membership::MaybeRenew(Roster& roster) {
  if (roster.renewing_since || AgeOf(roster) < options_.member_list_lifetime) return;
  if (roster.failure_time && clock_.TimeNow() < *roster.failure_time + kPauseAfterFailedRenewal) {
    return;
  }
  roster.renewing_since = absl::Now();
  roster.renewer = std::jthread([this, &roster] {
    MemberListLookup lookup =
        LookUpMembers(roster.tree, store_, clock_, options_.member_list_lifetime,
                      Deadline(absl::Now() + kRenewalTimeout, [this] { return stopping_.load(); }));
    const MutexLock lock(mutex_);
    if (!lookup.status.ok() && !roster.failure_time && !stopping_) {
      Log(Level::kWarning, "Cannot list the users of tree ", Quote(roster.tree.id()), ": ",
          lookup.status.message());
    }
    if (lookup.list) roster.list = std::move(lookup.list);
    roster.failure_time = lookup.status.ok() ? std::nullopt : std::optional(clock_.TimeNow());
    roster.renewing_since.reset();
    renewed_.NotifyAll();
  });
}

absl::Duration Membership::PatienceWith(const Roster& roster, bool needed) const {
  if (!roster.failure_time) return needed || !roster.list ? kPatienceIfNeeded : kPatienceOtherwise;
  if (!needed) return absl::ZeroDuration();
  return IsUsable(roster) ? kPatienceOtherwise : kPatienceIfNeeded;
}

Standing Membership::StandingOf(const std::string& email, const std::vector<std::string>& among,
                                const Deadline& deadline) {
  Standing standing{.email = email, .admin = options_.admins.contains(email)};
  if (standing.admin) return standing;

  const MutexLock lock(mutex_);
  std::vector<const Roster*> rosters;
  for (Roster& roster : rosters_) {
    if (!among.empty() && !absl::c_contains(among, roster.tree.id())) continue;
    MaybeRenew(roster);
    rosters.push_back(&roster);
  }
  const auto lists_them = [&](const Roster* roster) { return roster->Lists(email); };
  for (const Roster* roster : rosters) {
    const std::optional<absl::Time> since = roster->renewing_since;
    while (since && roster->renewing_since == since && deadline.Check().ok()) {
      const bool needed = lists_them(roster) || absl::c_none_of(rosters, lists_them);
      if (absl::Now() >= *since + PatienceWith(*roster, needed)) break;
      renewed_.Wait(mutex_, Deadline::kPollInterval);
    }
    if (!IsUsable(*roster)) {
      standing.incomplete |= !roster->list || lists_them(roster);
    } else if (lists_them(roster)) {
      standing.roles[roster->tree.id()] = static_cast<GrampsRole>(roster->list->roles().at(email));
    }
  }
  return standing;
}

}  // namespace gramps_mcp
