#include "tree-service/privacy/visibility.h"

#include "common/model/references.h"
#include "tree-service/privacy/living.h"

namespace gramps_mcp::tree_service {
namespace {

bool HasPrivatePart(model::Packed value) {
  for (const model::Packed part : value) {
    if (part.name() == "private" ? part.integer() != 0 : HasPrivatePart(part)) return true;
  }
  return false;
}

std::set<model::RecordKey> TargetsOf(const Record& record) {
  std::set<model::RecordKey> targets;
  record.ForEachReference([&](model::RecordType type, std::string_view handle) {
    targets.insert({type, std::string(handle)});
  });
  return targets;
}

bool IsTouched(const Record& record, const Visibilities& visibilities) {
  bool touched = visibilities.Of(record) != model::Visibility::kShown;
  record.ForEachReference([&](model::RecordType type, std::string_view handle) {
    touched |= visibilities.Of(type, handle) != model::Visibility::kShown;
  });
  return touched;
}

void HidePrivateRecords(const Snapshot& whole, Visibilities& visibilities) {
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    for (const SharedRecord& record : whole.All(names.type).items()) {
      const bool of_private_source =
          names.type == model::RecordType::kCitation &&
          whole.FieldsOf(model::RecordType::kSource, (*record)["source_handle"].text())["private"]
              .integer();
      if ((*record)["private"].integer() != 0 || of_private_source)
        visibilities.Lower(names.type, record->handle(), model::Visibility::kHidden);
    }
  }
}

// The families in which the link to this child is private. The person names them too.
std::vector<std::string_view> PrivateHomes(const Snapshot& whole, const Record& person) {
  std::vector<std::string_view> parent_families;
  for (const model::Packed home : person["parent_family_list"]) {
    for (const model::Packed link :
         whole.FieldsOf(model::RecordType::kFamily, home.text())["child_ref_list"]) {
      if (link["ref"].text() == person.handle() && link["private"].integer() != 0)
        parent_families.push_back(home.text());
    }
  }
  return parent_families;
}

void StubTheLiving(const Genealogy& tree, Visibilities& visibilities) {
  const std::vector<bool> alive = WhoMayBeAlive(tree, Today());
  for (size_t number = 0; number < alive.size(); ++number) {
    if (!alive[number]) continue;
    const Genealogy::Person& person = tree.people()[number];
    visibilities.Lower(model::RecordType::kPerson, person.record->handle(),
                       model::Visibility::kStub);
    for (const int family : person.families)
      visibilities.Lower(model::RecordType::kFamily, tree.families()[family].record->handle(),
                         model::Visibility::kStub);
  }
}

// Follows the links that stubs have lost. Events, citations, notes and media tell of whoever holds
// them, so one such link hides them. Places, sources, repositories and tags serve many, and are
// hidden only if nothing else uses them.
class Belongings {
 public:
  Belongings(const Genealogy& tree, Visibilities& visibilities)
      : tree_(tree), visibilities_(visibilities) {}

