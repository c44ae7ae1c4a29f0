#include "tree-service/privacy/personal_records.h"

#include "common/model/redaction.h"
#include "common/model/references.h"
#include "tree-service/privacy/living.h"

namespace gramps_mcp::tree_service {
namespace {

using model::RecordType;

bool IsPersonOrFamily(const Record& record) { return record.type() <= RecordType::kFamily; }

bool IsPrincipalIn(const Record& holder, const Record& event) {
  return std::ranges::any_of(holder.as<model::AnyRecord>().events(), [&](const auto link) {
    return link.ref() == event.handle() && IsPrincipal(link);
  });
}

}  // namespace

// Whether a record is hidden depends on the records that link to it. So all that lies downstream of
// a change is first taken to be shown, and then hidden again as far as the rules still say so.
class PersonalRecords::Updater {
 public:
  Updater(PersonalRecords& state, const Snapshot& whole, const RecordSet& stubs, int today)
      : state_(state), whole_(whole), stubs_(stubs), today_(today) {}

  std::vector<const Record*> Run(const Changes& changes,
                                 const std::vector<const Record*>& changed_stubs) && {
    absl::flat_hash_set<const Record*> changed(changed_stubs.begin(), changed_stubs.end());
    for (const Record* record : changed_stubs) {
      for (const Record* referrer : whole_.Referrers(record->handle())) changed.insert(referrer);
    }
    for (const auto& [before, after] : changes) {
      if (after != nullptr) changed.insert(after);
      if (before == nullptr) continue;
      changed.erase(before);
      state_.hidden_.Set(*before, false);
      if (IsPersonOrFamily(*before)) CutLinksOf(*before).Erase(before->handle());
      ReopenTargets(*before);
    }
    for (const Record* record : changed) {
      if (!IsPersonOrFamily(*record)) {
        Reopen(*record);
        continue;
      }
      FindCutLinks(*record);
      ReopenTargets(*record);
    }
    for (size_t at = 0; at < reopened_.size(); ++at)
      ReopenTargets(*reopened_[at]);  // NOLINT(modernize-loop-convert): it grows.
    HideUntilSettled();
    return std::move(reopened_);
  }

 private:
  CutLinks& CutLinksOf(const Record& holder) const {
    return state_.cut_links_[static_cast<size_t>(holder.type())];
  }
  bool IsStubPerson(const Record& record) const {
    return record.type() == RecordType::kPerson && stubs_.Has(record);
  }

  template <typename Visit>
  void ForEachTarget(const Record& record, const Visit& visit) const {
    record.ForEachLink([&](RecordType type, std::string_view handle) {
      if (type <= RecordType::kFamily) return;
      if (const SharedRecord& target = whole_.Find(type, handle)) visit(*target);
    });
  }

  void Reopen(const Record& record) {
    if (!pending_.insert(&record).second) return;
    reopened_.push_back(&record);
    state_.hidden_.Set(record, false);
  }

  void ReopenTargets(const Record& record) {
    ForEachTarget(record, [&](const Record& target) { Reopen(target); });
  }

  // In rounds, so that a source is judged once for all its citations and not once for each.
  void HideUntilSettled() {
    while (!pending_.empty()) {
      for (const Record* record : std::exchange(pending_, {})) {
        if (state_.hidden_.Has(*record) || !MustHide(*record)) continue;
        state_.hidden_.Set(*record, true);
        ForEachTarget(*record, [&](const Record& target) { pending_.insert(&target); });
      }
    }
  }

  void FindCutLinks(const Record& holder) {
    CutLinksOf(holder).Erase(holder.handle());
    bool touched = stubs_.Has(holder);
    holder.ForEachReference(
        [&](RecordType type, std::string_view handle) { touched |= stubs_.Has(type, handle); });
    if (!touched || IsStubPerson(holder)) return;
    const model::Redaction to_stubs{[&](const model::RecordKey& key) {
      return stubs_.Has(key.type, key.handle) ? model::Visibility::kStub
                                              : model::Visibility::kShown;
    }};
    const Json fields = holder.fields().Unpacked();
    std::set<model::RecordKey> cut = ReferencesOf(holder.type(), fields);
    for (const model::RecordKey& kept :
         ReferencesOf(holder.type(), Redact(holder.type(), fields, to_stubs)))
      cut.erase(kept);
    if (!cut.empty())
      CutLinksOf(holder).Set(holder.handle(),
                             std::make_shared<const std::set<model::RecordKey>>(std::move(cut)));
  }

  // Whether the link from `user` to `record` is not shown.
  bool IsCut(const Record& user, const Record& record) const {
    if (!IsPersonOrFamily(user)) return state_.hidden_.Has(user);
    const auto* cut = CutLinksOf(user).Find(user.handle());
    return IsStubPerson(user) ||
           (cut != nullptr && (*cut)->contains({record.type(), std::string(record.handle())}));
  }

  // Records of two types may share a handle, so not every referrer is a user.
  bool AnyUser(const Record& record, absl::FunctionRef<bool(const Record&)> test) const {
    return whole_.AnyReferrer(
        record.handle(), [&](const Record& from) { return test(from) && from.LinksTo(record); });
  }
  bool IsUsed(const Record& record) const {
    return AnyUser(record, [](const Record& /*user*/) { return true; });
  }

  bool MustHide(const Record& record) const {
    const auto is_cut = [&](const Record& user) { return IsCut(user, record); };
    switch (record.type()) {
      case RecordType::kEvent:
        return MustHideEvent(record);
      case RecordType::kNote:
        return LinksToLiving(record) || AnyUser(record, is_cut);
      case RecordType::kCitation:
      case RecordType::kMedia:
        return AnyUser(record, is_cut);
      default:
        return IsUsed(record) && !AnyUser(record, std::not_fn(is_cut));
    }
  }

  bool MustHideEvent(const Record& event) const {
    // A funeral stays the dead person's, whoever attended.
    const auto has_shown_principal = [&] {
      return AnyUser(event, [&](const Record& user) {
        return !stubs_.Has(user) && IsPrincipalIn(user, event);
      });
    };
    const auto hides_it = [&](const Record& user) {
      return IsCut(user, event) && (user.type() != RecordType::kPerson ||
                                    IsPrincipalIn(user, event) || !has_shown_principal());
    };
    if (AnyUser(event, hides_it)) return true;
    // A recent event that nobody has may have been taken from somebody who lives.
    const DateRange when = DateRange::Of(event.as<model::Event>().date());
    return when.known() && when.last + kLongestLife >= today_ && !IsUsed(event);
  }

  bool LinksToLiving(const Record& note) const {
    bool links = false;
    note.ForEachLink([&](RecordType /*type*/, std::string_view handle) {
      links |= stubs_.Has(RecordType::kPerson, handle);
    });
    return links;
  }

  PersonalRecords& state_;
  const Snapshot& whole_;
  const RecordSet& stubs_;
  const int today_;
  std::vector<const Record*> reopened_;
  absl::flat_hash_set<const Record*> pending_;
};

std::vector<const Record*> PersonalRecords::Update(const Snapshot& whole, const Changes& changes,
                                                   const RecordSet& stubs,
                                                   const std::vector<const Record*>& changed_stubs,
                                                   int today) {
  return Updater(*this, whole, stubs, today).Run(changes, changed_stubs);
}

}  // namespace gramps_mcp::tree_service
