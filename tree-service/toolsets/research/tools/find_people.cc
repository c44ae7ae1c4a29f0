#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/matching/name_search.h"
#include "tree-service/matching/place_search.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualPeople = 10;   // For a name, where the first few matter.
constexpr int kUsualListed = 100;  // Otherwise.
constexpr size_t kMaxCandidates = 25;
constexpr int kLongLife = Years(100);

enum class Alive { kNo, kPossible, kCertain };

bool NeedsLife(const Event& event) {
  constexpr std::string_view kPosthumous[] = {"Burial", "Cremation", "Probate", "Cause Of Death",
                                              "Will",   "Obituary",  "Funeral"};
  return event.when.known() && !absl::c_contains(kPosthumous, event.type);
}

// Certain only between two moments at which they are known to have lived.
Alive AliveIn(const Genealogy& tree, PersonId id, int year) {
  const Person& person = tree[id];
  int born_by = std::min(person.born.latest, person.died.latest);
  int lived_until = kDawnOfTime;
  int first_sign = person.died.known() ? person.died.first : kEndOfTime;
  int last_sign = person.died.known() ? person.died.last : kDawnOfTime;
  const auto saw = [&](const DateRange& when, int age) {
    born_by = std::min(born_by, when.latest - age);
    lived_until = std::max(lived_until, when.earliest);
    first_sign = std::min(first_sign, when.first - age);
    last_sign = std::max(last_sign, when.last);
  };
  for (const EventId event : tree.LifeEvents(id)) {
    if (NeedsLife(tree[event])) saw(tree[event].when, 0);
  }
  for (const FamilyId family : person.families) {
    for (const ChildLink& link : tree[family].children) {
      DateRange born = tree[link.child].born;
      born.earliest -= Years(1);  // A father may die before the birth.
      if (born.known() && link.descent == std::array{Descent::kBirth, Descent::kBirth})
        saw(born, Years(12));
    }
  }
  const int start = FirstDayOf(year), end = FirstDayOf(year + 1) - 1;
  if (last_sign == kDawnOfTime || person.born.earliest > end || person.died.latest < start)
    return Alive::kNo;
  if (born_by <= end && lived_until >= start) return Alive::kCertain;
  const bool too_early =
      person.born.known() ? person.born.first > end + Years(10) : last_sign - kLongLife > end;
  return too_early || first_sign + kLongLife < start ? Alive::kNo : Alive::kPossible;
}

Json YearSchema(const char* description) { return schema::Between(-9999, 9999, description); }

struct FindPeopleArguments : catalog::Arguments {
  std::optional<std::string> name =
      Optional("name", schema::ShortString("Any names in any order or script. Misspellings, "
                                           "nicknames and married names are found too."));
  std::optional<std::string> place = Optional(
      "place", schema::ShortString(
                   "An id, or a name such as \"Springfield, IL\". Includes the places within it."));
  std::optional<std::string> event =
      Optional("event", schema::ShortString("An event type, such as Birth or Marriage."));
  std::optional<int> from = Optional<int>("from", YearSchema("The event's earliest year."));
  std::optional<int> to = Optional<int>("to", YearSchema("Its latest year."));
  std::optional<int> alive_in =
      Optional<int>("alive_in", YearSchema("A year. `alive` then says certain or possible."));
  std::optional<std::string> sex = Optional("sex", schema::Choice({"female", "male", "unknown"}));
  std::optional<std::string> tag = Optional("tag", schema::ShortString("A tag's name."));
  catalog::PageRequest page =
      Page(schema::Between(1, 200, "Default 10 with a name, otherwise 100."));
};

class PeopleSearch {
 public:
  PeopleSearch(const View& view, const FindPeopleArguments& asked)
      : view_(view), tree_(view.genealogy()), asked_(asked) {}