  void Hide() {
    const Visibilities stubs = visibilities_;
    for (const model::RecordType type : {model::RecordType::kPerson, model::RecordType::kFamily}) {
      for (const SharedRecord& record : whole_.All(type).items()) {
        if (IsTouched(*record, stubs)) NoteLostLinks(*record, stubs.AsRedaction(false));
      }
    }
    for (const SharedRecord& note : whole_.All(model::RecordType::kNote).items()) {
      for (const std::string_view target : note->Links()) {
        if (stubs.Of(model::RecordType::kPerson, target) == model::Visibility::kStub)
          HideOne(*note);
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
  void NoteLostLinks(const Record& record, const model::Redaction& redaction) {
    std::set<model::RecordKey>
        kept;  // A living person keeps only families, which are never hidden so.
    if (record.type() == model::RecordType::kFamily ||
        visibilities_.Of(record) == model::Visibility::kShown)
      kept = model::ReferencesOf(
          record.type(), model::Redact(record.type(), record.fields().Unpacked(), redaction));
    for (const model::RecordKey& target : TargetsOf(record)) {
      if (!kept.contains(target)) lost_.emplace_back(&record, target);
    }
  }

  void HideOne(const Record& record) {
    if (!visibilities_.Lower(record.type(), record.handle(), model::Visibility::kHidden)) return;
    std::set<model::RecordKey> targets = TargetsOf(record);
    if (record.type() == model::RecordType::kNote)
      targets.merge(model::TextLinksOf(record.fields().Unpacked()));
    for (const model::RecordKey& target : targets) lost_.emplace_back(&record, target);
  }

  bool GoesWith(const Record& holder, const Record& record) {
    switch (record.type()) {
      case model::RecordType::kPerson:
      case model::RecordType::kFamily:
        return false;
      case model::RecordType::kEvent:
        return holder.type() != model::RecordType::kPerson || IsPrincipalIn(holder, record) ||
               !HasShownPrincipal(record);
      case model::RecordType::kCitation:
      case model::RecordType::kNote:
      case model::RecordType::kMedia:
        return true;
      default:
        const auto [users, fresh] = users_left_.try_emplace(&record);
        if (fresh) users->second = whole_.Referrers(record.handle()).size();
        return --users->second == 0;
    }
  }

  static bool IsPrincipalIn(const Record& holder, const Record& event) {
    for (const model::Packed link : holder["event_ref_list"]) {
      if (link["ref"].text() == event.handle() && IsPrincipal(link)) return true;
    }
    return false;
  }

  // A funeral stays the dead person's, whoever attended.
  bool HasShownPrincipal(const Record& event) const {
    return std::ranges::any_of(whole_.Referrers(event.handle()), [&](const Record* holder) {
      return visibilities_.Of(*holder) == model::Visibility::kShown &&
             IsPrincipalIn(*holder, event);
    });
  }

  const Genealogy& tree_;
  const Snapshot& whole_ = tree_.records();
  const int today_ = Today();
  Visibilities& visibilities_;
  std::vector<std::pair<const Record*, model::RecordKey>> lost_;
  absl::flat_hash_map<const Record*, size_t> users_left_;
};

}  // namespace

model::Visibility Visibilities::Of(model::RecordType type, std::string_view handle) const {
  const auto& visibilities = by_type_[static_cast<size_t>(type)];
  const auto found = visibilities.find(handle);
  return found == visibilities.end() ? model::Visibility::kShown : found->second;
}

bool Visibilities::Lower(model::RecordType type, std::string_view handle,
                         model::Visibility visibility) {
  model::Visibility& current = by_type_[static_cast<size_t>(type)][handle];
  return std::exchange(current, std::max(current, visibility)) < visibility;
}

model::Redaction Visibilities::AsRedaction(bool hides_private_parts) const {
  return {[this](const model::RecordKey& key) { return Of(key.type, key.handle); },
          hides_private_parts};
}

Visibilities DecideVisibilities(const Genealogy& whole, PrivacyPolicy hiding) {
  Visibilities visibilities;
  if (hiding.living) {
    StubTheLiving(whole, visibilities);
    // A private death must not show by making somebody visible.
    if (hiding.private_records) {
      const PrivacyPolicy only_private{.private_records = true};
      const Snapshot public_part(
          VisibleRecords(whole.records(), DecideVisibilities(whole, only_private), only_private),
          whole.records().dialect());
      StubTheLiving(Genealogy(public_part), visibilities);
    }
    Belongings(whole, visibilities).Hide();
  }
  if (hiding.private_records) HidePrivateRecords(whole.records(), visibilities);
  return visibilities;
}

std::vector<SharedRecord> VisibleRecords(const Snapshot& whole, const Visibilities& visibilities,
                                         PrivacyPolicy hiding) {
  const model::Redaction redaction = visibilities.AsRedaction(hiding.private_records);
  std::vector<SharedRecord> visible;
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    for (const SharedRecord& record : whole.All(names.type).items()) {
      if (visibilities.Of(*record) == model::Visibility::kHidden) continue;
      const std::vector<std::string_view> private_homes =
          hiding.private_records ? PrivateHomes(whole, *record) : std::vector<std::string_view>();
      if (!IsTouched(*record, visibilities) && private_homes.empty() &&
          !(hiding.private_records && HasPrivatePart(record->fields()))) {
        visible.push_back(record);
        continue;
      }
      Json fields = model::Redact(names.type, record->fields().Unpacked(), redaction);
      for (const std::string_view home : private_homes)
        std::erase(fields["parent_family_list"].get_ref<Json::array_t&>(), Json(home));
      visible.push_back(std::make_shared<const Record>(names.type, fields));
    }
  }
  return visible;
}

}  // namespace gramps_mcp::tree_service
