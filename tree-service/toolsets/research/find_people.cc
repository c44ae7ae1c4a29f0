#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/paging.h"
#include "tree-service/matching/name_search.h"
#include "tree-service/matching/place_search.h"
#include "tree-service/toolsets/research/tool_list.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kUsualPeople = 10;   // For a name, where the first few matter.
constexpr int kUsualListed = 100;  // Otherwise.
constexpr size_t kMaxCandidates = 25;
constexpr int kLongLife = Years(100);

enum class Alive { kNo, kPossible, kCertain };

bool NeedsLife(const Genealogy::Event& event) {
  constexpr std::string_view kPosthumous[] = {"Burial", "Cremation", "Probate", "Cause Of Death",
                                              "Will",   "Obituary",  "Funeral"};
  return event.when.known() && !absl::c_contains(kPosthumous, event.type);
}

// Certain only between two moments at which they are known to have lived.
Alive AliveIn(const Genealogy& tree, int number, int year) {
  const Genealogy::Person& person = tree.people()[number];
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
  for (const int event : tree.LifeEvents(number)) {
    if (NeedsLife(tree.events()[event])) saw(tree.events()[event].when, 0);
  }
  for (const int family : person.families) {
    for (const Genealogy::ChildLink& link : tree.families()[family].children) {
      DateRange born = tree.people()[link.child].born;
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

class PeopleSearch {
 public:
  PeopleSearch(const View& view, const Json& arguments)
      : view_(view), tree_(view.genealogy()), arguments_(arguments) {}

  absl::StatusOr<Json> Run() {
    RETURN_IF_ERROR(ReadCriteria());
    ASSIGN_OR_RETURN(const catalog::Paging paging,
                     catalog::Paging::Of(arguments_, name_ ? kUsualPeople : kUsualListed));
    std::vector<Hit> hits;
    for (int person = 0; unclear_.is_null() && person < std::ssize(tree_.people()); ++person) {
      if (std::optional<Hit> hit = Try(person)) hits.push_back(*hit);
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
    std::tuple<double, bool, int, int> Rank() const {
      return {-score, alive != Alive::kCertain, day, person};
    }

    int person;
    double score = 0;
    int event = kNone;
    int day = 0;
    Alive alive = Alive::kNo;
  };

  const Json& Given(std::string_view name) const { return json::At(arguments_, name); }
  bool Has(std::string_view name) const { return arguments_.contains(name); }
  bool AsksForEvent() const { return Has("place") || Has("event") || Has("from") || Has("to"); }

  absl::Status ReadCriteria() {
    if (Has("name")) {
      if (name_.emplace(tree_, json::Text(Given("name"))).empty())
        return Invalid("`name` has no letters. Give a given name, a surname or both.");
      tried_.push_back(absl::StrCat("the name ", Quote(json::Text(Given("name"))),
                                    " by spelling, sound, nicknames, other and married names"));
    }
    if (Has("place")) ReadPlace(json::Text(Given("place")));
    if (Has("event")) ReadEventType(json::Text(Given("event")));
    if (Has("from")) from_ = FirstDayOf(static_cast<int>(json::Integer(Given("from"))));
    if (Has("to")) to_ = FirstDayOf(static_cast<int>(json::Integer(Given("to"))) + 1) - 1;
    if (from_ > to_) return Invalid("`from` is later than `to`.");
    if (Has("tag")) RETURN_IF_ERROR(ReadTag(json::Text(Given("tag"))));
    for (const char* name : {"event", "from", "to", "alive_in", "sex", "tag"}) {
      if (Has(name)) tried_.push_back(absl::StrCat(name, " ", Dump(Given(name))));
    }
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
    std::ranges::stable_sort(match.places, {}, [&](int place) {
      return std::ranges::count(phrases_.Place(place), ',');
    });
    unclear_ = {{"note", absl::StrCat(Quote(text), " may mean ",
                                      Counted(match.places.size(), "place", "places"),
                                      ". Call again with the id of one as `place`.")}};
    for (const int place : match.places | std::views::take(kMaxCandidates)) {
      const Record& record = *tree_.places()[place];
      unclear_["candidates"].push_back({{"id", record.id()},
                                        {"name", phrases_.Place(place)},
                                        {"type", record["place_type"].text()}});
    }
  }

  void ReadEventType(const std::string& name) {
    static const std::map<std::string, std::string> kVerbs = {
        {"born", "Birth"},    {"died", "Death"},       {"married", "Marriage"},
        {"buried", "Burial"}, {"baptised", "Baptism"}, {"baptized", "Baptism"}};
    const auto verb = kVerbs.find(LowerCase(name));
    const auto& used = tree_.event_types();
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

  bool Fits(const Genealogy::Event& event) const {
    const bool dated = from_ != kDawnOfTime || to_ != kEndOfTime;
    return (within_.empty() || (event.place != kNone && within_[event.place])) &&
           (types_.empty() || absl::c_contains(types_, event.type)) &&
           (!dated || (event.when.known() && event.when.last >= from_ && event.when.first <= to_));
  }

  bool IsTagged(const Record& person) const {
    for (const model::Packed tag : person["tag_list"]) {
      if (tag.text() == tag_) return true;
    }
    return false;
  }

  std::optional<Hit> Try(int number) const {
    if (name_ && !name_->MayMatch(number)) return std::nullopt;
    const Genealogy::Person& person = tree_.people()[number];
    Hit hit{number};
    if (person.stub || (!sex_.empty() && sex_ != SexName(person.sex))) return std::nullopt;
    hit.score = name_ ? name_->Score(number) : 1;
    if (hit.score <= 0) return std::nullopt;
    if (!tag_.empty() && !IsTagged(*person.record)) return std::nullopt;
    if (asks_for_event_) {
      const auto events = tree_.LifeEvents(number);
      const auto event = absl::c_find_if(events, [&](int e) { return Fits(tree_.events()[e]); });
      if (event == events.end()) return std::nullopt;
      hit.event = *event;
      hit.day = std::abs(tree_.events()[*event].when.first);  // The undated last.
    }
    hit.alive = year_ ? AliveIn(tree_, number, *year_) : Alive::kPossible;
    return hit.alive == Alive::kNo ? std::nullopt : std::optional(hit);
  }

  Json Render(const Hit& hit) const {
    Json person = phrases_.Person(hit.person);
    person["parents"] = Json::array();
    for (const int side : {0, 1}) {
      const int parent = tree_.ParentOf(hit.person, side).person;
      if (parent != kNone) person["parents"].push_back(phrases_.Person(parent));
    }
    std::vector<std::string> why = {name_ ? name_->Why(hit.person) : ""};
    if (hit.event != kNone)
      why.push_back(
          absl::StrCat(tree_.events()[hit.event].type, " ", phrases_.Occasion(hit.event)));
    if (year_) {
      person["alive"] = hit.alive == Alive::kCertain ? "certain" : "possible";
      why.push_back(
          absl::StrCat(hit.alive == Alive::kCertain ? "" : "perhaps ", "alive in ", *year_));
    }
    if (!tag_.empty()) why.push_back("tagged " + json::Text(Given("tag")));
    why.push_back(sex_);
    person["why"] = JoinPresent(std::move(why), "; ");
    return person;
  }

  const View& view_;
  const Genealogy& tree_;
  const Json& arguments_;
  const Phrases phrases_{tree_};
  const bool asks_for_event_ = AsksForEvent();
  const std::string sex_ = json::Text(Given("sex"));
  const std::optional<int> year_ =
      Has("alive_in") ? std::optional(static_cast<int>(json::Integer(Given("alive_in"))))
                      : std::nullopt;
  std::optional<NameSearch> name_;
  std::vector<bool> within_;
  std::vector<std::string_view> types_;
  int from_ = kDawnOfTime;
  int to_ = kEndOfTime;
  std::string_view tag_;
  std::vector<std::string> tried_;
  Json unclear_;  // What is said in place of a search that cannot be made.
};

}  // namespace

catalog::Tool FindPeopleTool(TreeReader& reader) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const auto year = [](const char* description) { return Between(-9999, 9999, description); };
  return OnView(
      {.name = "find_people",
       .title = "Find people",
       .description =
           "Finds people, best first, with their parents and why they match. Start here when you "
           "have no id. `place`, `event`, `from` and `to` must fit one and the same event: "
           "event=\"Birth\", place=\"Ohio\", from=1800, to=1850 finds those born there then.",
       .properties = {{"name",
                       ShortString("Any names in any order or script. Misspellings, nicknames and "
                                   "married names are found too.")},
                      {"place",
                       ShortString("An id, or a name such as \"Springfield, IL\". Includes the "
                                   "places within it.")},
                      {"event", ShortString("An event type, such as Birth or Marriage.")},
                      {"from", year("The event's earliest year.")},
                      {"to", year("Its latest year.")},
                      {"alive_in", year("A year. `alive` then says certain or possible.")},
                      {"sex", Choice({"female", "male", "unknown"})},
                      {"tag", ShortString("A tag's name.")},
                      {"limit", Between(1, 200, "Default 10 with a name, otherwise 100.")},
                      {"cursor", catalog::Paging::CursorSchema()}},
       .output_schema = catalog::Paging::ResultSchema(
           {{"people", List(PersonSchema({{"parents", List(Of("object"))},
                                          {"why", String()},
                                          {"alive", Choice({"certain", "possible"})}}))},
            {"candidates", List(Of("object"))},
            {"note", String()}})},
      reader, [](const View& view, const catalog::ToolCall& call) {
        return PeopleSearch(view, call.arguments).Run();
      });
}

}  // namespace gramps_mcp::tree_service::research
