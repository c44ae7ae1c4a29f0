#include "tree-service/toolsets/research/inspection.h"

#include "absl/strings/str_join.h"
#include "tree-service/matching/resemblance.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kMaxLookAlikes = 3;

// Less than for a duplicate: a new record is often little more than a name, and a look is cheap.
constexpr double kLookAlikePoints = 3;

void AddName(const Record& record, v1::InspectResponse::Caution& caution) {
  v1::RecordName& name = *caution.add_records();
  name.set_class_name(model::NamesOf(record.type()).class_name);
  name.set_handle(record.handle());
}

// The changed records with all that their dates and names are judged by, before and after.
class Neighbourhood {
 public:
  Neighbourhood(const Snapshot& tree, const Snapshot::Edits& edits) : tree_(tree), edits_(edits) {
    for (const auto& [key, record] : edits) keys_.insert(key);
    AddReferrers(model::RecordType::kEvent);
    for (const model::RecordType type :
         {model::RecordType::kFamily, model::RecordType::kPerson, model::RecordType::kEvent})
      AddTargets(type);
    for (size_t known = 0; known != keys_.size();) {
      known = keys_.size();
      AddTargets(model::RecordType::kPlace);
    }
  }

  std::vector<SharedRecord> Records(bool edited) const {
    std::vector<SharedRecord> records;
    for (const model::RecordKey& key : keys_) {
      if (const SharedRecord& record = edited ? After(key) : tree_.Find(key.type, key.handle))
        records.push_back(record);
    }
    return records;
  }

 private:
  const SharedRecord& After(const model::RecordKey& key) const {
    return edits_.contains(key) ? edits_.at(key) : tree_.Find(key.type, key.handle);
  }

  void AddReferrers(model::RecordType of_type) {
    for (const auto& [key, record] : edits_) {
      if (key.type != of_type) continue;
      for (const Record* from : tree_.Referrers(key.handle))
        keys_.insert({from->type(), std::string(from->handle())});
    }
  }

  void AddTargets(model::RecordType wanted) {
    for (const SharedRecord& record : Records(/*edited=*/true)) {
      record->ForEachReference([&](model::RecordType type, std::string_view handle) {
        if (type == wanted) keys_.insert({type, std::string(handle)});
      });
    }
  }

  const Snapshot& tree_;
  const Snapshot::Edits& edits_;
  std::set<model::RecordKey> keys_;
};

void WarnOfNewDates(const View& before, const View& after, v1::InspectResponse& response) {
  Findings old, now;
  CheckDates(before, Scope(), old);
  CheckDates(after, Scope(), now);
  std::set<std::string> known;
  for (const Finding& finding : old)
    known.insert(finding.explain(Phrases(before.genealogy())).message);
  for (const Finding& finding : now) {
    std::string message = finding.explain(Phrases(after.genealogy())).message;
    if (known.contains(message)) continue;
    v1::InspectResponse::Caution& caution = *response.add_cautions();
    caution.set_text((finding.kind == Finding::Kind::kImpossible ? "Impossible: " : "Unlikely: ") +
                     message);
    // The events come last, and are what an operation is most likely about.
    for (const Record* record : std::views::reverse(finding.records)) AddName(*record, caution);
  }
}

