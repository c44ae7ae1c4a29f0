// A finding here holds however the imprecise dates are read.
#include "absl/algorithm/container.h"
#include "absl/strings/str_replace.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr int kPregnancy = 310;
constexpr int kTwinsApart = 3;
constexpr int kShortestBetweenBirths = 180;

// Limits of age, as {beyond which it is unlikely, beyond which it is impossible}.
using AgeLimits = std::array<int, 2>;
constexpr AgeLimits kOldest = {Years(105), Years(123)};
constexpr std::array<AgeLimits, 2> kYoungestParent = {
    {{Years(13), Years(8)}, {Years(13), Years(5)}}};
constexpr std::array<AgeLimits, 2> kOldestParent = {
    {{Years(80), Years(123)}, {Years(55), Years(75)}}};
constexpr int kYoungestToMarry = Years(12);

bool HappensInLife(const Event& event) {
  constexpr std::string_view kTypes[] = {"Baptism",    "Christening", "Confirmation", "Census",
                                         "Marriage",   "Engagement",  "Divorce",      "Graduation",
                                         "Emigration", "Immigration", "Residence",    "Occupation"};
  return absl::c_contains(kTypes, event.type);
}

// No more precisely than the dates are known.
std::string SpanInWords(const DateRange& a, const DateRange& b) {
  const int days = std::abs(a.first - b.first);
  const int doubt = std::max(a.last - a.first, b.last - b.first);
  if (doubt > 31) {
    const int years = std::abs(YearOf(a.first) - YearOf(b.first));
    return years == 0 ? "less than a year" : Counted(years, "year", "years");
  }
  if (days >= Years(2)) return Counted(days * 4 / 1461, "year", "years");
  if (days >= 61) return Counted(days * 16 / 487, "month", "months");
  if (doubt > 0) return "at most a month or two";
  return days == 0 ? "less than a day" : Counted(days, "day", "days");
}

class DateChecks {
 public:
  DateChecks(const View& view, Findings& findings)
      : tree_(view.genealogy()), living_(view.living()), findings_(findings) {}

  void OfPerson(PersonId id) {
    const Person& person = tree_[id];
    const int age = SurelyAfter(person.born, person.died);
    if (age > kOldest[0] && person.death && !tree_[*person.death].IsBurial()) {
      Report(age > kOldest[1], nullptr, {id, person.death}, {id, person.birth}, "lived for $span");
    }
    for (const EventId event : person.attended) AsAttendant(id, event);
    Denied(*person.record);
    for (const EventId event : person.events) {
      WithinLife(id, event, nullptr);
      OnItsOwn(*person.record, event);
      const bool counts = event == person.birth || event == person.death;
      const std::string_view type = tree_[event].type;
      if (!counts && (type == "Birth" || type == "Death")) Twice(id, event);
      if (type == "Death" && living_.MayBeAlive(id) && tree_[event].IsEmpty())
        EmptyDeath(id, event);
      if (tree_[event].IsBurial() && SurelyAfter(tree_[event].when, person.died) > 0)
        Report(true, nullptr, {id, event}, {id, person.death}, "was buried $span before dying");
    }
  }

  void OfFamily(const Family& family) {
    Denied(*family.record);
    for (const EventId event : family.events) OnItsOwn(*family.record, event);
    for (const Side side : kSides) {
      const std::optional<PersonId> parent = family.parents[side];
      if (!parent) continue;
      for (const EventId event : family.events) WithinLife(*parent, event, family.record);
      for (const ChildLink& link : family.children) {
        if (link.descent[side] == Descent::kBirth) AsParent(family, side, link.child);
      }
    }
    if (family.parents[kMother]) BetweenBirths(family);
  }

 private:
  struct Moment {
    PersonId person;
    std::optional<EventId> event;  // Set whenever there is something to report.
  };

