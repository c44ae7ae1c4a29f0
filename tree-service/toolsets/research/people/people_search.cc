#include "tree-service/toolsets/research/people/people_search.h"

#include <numeric>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/kinship/relatives.h"
#include "tree-service/matching/name_search.h"
#include "tree-service/matching/place_search.h"
#include "tree-service/toolsets/research/people/alive.h"
#include "tree-service/toolsets/research/people/anniversary.h"
#include "tree-service/toolsets/research/people/fact_search.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualPeople = 10;  // For a name, where the first few matter.
constexpr int kUsualListed = 50;  // Otherwise.
constexpr size_t kMaxCandidates = 25;
constexpr size_t kMaxPartialMatches = 5;

class PeopleSearch {
 public:
  PeopleSearch(const View& view, const FindPeopleArguments& asked)
      : view_(view), tree_(view.genealogy()), asked_(asked) {}

  absl::StatusOr<Json> Run() {
    RETURN_IF_ERROR(ReadCriteria());
    ASSIGN_OR_RETURN(
        const catalog::Paging paging,
        catalog::Paging::Of(asked_.page, name_ && !asked_.group_by ? kUsualPeople : kUsualListed));
    std::vector<Hit> hits = FindAll();
    if (hits.empty() && name_ && !asked_.group_by) {
      name_.emplace(tree_, *asked_.name, NameSearch::Demand::kAnyWord);
      hits = FindAll();
      is_partial_ = true;
    }
    const bool is_unclear = place_ && IsUnclear(*place_);
    if (is_unclear) hits.clear();
    Json result = asked_.group_by ? Grouped(hits, paging) : Listed(hits, paging);
    if (place_) ReportOnPlace(is_unclear, result);
    if (hits.empty() && notes_.empty() && !tried_.empty())
      notes_.push_back(absl::StrCat("Nobody matches all of: ", absl::StrJoin(tried_, "; "), "."));
    if (!hits.empty() && name_) ReportOnName(hits.front().person);
    if (relatives_) ReportOnRelatives();
    if (hidden_ > 0)
      notes_.push_back(absl::StrCat(Counted(hidden_, "living person is", "living people are"),
                                    " hidden, and left out."));
    if (!doubtful_.empty() && !is_partial_) ReportOnDoubtful();
    if (!notes_.empty()) result["note"] = absl::StrJoin(notes_, " ");
    return result;
  }

 private:
  struct Hit {
    std::tuple<double, bool, int, size_t, int, size_t> Rank() const {
      return {-score, alive != Alive::kCertain, anniversary, distance, day, position};
    }

    PersonId person;
    double score = 0;
    std::optional<EventId> event;
    int day = 0;
    int anniversary = 0;  // In days after the first that was asked for.
    size_t distance = 0;  // From `related_to`.
    Alive alive = Alive::kNo;
    bool is_placed_then = true;  // Whether something shows them at the place in `alive_in`.
    size_t position = 0;         // In the order of the Gramps ids.
  };

  // Leaves the best first in `hits`.
  Json Listed(std::vector<Hit>& hits, const catalog::Paging& paging) const {
    const size_t shown = is_partial_ ? std::min(hits.size(), kMaxPartialMatches) : hits.size();
    std::ranges::partial_sort(
        hits, hits.begin() + static_cast<int>(is_partial_ ? shown : std::min(paging.end(), shown)),
        {}, &Hit::Rank);
    hits.resize(shown);
    return paging.Page("people", hits, std::bind_front(&PeopleSearch::Render, this));
  }

  Json Grouped(const std::vector<Hit>& hits, const catalog::Paging& paging) const {
    const auto people = std::views::transform(hits, &Hit::person);
    return GroupPeople(tree_, std::vector(people.begin(), people.end()), *asked_.group_by, paging);
  }

  absl::Status ReadRelationship() {
    if (!asked_.related_to) return Invalid("`relationship` needs `related_to`, a person's id.");
    ASSIGN_OR_RETURN(const PersonId person, view_.FindPerson(*asked_.related_to));
    const std::string words = asked_.relationship.value_or("blood relative");
    ASSIGN_OR_RETURN(const Relationship relationship, Relationship::FromWords(words));
    relatives_.emplace(tree_, person, relationship);
    tried_.push_back(absl::StrCat(Quote(words), " of ", phrases_.Who(person)));
    return absl::OkStatus();
  }

