#include "tree-service/view/privacy.h"

#include "common/gramps/references.h"
#include "tree-service/view/living.h"

namespace gramps_mcp {
namespace {

bool HasPrivatePart(Packed value) {
  for (const Packed part : value) {
    if (part.name() == "private" ? part.integer() != 0 : HasPrivatePart(part)) return true;
  }
  return false;
}

std::set<RecordKey> TargetsOf(const Record& record) {
  std::set<RecordKey> targets;
  record.ForEachReference([&](RecordType type, std::string_view handle) {
    targets.insert({type, std::string(handle)});
  });
  return targets;
}

bool IsTouched(const Record& record, const Sights& sights) {
  bool touched = sights.Of(record) != Sight::kShown;
  record.ForEachReference([&](RecordType type, std::string_view handle) {
    touched |= sights.Of(type, handle) != Sight::kShown;
  });
  return touched;
}

void HidePrivateRecords(const Snapshot& whole, Sights& sights) {
  for (const RecordTypeNames& names : kRecordTypes) {
    for (const SharedRecord& record : whole.All(names.type).items()) {
      const bool of_private_source =
          names.type == RecordType::kCitation &&
          whole.FieldsOf(RecordType::kSource, (*record)["source_handle"].text())["private"]
              .integer();
      if ((*record)["private"].integer() != 0 || of_private_source)
        sights.Lower(names.type, record->handle(), Sight::kHidden);
    }
  }
}

// The families in which the link to this child is private. The person names them too.
std::vector<std::string_view> PrivateHomes(const Snapshot& whole, const Record& person) {
  std::vector<std::string_view> homes;
  for (const Packed home : person["parent_family_list"]) {
    for (const Packed link : whole.FieldsOf(RecordType::kFamily, home.text())["child_ref_list"]) {
      if (link["ref"].text() == person.handle() && link["private"].integer() != 0)
        homes.push_back(home.text());
    }
  }
  return homes;
}

void StubTheLiving(const Genealogy& tree, Sights& sights) {
  const std::vector<bool> alive = WhoMayBeAlive(tree, Today());
  for (size_t number = 0; number < alive.size(); ++number) {
    if (!alive[number]) continue;
    const Genealogy::Person& person = tree.people()[number];
    sights.Lower(RecordType::kPerson, person.record->handle(), Sight::kStub);
    for (const int family : person.families)
      sights.Lower(RecordType::kFamily, tree.families()[family].record->handle(), Sight::kStub);
  }
}

// Follows the links that stubs have lost. Events, citations, notes and media tell of whoever holds
// them, so one such link hides them. Places, sources, repositories and tags serve many, and are
// hidden only if nothing else uses them.
class Belongings {
 public:
  Belongings(const Genealogy& tree, Sights& sights) : tree_(tree), sights_(sights) {}

  void Hide() {
    const Sights stubs = sights_;
    for (const RecordType type : {RecordType::kPerson, RecordType::kFamily}) {
      for (const SharedRecord& record : whole_.All(type).items()) {
        if (IsTouched(*record, stubs)) NoteLostLinks(*record, stubs.AsVeil(false));
      }
    }
    for (const SharedRecord& note : whole_.All(RecordType::kNote).items()) {
      for (const std::string_view target : note->Links()) {
        if (stubs.Of(RecordType::kPerson, target) == Sight::kStub) HideOne(*note);
      }
    }
    // A recent event that nobody has may have been taken from somebody who lives.
    for (const Genealogy::Event& event : tree_.events()) {
      const bool recent = event.when.known() && event.when.last + kLongestLife >= today_;
      if (recent && whole_.Referrers(event.record->handle()).empty()) HideOne(*event.record);
    }
    while (!lost_.empty()) {
      const auto [holder, target] = std::move(lost_.back());
      lost_.pop_back();
      const SharedRecord& record = whole_.Find(target.type, target.handle);
      if (record && GoesWith(*holder, *record)) HideOne(*record);
    }
  }

 private:
  void NoteLostLinks(const Record& record, const Veil& veil) {
    std::set<RecordKey> kept;  // A living person keeps only families, which are never hidden so.
    if (record.type() == RecordType::kFamily || sights_.Of(record) == Sight::kShown)
      kept = ReferencesOf(record.type(), Veiled(record.type(), record.fields().Unpacked(), veil));
    for (const RecordKey& target : TargetsOf(record)) {
      if (!kept.contains(target)) lost_.emplace_back(&record, target);
    }
  }