  // In `what`, "$span" stands for the time between the two moments and "$other" for the second's
  // person.
  void Report(bool impossible, const Record* family, Moment one, Moment other, const char* what,
              const char* why_possible = "") {
    const DateRange& a = tree_[*one.event].when;
    const DateRange& b = tree_[*other.event].when;
    const int days = std::abs(a.first - b.first);
    Finding finding{impossible ? Finding::Kind::kImpossible : Finding::Kind::kUnlikely, -days};
    if (family != nullptr) finding.records.push_back(family);
    finding.records.push_back(tree_[one.person].record);
    if (other.person != one.person) finding.records.push_back(tree_[other.person].record);
    finding.records.insert(finding.records.end(),
                           {tree_[*one.event].record, tree_[*other.event].record});
    finding.rule = what;
    finding.causes = {tree_[*one.event].record, tree_[*other.event].record};
    finding.explain = [=, type = tree_[*one.event].type](const Phrases& phrases) {
      const auto shown = [&](Moment moment) {
        return absl::StrCat(phrases.Name(moment.person), ": ", phrases.Event(*moment.event));
      };
      const std::string deed = absl::StrReplaceAll(
          what,
          {{"$span", SpanInWords(a, b)}, {"$other", phrases.Who(other.person)}, {"$type", type}});
      return Finding::Words{absl::StrCat(phrases.Who(one.person), " ", deed, "."),
                            {shown(one), shown(other), why_possible},
                            one.person == other.person
                                ? "Check both dates; one may be a namesake's."
                                : "Check both dates, and that the child belongs here."};
    };
    findings_.push_back(std::move(finding));
  }

  void WithinLife(PersonId id, EventId event, const Record* family) {
    const Person& person = tree_[id];
    const Event& happened = tree_[event];
    if (event == person.birth || happened.type == "Birth") return;
    if (SurelyAfter(happened.when, person.born) > 0) {
      Report(true, family, {id, event}, {id, person.birth},
             "has the event $type $span before being born");
    } else if (HappensInLife(happened) && SurelyAfter(person.died, happened.when) > 0) {
      Report(true, family, {id, event}, {id, person.death},
             "has the event $type $span after dying");
    } else if (happened.type == "Marriage" &&
               -SurelyAfter(happened.when, person.born) < kYoungestToMarry) {
      Report(false, family, {id, event}, {id, person.birth}, "married at an age of $span");
    }
  }

  void AsAttendant(PersonId id, EventId event) {
    const Person& person = tree_[id];
    if (SurelyAfter(person.died, tree_[event].when) > 0) {
      Report(true, nullptr, {id, event}, {id, person.death},
             "was present at the event $type $span after dying");
    } else if (SurelyAfter(tree_[event].when, person.born) > 0) {
      Report(true, nullptr, {id, event}, {id, person.birth},
             "was present at the event $type $span before being born");
    }
  }

  void Denied(const Record& holder) {
    for (const auto link : holder.as<model::AnyRecord>().events()) {
      const std::optional<EventId> event = tree_.events().Find(link.ref());
      if (!event || !tree_[*event].IsDenied()) continue;
      findings_.push_back(
          {.kind = Finding::Kind::kUnlikely,
           .records = {&holder, tree_[*event].record},
           .explain =
               [&holder, event](const Phrases& phrases) {
                 return Finding::Words{
                     absl::StrCat(phrases.Label(holder), " has the event ", phrases.Event(*event),
                                  ", described only as \"N\". In a GEDCOM file that means that "
                                  "it did not happen."),
                     {},
                     "Delete the event. These tools ignore it, but Gramps takes it as having "
                     "happened."};
               },
           .rule = "denied event",
           .causes = {nullptr}});
    }
  }

  void AsParent(const Family& family, Side slot, PersonId child) {
    const PersonId id = *family.parents[slot];
    const Side side = tree_.RoleOf(family, slot);
    const Person& parent = tree_[id];
    const DateRange& born = tree_[child].born;
    const Moment birth{child, tree_[child].birth};
    const int oldest = -SurelyAfter(born, parent.born), youngest = SurelyAfter(parent.born, born);
    if (SurelyAfter(parent.died, born) > (side == kFather ? kPregnancy : 1)) {
      Report(true, family.record, birth, {id, parent.death},
             side == kFather ? "was born $span after the death of the father, $other"
                             : "was born $span after the death of the mother, $other");
    } else if (oldest < kYoungestParent[side][0]) {
      Report(oldest < kYoungestParent[side][1], family.record, birth, {id, parent.birth},
             born.last < parent.born.first ? "was born $span before their parent $other"
                                           : "was born when their parent $other was $span old",
             born.first - parent.born.first < kYoungestParent[side][1] &&
                     oldest >= kYoungestParent[side][1]
                 ? "It is not impossible only because the dates are rough."
                 : "");
    } else if (youngest > kOldestParent[side][0]) {
      Report(youngest > kOldestParent[side][1], family.record, birth, {id, parent.birth},
             "was born when their parent $other was $span old");
    }
  }

