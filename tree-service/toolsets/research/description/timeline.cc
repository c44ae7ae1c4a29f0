#include "tree-service/toolsets/research/description/timeline.h"

#include "common/base/text.h"
#include "tree-service/kinship/kin_names.h"
#include "tree-service/kinship/kin_search.h"
#include "tree-service/toolsets/research/description/event_order.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kTimelineDescriptionBytes = 200;

int CompletedYears(int from, int to) {
  const absl::CivilDay start = CivilDayOf(from), end = CivilDayOf(to);
  const bool is_short = std::pair(end.month(), end.day()) < std::pair(start.month(), start.day());
  return static_cast<int>(end.year() - start.year()) - (is_short ? 1 : 0);
}

// "20", "about 20", "at least 20", or "" if the dates do not tell.
std::string AgeAt(const DateRange& born, const DateRange& when) {
  if (!born.IsBounded() || !when.known() || when.last < born.first) return "";
  const int age =
      std::max(0, CompletedYears(born.Middle(), when.IsBounded() ? when.Middle() : when.first));
  if (!when.IsBounded())
    return absl::StrCat(when.latest == kEndOfTime ? "at least " : "at most ", age);
  const int least = std::max(0, CompletedYears(born.latest, when.earliest));
  return least == CompletedYears(born.earliest, when.latest) ? absl::StrCat(least)
                                                             : absl::StrCat("about ", age);
}

class TimelineBuilder {
 public:
  explicit TimelineBuilder(const Genealogy& tree) : tree_(tree) {}

  void AddLife(PersonId id) {
    subject_ = id;
    AddOwn(*tree_[id].record, std::nullopt);
    for (const FamilyId family : tree_[id].families)
      AddOwn(*tree_[family].record, tree_[family].PartnerOf(id));
    const KinSearch near = KinOf(tree_, id, 3);
    for (const PersonId relative : near.order() | std::views::drop(1)) {
      using enum KinStep::Kind;
      const KinPath path = near.PathTo(relative);
      const bool is_sibling = path.size() == 2 && path[0].kind == kParent && path[1].kind == kChild;
      if (path.size() == 1 || is_sibling)
        AddRelative(relative, NameOfKinship(tree_, id, path),
                    /*with_marriages=*/!is_sibling && path[0].kind <= kChild);
    }
  }

  void AddFamily(FamilyId id) {
    const Family& family = tree_[id];
    AddOwn(*family.record, std::nullopt);
    for (const Side side : kSides) {
      if (family.parents[side])
        AddRelative(*family.parents[side], std::string(ParentName(tree_, family, side)), false);
    }
    for (const ChildLink& link : family.children) AddRelative(link.child, "child", true);
  }

  Json Page(const catalog::Paging& paging) {
    std::ranges::stable_sort(entries_, {},
                             [](const Entry& entry) { return std::pair(entry.day, entry.stage); });
    return paging.Page("events", entries_, std::bind_front(&TimelineBuilder::Render, this));
  }

 private:
  struct Entry {
    EventId event;
    int day = 0;
    int stage = 0;
    std::string of;  // The relative whose event it is.
    std::optional<PersonId> partner;
    std::string_view role;  // Unless it is the principal's.
  };

  void AddOwn(const Record& holder, std::optional<PersonId> partner) {
    for (const auto& [link, event, day, stage] : EventsInOrder(tree_, holder)) {
      if (tree_[event].IsDenied() || !seen_.insert(event).second) continue;
      entries_.push_back({event, day == kDawnOfTime && stage == 0 ? DayOfUndated(holder) : day,
                          stage, "", partner, IsPrincipal(link) ? "" : link.role()});
    }
  }

  // An undated marriage goes before the first child. Anything else goes just after the birth.
  int DayOfUndated(const Record& holder) const {
    if (holder.type() == model::RecordType::kFamily) {
      for (const ChildLink& link : tree_[tree_.families().Of(holder)].children) {
        if (tree_[link.child].born.known()) return tree_[link.child].born.first - 1;
      }
    }
    return subject_ ? tree_[*subject_].born.first : kDawnOfTime;
  }

  // Without a date of death, a life is taken to end after a hundred years.
  bool IsDuringLife(const DateRange& when) const {
    if (!when.known() || !subject_) return when.known();
    const Person& person = tree_[*subject_];
    const int start = person.born.known() ? person.born.first : person.died.first - Years(100);
    const int end = person.died.known() ? person.died.last : person.born.last + Years(100);
    return when.last >= start && when.first <= end;
  }

  void AddRelative(PersonId id, const std::string& relationship, bool with_marriages) {
    const auto add = [&](std::optional<EventId> event, std::optional<PersonId> partner) {
      if (!event || !IsDuringLife(tree_[*event].when) || !seen_.insert(*event).second) return;
      entries_.push_back({*event, tree_[*event].when.first, 0,
                          absl::StrCat(relationship, " ", phrases_.Who(id)), partner});
    };
    add(tree_[id].birth, std::nullopt);
    for (const FamilyId family : tree_[id].families) {
      for (const EventId event : tree_[family].events) {
        if (with_marriages && tree_[event].type == "Marriage")
          add(event, tree_[family].PartnerOf(id));
      }
    }
    add(tree_[id].death, std::nullopt);
  }

  Json Render(const Entry& entry) const {
    const Event& event = tree_[entry.event];
    Json shown = {{"type", event.type},
                  {"date", phrases_.Date(entry.event)},
                  {"place", phrases_.Place(event.place, event.when)},
                  {"of", entry.of},
                  {"role", entry.role}};
    if (entry.partner) shown["with"] = phrases_.Who(*entry.partner);
    if (subject_ && entry.stage < 2 && entry.event != tree_[*subject_].birth)
      shown["age"] = AgeAt(tree_[*subject_].born, event.when);
    if (entry.of.empty()) {
      shown["id"] = event.record->id();
      shown["description"] =
          Shorten(event.record->as<model::Event>().description(), kTimelineDescriptionBytes);
    }
    return WithoutBlanks(std::move(shown));
  }

  const Genealogy& tree_;
  const Phrases phrases_{tree_};
  std::optional<PersonId> subject_;
  std::vector<Entry> entries_;
  absl::flat_hash_set<EventId> seen_;
};

}  // namespace

Json Timeline(const Genealogy& tree, const Record& person_or_family,
              const catalog::Paging& paging) {
  TimelineBuilder timeline(tree);
  if (person_or_family.type() == model::RecordType::kPerson) {
    timeline.AddLife(tree.people().Of(person_or_family));
  } else {
    timeline.AddFamily(tree.families().Of(person_or_family));
  }
  return timeline.Page(paging);
}

}  // namespace gramps_mcp::tree_service::research