  void HideOne(const Record& record) {
    if (!sights_.Lower(record.type(), record.handle(), Sight::kHidden)) return;
    std::set<RecordKey> targets = TargetsOf(record);
    if (record.type() == RecordType::kNote) targets.merge(TextLinksOf(record.fields().Unpacked()));
    for (const RecordKey& target : targets) lost_.emplace_back(&record, target);
  }

  bool GoesWith(const Record& holder, const Record& record) {
    switch (record.type()) {
      case RecordType::kPerson:
      case RecordType::kFamily:
        return false;
      case RecordType::kEvent:
        return holder.type() != RecordType::kPerson || IsPrincipalIn(holder, record) ||
               !HasShownPrincipal(record);
      case RecordType::kCitation:
      case RecordType::kNote:
      case RecordType::kMedia:
        return true;
      default:
        const auto [users, fresh] = users_left_.try_emplace(&record);
        if (fresh) users->second = whole_.Referrers(record.handle()).size();
        return --users->second == 0;
    }
  }

  static bool IsPrincipalIn(const Record& holder, const Record& event) {
    for (const Packed link : holder["event_ref_list"]) {
      if (link["ref"].text() == event.handle() && IsPrincipal(link)) return true;
    }
    return false;
  }

  // A funeral stays the dead person's, whoever attended.
  bool HasShownPrincipal(const Record& event) const {
    return std::ranges::any_of(whole_.Referrers(event.handle()), [&](const Record* holder) {
      return sights_.Of(*holder) == Sight::kShown && IsPrincipalIn(*holder, event);
    });
  }

  const Genealogy& tree_;
  const Snapshot& whole_ = tree_.records();
  const int today_ = Today();
  Sights& sights_;
  std::vector<std::pair<const Record*, RecordKey>> lost_;
  absl::flat_hash_map<const Record*, size_t> users_left_;
};

}  // namespace

Sight Sights::Of(RecordType type, std::string_view handle) const {
  const auto& sights = by_type_[static_cast<size_t>(type)];
  const auto found = sights.find(handle);
  return found == sights.end() ? Sight::kShown : found->second;
}

bool Sights::Lower(RecordType type, std::string_view handle, Sight sight) {
  Sight& current = by_type_[static_cast<size_t>(type)][handle];
  return std::exchange(current, std::max(current, sight)) < sight;
}

Veil Sights::AsVeil(bool hides_private_parts) const {
  return {[this](const RecordKey& key) { return Of(key.type, key.handle); }, hides_private_parts};
}

Sights DecideSights(const Genealogy& whole, Hiding hiding) {
  Sights sights;
  if (hiding.living) {
    StubTheLiving(whole, sights);
    // A private death must not show by making somebody visible.
    if (hiding.private_records) {
      const Hiding only_private{.private_records = true};
      const Snapshot public_part(
          VisibleRecords(whole.records(), DecideSights(whole, only_private), only_private),
          whole.records().dialect());
      StubTheLiving(Genealogy(public_part), sights);
    }
    Belongings(whole, sights).Hide();
  }
  if (hiding.private_records) HidePrivateRecords(whole.records(), sights);
  return sights;
}

std::vector<SharedRecord> VisibleRecords(const Snapshot& whole, const Sights& sights,
                                         Hiding hiding) {
  const Veil veil = sights.AsVeil(hiding.private_records);
  std::vector<SharedRecord> visible;
  for (const RecordTypeNames& names : kRecordTypes) {
    for (const SharedRecord& record : whole.All(names.type).items()) {
      if (sights.Of(*record) == Sight::kHidden) continue;
      const std::vector<std::string_view> private_homes =
          hiding.private_records ? PrivateHomes(whole, *record) : std::vector<std::string_view>();
      if (!IsTouched(*record, sights) && private_homes.empty() &&
          !(hiding.private_records && HasPrivatePart(record->fields()))) {
        visible.push_back(record);
        continue;
      }
      Json fields = Veiled(names.type, record->fields().Unpacked(), veil);
      for (const std::string_view home : private_homes)
        std::erase(fields["parent_family_list"].get_ref<Json::array_t&>(), Json(home));
      visible.push_back(std::make_shared<const Record>(names.type, fields));
    }
  }
  return visible;
}

}  // namespace gramps_mcp