  void BetweenBirths(const Family& family) {
    std::vector<std::pair<int, PersonId>> births;
    for (const ChildLink& link : family.children) {
      const DateRange& born = tree_[link.child].born;
      if (link.descent[kMother] == Descent::kBirth && born.IsOneDay())
        births.emplace_back(born.first, link.child);
    }
    std::ranges::sort(births, {}, [&](const auto& birth) {
      return std::pair(birth.first, tree_[birth.second].record->IdRank());
    });
    for (size_t at = 1; at < births.size(); ++at) {
      const auto [day, child] = births[at];
      const auto [earlier_day, sibling] = births[at - 1];
      if (day - earlier_day <= kTwinsApart || day - earlier_day >= kShortestBetweenBirths) continue;
      Report(false, family.record, {child, tree_[child].birth}, {sibling, tree_[sibling].birth},
             "was born only $span after their sibling $other");
    }
  }

  void OnItsOwn(const Record& holder, EventId event) {
    const auto date = tree_[event].record->as<model::Event>().date();
    const model::Packed parts = date.dateval();
    std::string fault =
        tree_[event].when.earliest > living_.today() + 1 ? "It lies in the future." : "";
    // Unpacking is slow, and most dates plainly exist.
    if (parts.Item(0).integer() > 28 || parts.Item(1).integer() > 12 || !parts.Item(6).IsBlank()) {
      const absl::StatusOr<model::Date> read = model::Date::FromJson(date.fields.Unpacked());
      const absl::Status status = read.ok() ? read->Check() : read.status();
      if (status.message().starts_with("impossible"))
        fault = absl::StrCat("It is ", status.message());
    }
    if (fault.empty()) return;
    findings_.push_back(
        {Finding::Kind::kImpossible,
         0,
         {&holder, tree_[event].record},
         [&holder, event, fault](const Phrases& phrases) {
           return Finding::Words{
               absl::StrCat(phrases.Label(holder), " has a date that cannot be. ", fault),
               {phrases.Event(event)},
               "Read the date again in its source."};
         },
         "no such date",
         0,
         {tree_[event].record}});
  }

  void Twice(PersonId id, EventId event) {
    const Person& person = tree_[id];
    const bool birth = tree_[event].type == "Birth";
    const EventId leading = *(birth ? person.birth : person.death);
    if (tree_[leading].type != tree_[event].type) return;  // A dated baptism or burial leads.
    findings_.push_back(
        {Finding::Kind::kUnlikely,
         0,
         {person.record, tree_[leading].record, tree_[event].record},
         [=](const Phrases& phrases) {
           return Finding::Words{
               absl::StrCat(phrases.Who(id), " has two ", birth ? "births." : "deaths."),
               {phrases.Event(leading), phrases.Event(event)},
               "Weigh their sources. Keep one event with both citations, and "
               "note the other date."};
         },
         "twice"});
  }

  void EmptyDeath(PersonId id, EventId event) {
    findings_.push_back({Finding::Kind::kUnlikely,
                         0,
                         {tree_[id].record, tree_[event].record},
                         [=](const Phrases& phrases) {
                           return Finding::Words{
                               phrases.Who(id) +
                                   " has an empty death event, and by their dates may be alive.",
                               {phrases.Event(event), phrases.Life(id)},
                               "Delete the event, or give it a date, even \"unknown\". Until then "
                               "they count as living."};
                         },
                         "empty death",
                         0,
                         {nullptr}});
  }

  const Genealogy& tree_;
  const Living& living_;
  Findings& findings_;
};

}  // namespace

void CheckDates(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  DateChecks checks(view, findings);
  for (const PersonId person : tree.people().ids()) {
    if (scope.Has(person)) checks.OfPerson(person);
  }
  for (const FamilyId id : tree.families().ids()) {
    const Family& family = tree[id];
    const auto in_scope = [&](const ChildLink& link) { return scope.Has(link.child); };
    if (scope.HasParentOf(family) || absl::c_any_of(family.children, in_scope))
      checks.OfFamily(family);
  }
}

}  // namespace gramps_mcp::tree_service::research
