// A finding here holds however the imprecise dates are read.
#include "absl/algorithm/container.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "tree-service/privacy/living.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kPregnancy = 310;
constexpr int kTwinsApart = 3;
constexpr int kShortestBetweenBirths = 180;

// Limits of age, as {beyond which it is unlikely, beyond which it is impossible}.
using AgeLimits = std::array<int, 2>;
constexpr AgeLimits kOldest = {Years(105), Years(123)};
constexpr AgeLimits kYoungestParent = {Years(13), Years(5)};
constexpr std::array<AgeLimits, 2> kOldestParent = {
    {{Years(80), Years(123)}, {Years(55), Years(75)}}};
constexpr int kYoungestToMarry = Years(12);

bool IsOfTheLiving(const Genealogy::Event& event) {
  constexpr std::string_view kTypes[] = {"Baptism",    "Christening", "Confirmation", "Census",
                                         "Marriage",   "Engagement",  "Divorce",      "Graduation",
                                         "Emigration", "Immigration", "Residence",    "Occupation"};
  return absl::c_contains(kTypes, event.type);
}

std::string SpanInWords(int days) {
  days = std::abs(days);
  if (days >= Years(2)) return Counted(days * 4 / 1461, "year", "years");
  return days >= 61 ? Counted(days * 16 / 487, "month", "months") : Counted(days, "day", "days");
}

class DateChecks {
 public:
  DateChecks(const Genealogy& tree, Findings& findings)
      : tree_(tree), findings_(findings), alive_(WhoMayBeAlive(tree, today_)) {}

  void OfPerson(int number) {
    const Genealogy::Person& person = tree_.people()[number];
    const int age = SurelyAfter(person.born, person.died);
    if (age > kOldest[0] && person.death != kNone && EventAt(person.death).type == "Death") {
      Report(age > kOldest[1], nullptr, {number, person.death}, {number, person.birth},
             "lived for $span");
    }
    for (const int event : person.events) {
      InLife(number, event, nullptr);
      OnItsOwn(*person.record, event);
      const bool counts = event == person.birth || event == person.death;
      const std::string_view type = EventAt(event).type;
      if (!counts && (type == "Birth" || type == "Death")) Twice(number, event);
      if (type == "Death" && alive_[number] && EventAt(event).IsEmpty()) EmptyDeath(number, event);
      if (EventAt(event).IsBurial() && SurelyAfter(EventAt(event).when, person.died) > 0)
        Report(true, nullptr, {number, event}, {number, person.death},
               "was buried $span before dying");
    }
  }

  void OfFamily(const Genealogy::Family& family) {
    for (const int event : family.events) OnItsOwn(*family.record, event);
    for (const int side : {0, 1}) {
      const int parent = family.parents[side];
      if (parent == kNone) continue;
      for (const int event : family.events) InLife(parent, event, family.record);
      for (const Genealogy::ChildLink& link : family.children) {
        if (link.descent[side] == Descent::kBirth) AsParent(family, side, link.child);
      }
    }
    if (family.parents[1] != kNone) BetweenBirths(family);
  }

 private:
  struct Moment {
    int person;
    int event;
  };

  const Genealogy::Event& EventAt(int event) const { return tree_.events()[event]; }

  // In `what`, "$span" stands for the time between the two moments and "$other" for the second's
  // person.
  void Report(bool impossible, const Record* family, Moment one, Moment other, const char* what) {
    const DateRange& a = EventAt(one.event).when;
    const DateRange& b = EventAt(other.event).when;
    const int days = std::abs(a.first - b.first);
    Finding finding{impossible ? Finding::Kind::kImpossible : Finding::Kind::kUnlikely, -days};
    if (family != nullptr) finding.records.push_back(family);
    finding.records.push_back(tree_.people()[one.person].record);
    if (other.person != one.person) finding.records.push_back(tree_.people()[other.person].record);
    finding.records.insert(finding.records.end(),
                           {EventAt(one.event).record, EventAt(other.event).record});
    finding.explain = [=, type = EventAt(one.event).type](const Phrases& phrases) {
      const auto shown = [&](Moment moment) {
        return absl::StrCat(phrases.Name(moment.person), ": ", phrases.Event(moment.event));
      };
      const std::string deed = absl::StrReplaceAll(
          what,
          {{"$span", SpanInWords(days)}, {"$other", phrases.Who(other.person)}, {"$type", type}});
      return Finding::Words{
          absl::StrCat(phrases.Who(one.person), " ", deed, "."),
          {shown(one), shown(other)},
          one.person == other.person
              ? "Check both dates against their sources; one event may be a namesake's."
              : "Check both dates against their sources, and whether the child belongs to this "
                "family."};
    };
    findings_.push_back(std::move(finding));
  }

  void InLife(int number, int event, const Record* family) {
    const Genealogy::Person& person = tree_.people()[number];
    const Genealogy::Event& happened = EventAt(event);
    if (event == person.birth || happened.type == "Birth") return;
    if (SurelyAfter(happened.when, person.born) > 0) {
      Report(true, family, {number, event}, {number, person.birth},
             "has the event $type $span before being born");
    } else if (IsOfTheLiving(happened) && SurelyAfter(person.died, happened.when) > 0) {
      Report(true, family, {number, event}, {number, person.death},
             "has the event $type $span after dying");
    } else if (happened.type == "Marriage" &&
               -SurelyAfter(happened.when, person.born) < kYoungestToMarry) {
      Report(false, family, {number, event}, {number, person.birth}, "married at an age of $span");
    }
  }

