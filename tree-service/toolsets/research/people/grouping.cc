#include "tree-service/toolsets/research/people/grouping.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/base/text.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

// What somebody is counted under: a text, a place, or the first year of a period.
using Trait = std::variant<std::string_view, PlaceId, int>;
using Traits = absl::InlinedVector<Trait, 2>;

void AddText(std::string_view text, Traits& traits) {
  text = absl::StripAsciiWhitespace(text);
  const auto is_alike = [&](const Trait& known) {
    return SameIgnoringCase(std::get<std::string_view>(known), text);
  };
  if (!text.empty() && absl::c_none_of(traits, is_alike)) traits.emplace_back(text);
}

void AddAttributes(const Record& record, std::string_view type, Traits& traits) {
  for (const auto attribute : record.as<model::AnyRecord>().attributes()) {
    if (absl::EqualsIgnoreCase(attribute.type(), type)) AddText(attribute.value(), traits);
  }
}

// Trees hold such facts as events or as attributes.
Traits FactsCalled(std::string_view type, const Genealogy& tree, const Person& person) {
  Traits traits;
  for (const EventId event : person.events) {
    if (tree[event].type == type)
      AddText(tree[event].record->as<model::Event>().description(), traits);
  }
  AddAttributes(*person.record, type, traits);
  return traits;
}

// Titles and placeholders such as "Unknown" have other roles.
const NameWord* FirstWordAs(names::Role role, const Person& person) {
  const auto word =
      absl::c_find_if(person.words, [&](const NameWord& each) { return each.IsPrimary(role); });
  return word == person.words.end() ? nullptr : &*word;
}

Traits BySurname(const Genealogy& /*tree*/, const Person& person) {
  Traits traits;
  if (FirstWordAs(names::Role::kSurname, person) == nullptr) return traits;
  const auto surnames = person.record->as<model::Person>().primary_name().surnames();
  const auto main = std::ranges::find_if(surnames, [](auto each) { return each.is_primary(); });
  AddText((main == surnames.end() ? surnames[0] : *main).surname(), traits);
  return traits;
}

Traits ByGivenName(const Genealogy& /*tree*/, const Person& person) {
  const NameWord* word = FirstWordAs(names::Role::kGiven, person);
  return word == nullptr ? Traits() : Traits{word->written};
}

template <std::optional<EventId> Person::* kEvent>
Traits ByPlace(const Genealogy& tree, const Person& person) {
  const std::optional<PlaceId> place =
      person.*kEvent ? tree[*(person.*kEvent)].place : std::nullopt;
  return place ? Traits{*place} : Traits();
}

template <DateRange Person::* kDate, int kYears>
Traits ByPeriod(const Genealogy& /*tree*/, const Person& person) {
  const auto start = [](int day) { return YearOf(day) - (YearOf(day) % kYears + kYears) % kYears; };
  const DateRange& when = person.*kDate;
  if (!when.IsBounded()) return {};
  const int first = start(when.first);
  return when.first == when.last || first == start(when.last) ? Traits{first} : Traits();
}

Traits BySex(const Genealogy& /*tree*/, const Person& person) { return {SexName(person.sex)}; }

Traits ByOccupation(const Genealogy& tree, const Person& person) {
  return FactsCalled("Occupation", tree, person);
}

Traits ByCauseOfDeath(const Genealogy& tree, const Person& person) {
  Traits traits = FactsCalled("Cause Of Death", tree, person);
  for (const EventId event : person.events) {
    if (tree[event].type == "Death") AddAttributes(*tree[event].record, "Cause", traits);
  }
  return traits;
}

struct Grouping {
  std::string_view name;
  Traits (*traits_of)(const Genealogy&, const Person&);
  int years = 0;  // Of a period.
};
constexpr std::array<Grouping, 11> kGroupings = {{
    {"surname", BySurname},
    {"given_name", ByGivenName},
    {"birth_place", ByPlace<&Person::birth>},
    {"death_place", ByPlace<&Person::death>},
    {"birth_decade", ByPeriod<&Person::born, 10>, 10},
    {"death_decade", ByPeriod<&Person::died, 10>, 10},
    {"birth_century", ByPeriod<&Person::born, 100>, 100},
    {"death_century", ByPeriod<&Person::died, 100>, 100},
    {"sex", BySex},
    {"occupation", ByOccupation},
    {"cause_of_death", ByCauseOfDeath},
}};