  absl::StatusOr<Json> Run() {
    RETURN_IF_ERROR(ReadCriteria());
    ASSIGN_OR_RETURN(const catalog::Paging paging,
                     catalog::Paging::Of(asked_.page, name_ ? kUsualPeople : kUsualListed));
    std::vector<Hit> hits;
    for (const PersonId person : tree_.people().ids()) {
      if (!unclear_.is_null()) break;
      if (std::optional<Hit> hit = Try(person)) {
        hit->position = hits.size();
        hits.push_back(*hit);
      }
    }
    std::ranges::partial_sort(
        hits, hits.begin() + static_cast<int>(std::min(paging.end(), hits.size())), {}, &Hit::Rank);
    Json result = paging.Page("people", hits, std::bind_front(&PeopleSearch::Render, this));
    if (!unclear_.is_null()) {
      result.update(unclear_);
    } else if (hits.empty()) {
      result["note"] = absl::StrCat("Nobody matches all of: ", absl::StrJoin(tried_, "; "), ".");
    }
    return result;
  }

 private:
  struct Hit {
    std::tuple<double, bool, int, size_t> Rank() const {
      return {-score, alive != Alive::kCertain, day, position};
    }

    PersonId person;
    double score = 0;
    std::optional<EventId> event;
    int day = 0;
    Alive alive = Alive::kNo;
    size_t position = 0;  // In the order of the Gramps ids.
  };

  absl::Status ReadCriteria() {
    if (asked_.name) {
      if (name_.emplace(tree_, *asked_.name).empty())
        return Invalid("`name` has no letters. Give a given name, a surname or both.");
      tried_.push_back(absl::StrCat("the name ", Quote(*asked_.name),
                                    " by spelling, sound, nicknames, other and married names"));
    }
    if (asked_.place) ReadPlace(*asked_.place);
    if (asked_.event) ReadEventType(*asked_.event);
    if (asked_.from) from_ = FirstDayOf(*asked_.from);
    if (asked_.to) to_ = FirstDayOf(*asked_.to + 1) - 1;
    if (from_ > to_) return Invalid("`from` is later than `to`.");
    if (asked_.tag) RETURN_IF_ERROR(ReadTag(*asked_.tag));
    const auto note = [&](std::string_view name, const auto& value) {
      if (value) tried_.push_back(absl::StrCat(name, " ", Dump(*value)));
    };
    note("event", asked_.event);
    note("from", asked_.from);
    note("to", asked_.to);
    note("alive_in", asked_.alive_in);
    note("sex", asked_.sex);
    note("tag", asked_.tag);
    if (tried_.empty())
      return Invalid("Give at least one of name, place, event, from, to, alive_in, sex and tag.");
    return absl::OkStatus();
  }

  void ReadPlace(const std::string& text) {
    PlaceMatch match = FindPlaces(view_, text);
    if (match.clear) {
      within_ = PlacesWithin(tree_, match.places);
      tried_.push_back("an event in or within " + phrases_.Place(match.places.front()));
      return;
    }
    tried_.push_back(text);
    if (match.places.empty()) {
      unclear_ = {{"note", absl::StrCat("This tree has no place named like ", Quote(text),
                                        ". Other names and near spellings were tried too.")}};
      return;
    }
    // Regions before villages.
    std::ranges::stable_sort(match.places, {}, [&](PlaceId place) {
      return std::ranges::count(phrases_.Place(place), ',');
    });
    unclear_ = {{"note", absl::StrCat(Quote(text), " may mean ",
                                      Counted(match.places.size(), "place", "places"),
                                      ". Call again with the id of one as `place`.")}};
    for (const PlaceId place : match.places | std::views::take(kMaxCandidates)) {
      const Record& record = *tree_[place].record;
      unclear_["candidates"].push_back({{"id", record.id()},
                                        {"name", phrases_.Place(place)},
                                        {"type", record.as<model::Place>().type()}});
    }
  }