  void AsParent(const Genealogy::Family& family, int side, int child) {
    const int number = family.parents[side];
    const Genealogy::Person& parent = tree_.people()[number];
    const DateRange& born = tree_.people()[child].born;
    const Moment birth{child, tree_.people()[child].birth};
    const int oldest = -SurelyAfter(born, parent.born), youngest = SurelyAfter(parent.born, born);
    if (SurelyAfter(parent.died, born) > (side == 0 ? kPregnancy : 1)) {
      Report(true, family.record, birth, {number, parent.death},
             side == 0 ? "was born $span after the death of the father, $other"
                       : "was born $span after the death of the mother, $other");
    } else if (oldest < kYoungestParent[0]) {
      Report(oldest < kYoungestParent[1], family.record, birth, {number, parent.birth},
             oldest < 0 ? "was born $span before their parent $other"
                        : "was born when their parent $other was $span old");
    } else if (youngest > kOldestParent[side][0]) {
      Report(youngest > kOldestParent[side][1], family.record, birth, {number, parent.birth},
             "was born when their parent $other was $span old");
    }
  }

  void BetweenBirths(const Genealogy::Family& family) {
    std::vector<std::pair<int, int>> births;
    for (const Genealogy::ChildLink& link : family.children) {
      const DateRange& born = tree_.people()[link.child].born;
      if (link.descent[1] == Descent::kBirth && born.IsOneDay())
        births.emplace_back(born.first, link.child);
    }
    std::ranges::sort(births);
    for (size_t at = 1; at < births.size(); ++at) {
      const auto [day, child] = births[at];
      const auto [earlier_day, sibling] = births[at - 1];
      if (day - earlier_day <= kTwinsApart || day - earlier_day >= kShortestBetweenBirths) continue;
      Report(false, family.record, {child, tree_.people()[child].birth},
             {sibling, tree_.people()[sibling].birth},
             "was born only $span after their sibling $other");
    }
  }

  void OnItsOwn(const Record& holder, int event) {
    const model::Packed date = (*EventAt(event).record)["date"];
    const model::Packed parts = date["dateval"];
    std::string fault = EventAt(event).when.earliest > today_ + 1 ? "It lies in the future." : "";
    // Unpacking is slow, and most dates plainly exist.
    if (parts.Item(0).integer() > 28 || parts.Item(1).integer() > 12 || !parts.Item(6).IsBlank()) {
      const absl::StatusOr<model::Date> read = model::Date::FromJson(date.Unpacked());
      const absl::Status status = read.ok() ? read->Check() : read.status();
      if (status.message().starts_with("impossible"))
        fault = absl::StrCat("It is ", status.message());
    }
    if (fault.empty()) return;
    findings_.push_back(
        {Finding::Kind::kImpossible,
         0,
         {&holder, EventAt(event).record},
         [&holder, event, fault](const Phrases& phrases) {
           return Finding::Words{
               absl::StrCat(phrases.Label(holder), " has a date that cannot be. ", fault),
               {phrases.Event(event)},
               "Read the date again in its source."};
         }});
  }

  void Twice(int number, int event) {
    const Genealogy::Person& person = tree_.people()[number];
    const bool birth = EventAt(event).type == "Birth";
    const int leading = birth ? person.birth : person.death;
    if (EventAt(leading).type != EventAt(event).type) return;  // A dated baptism or burial leads.
    findings_.push_back(
        {Finding::Kind::kUnlikely,
         0,
         {person.record, EventAt(leading).record, EventAt(event).record},
         [=](const Phrases& phrases) {
           return Finding::Words{
               absl::StrCat(phrases.Who(number), " has two ", birth ? "births." : "deaths."),
               {phrases.Event(leading), phrases.Event(event)},
               "Weigh their sources. Keep one event with both citations, and "
               "note the other date."};
         }});
  }

  void EmptyDeath(int number, int event) {
    findings_.push_back({Finding::Kind::kUnlikely,
                         0,
                         {tree_.people()[number].record, EventAt(event).record},
                         [=](const Phrases& phrases) {
                           return Finding::Words{
                               phrases.Who(number) +
                                   " has an empty death event, and by their dates may be alive.",
                               {phrases.Event(event), phrases.Life(number)},
                               "Delete the event, or give it a date, even \"unknown\". Until then "
                               "they count as living."};
                         }});
  }

  const Genealogy& tree_;
  Findings& findings_;
  const int today_ = Today();
  const std::vector<bool> alive_;
};

}  // namespace

void CheckDates(const Genealogy& tree, const Scope& scope, Findings& findings) {
  DateChecks checks(tree, findings);
  for (int person = 0; person < std::ssize(tree.people()); ++person) {
    if (scope.Has(person)) checks.OfPerson(person);
  }
  for (const Genealogy::Family& family : tree.families()) {
    const auto in_scope = [&](const Genealogy::ChildLink& link) { return scope.Has(link.child); };
    if (scope.HasParentOf(family) || absl::c_any_of(family.children, in_scope))
      checks.OfFamily(family);
  }
}

}  // namespace gramps_mcp::tree_service::research