void WarnOfLookAlikes(const Genealogy& tree, const Genealogy& planned, const Record& fresh,
                      const Snapshot::Edits& edits, v1::InspectResponse& response) {
  std::vector<std::pair<Resemblance, const Record*>> alike;
  const auto consider = [&](const Record& other, Resemblance resemblance) {
    if (resemblance.points < kLookAlikePoints) return;
    const auto edit = edits.find({other.type(), std::string(other.handle())});
    if (edit == edits.end() || edit->second) alike.emplace_back(std::move(resemblance), &other);
  };
  if (fresh.type() == model::RecordType::kPerson) {
    const PersonIn person{&planned, planned.people().Of(fresh)};
    for (const PersonId other : tree.people().ids())
      consider(*tree[other].record, ComparePeople(person, {&tree, other}));
  } else {
    const PlaceOrSource entry = PlaceOrSource::Of(planned, fresh);
    for (const Record* other : tree.records().ById(fresh.type()).items())
      consider(*other, ComparePlacesOrSources(entry, PlaceOrSource::Of(tree, *other)));
  }
  std::ranges::stable_sort(alike, {}, [](const auto& match) { return -match.first.points; });
  const Phrases phrases(tree);
  for (const auto& [resemblance, other] : alike | std::views::take(kMaxLookAlikes)) {
    const std::string life =
        fresh.type() == model::RecordType::kPerson ? phrases.Life(tree.people().Of(*other)) : "";
    v1::InspectResponse::Caution& caution = *response.add_cautions();
    AddName(fresh, caution);
    caution.set_text(absl::StrCat(
        "This may already be in the tree as ", phrases.Label(*other), life.empty() ? "" : ", ",
        life, ": ",
        absl::StrJoin(resemblance.reasons, ", ",
                      [](std::string* out, const Resemblance::Reason& reason) {
                        absl::StrAppend(out, reason.points > 0 ? "" : "but ", reason.text);
                      }),
        "."));
  }
}

}  // namespace

v1::ScreenResponse LookUpVisibility(const View& view, const v1::ScreenRequest& request) {
  v1::ScreenResponse response;
  for (const v1::RecordName& name : request.records()) {
    const std::optional<model::RecordType> type = model::RecordTypeNamed(name.class_name());
    const model::Visibility visibility =
        type ? view.VisibilityOf(*type, name.handle()) : model::Visibility::kHidden;
    if (visibility != model::Visibility::kHidden)
      *(visibility == model::Visibility::kStub ? response.add_stubs() : response.add_shown()) =
          name;
  }
  return response;
}

v1::InspectResponse InspectChanges(const View& view, const model::TypeNames& types,
                                   const v1::InspectRequest& request) {
  std::set<std::string_view> changed;
  for (const v1::RecordChange& change : request.changes()) changed.insert(change.handle());
  // No plan changes a hidden record, so one that changes and is not in the view is new.
  const model::Redaction redaction{[&](const model::RecordKey& key) {
    const model::Visibility visibility = view.VisibilityOf(key.type, key.handle);
    return visibility == model::Visibility::kHidden && changed.contains(key.handle)
               ? model::Visibility::kShown
               : visibility;
  }};
  Snapshot::Edits edits;
  for (const v1::RecordChange& change : request.changes()) {
    const std::optional<model::RecordType> type = model::RecordTypeNamed(change.class_name());
    if (!type) continue;
    Json after = model::Redact(*type, ParseOrNull(change.after()), redaction);
    if (after.is_object() && json::Text(json::At(after, field::kGrampsId)).empty())
      after[field::kGrampsId] = "new";
    edits[{*type, change.handle()}] =
        after.is_object() ? std::make_shared<const Record>(*type, std::move(after), types)
                          : nullptr;
  }
  const Neighbourhood neighbourhood(view.records(), edits);
  const auto view_of = [&](bool edited) {
    return View(
        std::make_shared<const Snapshot>(neighbourhood.Records(edited), view.records().dialect()),
        view.living().today());
  };
  const View planned = view_of(/*edited=*/true);
  v1::InspectResponse response;
  for (const auto& [key, record] : edits) {
    const bool compared = key.type == model::RecordType::kPerson ||
                          key.type == model::RecordType::kPlace ||
                          key.type == model::RecordType::kSource;
    if (compared && record && !view.records().Find(key.type, key.handle))
      WarnOfLookAlikes(view.genealogy(), planned.genealogy(), *record, edits, response);
  }
  WarnOfNewDates(view_of(/*edited=*/false), planned, response);
  return response;
}

}  // namespace gramps_mcp::tree_service::research