  void ReadEventType(const std::string& name) {
    static const std::map<std::string, std::string> kVerbs = {
        {"born", "Birth"},    {"died", "Death"},       {"married", "Marriage"},
        {"buried", "Burial"}, {"baptised", "Baptism"}, {"baptized", "Baptism"}};
    const auto verb = kVerbs.find(LowerCase(name));
    const auto used = tree_.event_types();
    for (const std::string_view type : used) {
      if (SameIgnoringCase(type, verb == kVerbs.end() ? name : verb->second))
        types_.push_back(type);
    }
    if (types_.empty() && unclear_.is_null()) {
      unclear_ = {{"note", absl::StrCat("No event in this tree has the type ", Quote(name),
                                        ". Those in use: ", absl::StrJoin(used, ", "), ".")}};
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
    return (within_.empty() || (event.place && within_[*event.place])) &&
           (types_.empty() || absl::c_contains(types_, event.type)) &&
           (!dated || (event.when.known() && event.when.last >= from_ && event.when.first <= to_));
  }

  std::optional<Hit> Try(PersonId id) const {
    if (name_ && !name_->MayMatch(id)) return std::nullopt;
    const Person& person = tree_[id];
    Hit hit{id};
    if (person.stub || (asked_.sex && asked_.sex != SexName(person.sex))) return std::nullopt;
    hit.score = name_ ? name_->Score(id) : 1;
    if (hit.score <= 0) return std::nullopt;
    if (!tag_.empty() && !absl::c_contains(person.record->as<model::Person>().tags(), tag_))
      return std::nullopt;
    if (asked_.place || asked_.event || asked_.from || asked_.to) {
      const auto events = tree_.LifeEvents(id);
      const auto event = absl::c_find_if(events, [&](EventId e) { return Fits(tree_[e]); });
      if (event == events.end()) return std::nullopt;
      hit.event = *event;
      hit.day = std::abs(tree_[*event].when.first);  // The undated last.
    }
    hit.alive = asked_.alive_in ? AliveIn(tree_, id, *asked_.alive_in) : Alive::kPossible;
    return hit.alive == Alive::kNo ? std::nullopt : std::optional(hit);
  }

  Json Render(const Hit& hit) const {
    Json person = phrases_.Person(hit.person);
    person["parents"] = Json::array();
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = tree_.ParentOf(hit.person, side).person;
      if (parent) person["parents"].push_back(phrases_.Person(*parent));
    }
    std::vector<std::string> why = {name_ ? name_->Why(hit.person) : ""};
    if (hit.event)
      why.push_back(absl::StrCat(tree_[*hit.event].type, " ", phrases_.Occasion(hit.event)));
    if (asked_.alive_in) {
      person["alive"] = hit.alive == Alive::kCertain ? "certain" : "possible";
      why.push_back(absl::StrCat(hit.alive == Alive::kCertain ? "" : "perhaps ", "alive in ",
                                 *asked_.alive_in));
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
  IdVector<PlaceId, bool> within_;
  std::vector<std::string_view> types_;
  int from_ = kDawnOfTime;
  int to_ = kEndOfTime;
  std::string_view tag_;
  std::vector<std::string> tried_;
  Json unclear_;  // What is said in place of a search that cannot be made.
};

catalog::Tool FindPeopleTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return OnView<FindPeopleArguments>(
      {.name = "find_people",
       .title = "Find people",
       .description =
           "Finds people, best first, with their parents and why they match. Start here when you "
           "have no id. `place`, `event`, `from` and `to` must fit one and the same event: "
           "event=\"Birth\", place=\"Ohio\", from=1800, to=1850 finds those born there then.",
       .output_schema = catalog::Paging::ResultSchema(
           {{"people", List(PersonSchema({{"parents", List(Of("object"))},
                                          {"why", String()},
                                          {"alive", Choice({"certain", "possible"})}}))},
            {"candidates", List(Of("object"))},
            {"note", String()}})},
      toolset.reader,
      [](const View& view, const catalog::ToolCall& /*call*/,
         const FindPeopleArguments& arguments) { return PeopleSearch(view, arguments).Run(); });
}

const ListedTool kFindPeople(1, FindPeopleTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