// In days. Empty unless both ends are known to within ten years or so, and it is possible.
std::optional<int> LengthOfLife(const Person& person) {
  for (const DateRange& when : {person.born, person.died}) {
    if (!when.IsBounded() || when.last - when.first > Years(11)) return std::nullopt;
  }
  const int days = person.died.Middle() - person.born.Middle();
  if (person.died.last < person.born.first || days > Years(123)) return std::nullopt;
  return std::max(days, 0);
}

struct Tally {
  void Add(const Tally& other) {
    people += other.people;
    lives += other.lives;
    days += other.days;
  }

  Json Lives() const {
    if (lives == 0) return {{"lifespans", 0}};
    constexpr double kDaysOfYear = 365.2425;
    const double years = static_cast<double>(days) / lives / kDaysOfYear;
    return {{"mean_lifespan", std::round(10 * years) / 10}, {"lifespans", lives}};
  }

  int people = 0;
  int lives = 0;  // Those whose length is known.
  int64_t days = 0;
};

struct PeopleGroup {
  std::string value;
  int first_year = 0;
  Tally tally;
  int spelt_so = 0;  // How many have `value` in just this spelling.
};

PeopleGroup GroupOf(const Genealogy& tree, const Trait& trait, int years) {
  if (const int* year = std::get_if<int>(&trait)) {
    const bool is_decade = years == 10 && *year > 0;
    return {is_decade ? absl::StrCat(*year, "s") : absl::StrCat(*year, "–", *year + years - 1),
            *year};
  }
  if (const PlaceId* place = std::get_if<PlaceId>(&trait))
    return {Phrases(tree).Title(*tree[*place].record)};
  return {std::string(std::get<std::string_view>(trait))};
}

// Values that differ only in case are one group, under the most common spelling.
std::vector<PeopleGroup> GroupsOf(const Genealogy& tree,
                                  const absl::flat_hash_map<Trait, Tally>& tallies, int years) {
  std::vector<PeopleGroup> groups;
  absl::flat_hash_map<std::string, size_t> by_value;
  for (const auto& [trait, tally] : tallies) {
    PeopleGroup own = GroupOf(tree, trait, years);
    const size_t at = by_value.try_emplace(LowerCase(own.value), groups.size()).first->second;
    PeopleGroup& group = at < groups.size() ? groups[at] : groups.emplace_back(own);
    if (std::tie(tally.people, own.value) > std::tie(group.spelt_so, group.value)) {
      group.value = std::move(own.value);
      group.spelt_so = tally.people;
    }
    group.tally.Add(tally);
  }
  std::ranges::sort(groups, {}, [](const PeopleGroup& group) {
    return std::tuple(group.first_year, -group.tally.people, std::string_view(group.value));
  });
  return groups;
}

}  // namespace

std::vector<std::string_view> GroupingNames() {
  const auto names = std::views::transform(kGroupings, &Grouping::name);
  return {names.begin(), names.end()};
}

Json GroupPeople(const Genealogy& tree, std::span<const PersonId> people, std::string_view by,
                 const catalog::Paging& paging) {
  constexpr size_t kLongestValueBytes = 200;
  const Grouping& grouping = *std::ranges::find(kGroupings, by, &Grouping::name);
  absl::flat_hash_map<Trait, Tally> tallies;
  Tally all;
  int ungrouped = 0;
  for (const PersonId id : people) {
    const std::optional<int> life = LengthOfLife(tree[id]);
    const Tally one{1, life ? 1 : 0, life.value_or(0)};
    const Traits traits = grouping.traits_of(tree, tree[id]);
    for (const Trait& trait : traits) tallies[trait].Add(one);
    all.Add(one);
    ungrouped += traits.empty() ? 1 : 0;
  }
  Json result =
      paging.Page("groups", GroupsOf(tree, tallies, grouping.years), [](const PeopleGroup& group) {
        Json shown = group.tally.Lives();
        shown.update(
            {{"value", Shorten(group.value, kLongestValueBytes)}, {"count", group.tally.people}});
        return shown;
      });
  result.update(all.Lives());
  result.update({{"counted", all.people}, {"without_value", ungrouped}});
  return result;
}

}  // namespace gramps_mcp::tree_service::research