  absl::Status ReadCriteria() {
    if (asked_.name) {
      if (name_.emplace(tree_, *asked_.name).empty())
        return Invalid("`name` has no letters. Give a given name, a surname or both.");
      tried_.push_back(absl::StrCat("the name ", Quote(*asked_.name),
                                    " by spelling, sound, nicknames, other and married names"));
    }
    if (asked_.place) {
      const auto& candidates = place_.emplace(view_, *asked_.place).candidates();
      tried_.push_back("an event in or within " +
                       (candidates.size() == 1 ? candidates[0].Name() : *asked_.place));
    }
    if (asked_.event) ReadEventType(*asked_.event);
    if (asked_.from) from_ = FirstDayOf(*asked_.from);
    if (asked_.to) to_ = FirstDayOf(*asked_.to + 1) - 1;
    if (from_ > to_) return Invalid("`from` is later than `to`.");
    if (asked_.tag) RETURN_IF_ERROR(ReadTag(*asked_.tag));
    if (asked_.related_to || asked_.relationship) RETURN_IF_ERROR(ReadRelationship());
    if (asked_.text && facts_.emplace(tree_, *asked_.text).empty())
      return Invalid("`text` has no words.");
    if (asked_.anniversary) {
      ASSIGN_OR_RETURN(anniversaries_, Anniversaries::FromText(*asked_.anniversary));
      if (!asked_.event) types_ = {"Birth", "Marriage", "Death"};
    }
    const auto note = [&](std::string_view name, const auto& value) {
      if (value) tried_.push_back(absl::StrCat(name, " ", Dump(*value)));
    };
    note("event", asked_.event);
    note("from", asked_.from);
    note("to", asked_.to);
    note("alive_in", asked_.alive_in);
    note("sex", asked_.sex);
    note("tag", asked_.tag);
    note("text", asked_.text);
    note("anniversary", asked_.anniversary);
    if (tried_.empty() && !asked_.group_by) {
      return Invalid(
          "Give at least one of name, place, event, from, to, alive_in, sex, tag, related_to, "
          "text, anniversary and group_by.");
    }
    return absl::OkStatus();
  }

  // Of namesake towns one is meant, so the caller must choose. A region is searched with all its
  // namesakes, since imported names often disagree about where it lies.
  static bool IsUnclear(const PlaceSearch& place) {
    constexpr size_t kFlatNamesOfRegion = 5;
    bool has_region = false;
    size_t flat_names = 0;
    for (const auto& [levels, records, encloses_others] : place.candidates()) {
      has_region |= encloses_others || levels[0].region != nullptr;
      flat_names += levels[0].may_leave_out ? records.size() : 0;
    }
    return place.is_guess() ||
           (place.candidates().size() > 1 && !has_region && flat_names < kFlatNamesOfRegion);
  }

  void ReportOnPlace(bool is_unclear, Json& result) {
    const auto& candidates = place_->candidates();
    const std::string text = Quote(*asked_.place);
    if (candidates.empty()) {
      notes_.push_back(absl::StrCat("This tree has no place named like ", text,
                                    ". Other names and near spellings were tried too."));
    }
    if (candidates.empty() || (candidates.size() == 1 && !is_unclear)) return;
    notes_.push_back(absl::StrCat(text, " may mean ", Counted(candidates.size(), "place", "places"),
                                  is_unclear ? "" : ", and the people of all are given",
                                  ". Call again with the id or name of one as `place`."));
    std::vector<size_t> order(candidates.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](size_t at) { return people_by_candidate_[at]; });
    for (const size_t at : order | std::views::take(kMaxCandidates)) {
      Json& candidate = result["candidates"].emplace_back(
          Json{{"name", candidates[at].Name()}, {"people", people_by_candidate_[at]}});
      if (candidates[at].records.empty()) continue;
      const Record& record = *candidates[at].records.front();
      candidate.update({{"id", record.id()}, {"type", record.as<model::Place>().type()}});
    }
  }

  void ReportOnRelatives() {
    const std::vector<PersonId>& others = relatives_->not_by_birth();
    if (others.empty()) return;
    notes_.push_back(
        absl::StrCat("Only links by birth count. Adoption, step or foster links would add up to ",
                     Counted(others.size(), "person", "people"), ", such as ",
                     phrases_.Who(others.front()), "."));
  }

  void ReportOnName(PersonId best) {
    if (asked_.group_by) return notes_.push_back("`name` also counts similar and married names.");
    const std::vector<std::string> failed = name_->FailedWords(best);
    if (failed.empty()) return;
    notes_.push_back(
        absl::StrCat("Nobody matches every word of ", Quote(*asked_.name),
                     ", so these are only partial matches. The best has no match for: ",
                     absl::StrJoin(failed, ", "), "."));
  }

  void ReportOnDoubtful() {
    notes_.push_back(absl::StrCat(Counted(doubtful_.size(), "more person", "more people"),
                                  " may belong here, at places whose names stop short, such as ",
                                  phrases_.Label(*tree_[doubtful_.front()].record), "."));
  }

  std::vector<Hit> FindAll() {
    people_by_candidate_.clear();
    doubtful_.clear();
    hidden_ = 0;
    std::vector<Hit> hits;
    if (asked_.event && types_.empty()) return hits;
    for (const PersonId person : tree_.people().ids()) {
      if (std::optional<Hit> hit = Try(person)) {
        hit->position = hits.size();
        hits.push_back(*hit);
      }
    }
    return hits;
  }

  void ReadEventType(const std::string& name) {
    static const std::map<std::string, std::string> kVerbs = {
        {"born", "Birth"},    {"died", "Death"},       {"married", "Marriage"},
        {"buried", "Burial"}, {"baptised", "Baptism"}, {"baptized", "Baptism"}};
    const auto verb = kVerbs.find(LowerCase(name));
    const auto used = tree_.event_types();
    for (const std::string_view type : used) {
      const std::string& sought = verb == kVerbs.end() ? name : verb->second;
      const bool is_vital = SameIgnoringCase(sought, "Birth") || SameIgnoringCase(sought, "Death");
      if (SameIgnoringCase(type, sought) || (is_vital && type == "Stillbirth"))
        types_.push_back(type);
    }
    if (types_.empty()) {
      notes_.push_back(absl::StrCat("No event in this tree has the type ", Quote(name),
                                    ". Those in use: ", absl::StrJoin(used, ", "), "."));
    }
  }

  absl::Status ReadTag(const std::string& name) {
    std::vector<std::string> names;
    for (const SharedRecord& tag : view_.records().All(model::RecordType::kTag).items()) {
      if (tag->handle() == name || SameIgnoringCase(tag->id(), name)) tag_ = tag->handle();
      names.emplace_back(tag->id());
    }
    if (!tag_.empty()) return absl::OkStatus();
    return Invalid("This tree has no tag ", Quote(name), ".", DidYouMean(name, names));
  }

  bool Fits(const Event& event) const {
    const bool dated = from_ != kDawnOfTime || to_ != kEndOfTime;
    return (types_.empty() || absl::c_contains(types_, event.type)) &&
           (!dated ||
            (event.when.known() && event.when.last >= from_ && event.when.first <= to_)) &&
           (!anniversaries_ || anniversaries_->DayOf(event));
  }

  // The events that fit all the criteria for one. Counts the person for their places.
  absl::InlinedVector<EventId, 8> FittingEvents(PersonId person) {
    absl::InlinedVector<EventId, 8> fitting;
    absl::InlinedVector<size_t, 2> candidates;
    std::optional<PlaceId> doubtful;
    for (const EventId id : tree_.LifeEvents(person)) {
      const Event& event = tree_[id];
      if (!Fits(event)) continue;
      const std::optional<size_t> candidate = place_ ? place_->CandidateOf(event) : 0;
      if (!candidate && event.place && place_->MayLieWithin(*event.place)) doubtful = event.place;
      if (!candidate) continue;
      fitting.push_back(id);
      if (!absl::c_contains(candidates, *candidate))
        ++people_by_candidate_[candidates.emplace_back(*candidate)];
    }
    if (fitting.empty() && doubtful) doubtful_.push_back(*doubtful);
    return fitting;
  }

  // Of the events at the place, the one nearest to `alive_in`.
  void ChooseEventOfYear(const absl::InlinedVector<EventId, 8>& events, Hit& hit) const {
    const int start = FirstDayOf(*asked_.alive_in), end = FirstDayOf(*asked_.alive_in + 1) - 1;
    hit.event = std::ranges::min(events, {}, [&](EventId id) {
      return std::max(tree_[id].when.first - end, start - tree_[id].when.last) +
             (tree_[id].when.known() ? 0 : 3 * kEndOfTime);
    });
    const DateRange& when = tree_[*hit.event].when;
    hit.is_placed_then = when.known() && when.first <= end && when.last >= start;
    if (!hit.is_placed_then) hit.alive = Alive::kPossible;
  }

  std::optional<Hit> Try(PersonId id) {
    if (name_ && !name_->MayMatch(id)) return std::nullopt;
    const Person& person = tree_[id];
    const std::optional<size_t> distance = relatives_ ? relatives_->DistanceOf(id) : 0;
    if (!distance) return std::nullopt;
    Hit hit{.person = id, .distance = *distance};
    hidden_ += person.stub && (relatives_ || asked_.group_by) ? 1 : 0;
    if (person.stub || (asked_.sex && asked_.sex != SexName(person.sex))) return std::nullopt;
    hit.score = name_ ? name_->Score(id) : 1;
    if (hit.score <= 0) return std::nullopt;
    if (!tag_.empty() && !absl::c_contains(person.record->as<model::Person>().tags(), tag_))
      return std::nullopt;
    hit.alive = asked_.alive_in ? AliveIn(tree_, id, *asked_.alive_in) : Alive::kPossible;
    if (hit.alive == Alive::kNo) return std::nullopt;
    if (facts_ && !facts_->Find(id)) return std::nullopt;
    if (asked_.place || asked_.event || asked_.from || asked_.to || anniversaries_) {
      const auto events = FittingEvents(id);
      if (events.empty()) return std::nullopt;
      hit.event = events.front();
      if (anniversaries_) {
        const auto day_of = [&](EventId event) { return *anniversaries_->DayOf(tree_[event]); };
        hit.event = std::ranges::min(events, {}, day_of);
        hit.anniversary = day_of(*hit.event);
      }
      // With an event type or years, the place is asked of that event and not of the year.
      if (asked_.alive_in && asked_.place && !asked_.event && !asked_.from && !asked_.to &&
          !anniversaries_)
        ChooseEventOfYear(events, hit);
      hit.day = std::abs(tree_[*hit.event].when.first);  // The undated last.
    }
    return hit;
  }

  Json Render(const Hit& hit) const {
    Json person = phrases_.Person(hit.person);
    person["parents"] = Json::array();
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = tree_.ParentOf(hit.person, side).person;
      if (parent) person["parents"].push_back(phrases_.Person(*parent));
    }
    std::vector<std::string> why = {name_ ? name_->Why(hit.person) : ""};
    if (relatives_) person["relationship"] = why.emplace_back(relatives_->NameOf(hit.person));
    if (const auto fact = facts_ ? facts_->Find(hit.person) : std::nullopt)
      why.push_back(JoinPresent({fact->words, phrases_.Occasion(fact->event)}, ", "));
    for (const EventId id : tree_.LifeEvents(hit.person)) {
      const Event& event = tree_[id];
      if (id == hit.event ||
          (anniversaries_ && Fits(event) && (!place_ || place_->CandidateOf(event))))
        why.push_back(absl::StrCat(event.type, " ", phrases_.Occasion(id)));
    }
    if (asked_.alive_in) {
      person["alive"] = hit.alive == Alive::kCertain ? "certain" : "possible";
      const bool is_certain = AliveIn(tree_, hit.person, *asked_.alive_in) == Alive::kCertain;
      // `alive` is then "possible" for either reason, and the graver doubt is enough to tell.
      const bool names_year = is_certain || hit.is_placed_then;
      why.push_back(JoinPresent(
          {names_year ? absl::StrCat(is_certain ? "" : "perhaps ", "alive in ", *asked_.alive_in)
                      : "",
           hit.is_placed_then ? "" : "nothing shows them there then"},
          ", but "));
    }
    if (!tag_.empty()) why.push_back("tagged " + *asked_.tag);
    why.push_back(asked_.sex.value_or(""));
    person["why"] = JoinPresent(std::move(why), "; ");
    return person;
  }

  const View& view_;
  const Genealogy& tree_;
  const FindPeopleArguments& asked_;
  const Phrases phrases_{tree_};
  std::optional<NameSearch> name_;
  bool is_partial_ = false;
  std::optional<PlaceSearch> place_;
  std::map<size_t, int> people_by_candidate_;
  std::vector<PlaceId> doubtful_;  // For each person who may or may not be within the place.
  std::optional<Relatives> relatives_;
  std::optional<FactSearch> facts_;
  std::optional<Anniversaries> anniversaries_;
  size_t hidden_ = 0;  // Living people who might have been counted.
  std::vector<std::string_view> types_;
  int from_ = kDawnOfTime;
  int to_ = kEndOfTime;
  std::string_view tag_;
  std::vector<std::string> tried_;
  std::vector<std::string> notes_;
};

}  // namespace

absl::StatusOr<Json> FindPeople(const View& view, const FindPeopleArguments& arguments) {
  return PeopleSearch(view, arguments).Run();
}

}  // namespace gramps_mcp::tree_service::research
