#include "tree-service/matching/resemblance.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_format.h"
#include "tree-service/matching/name_resemblance.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kMaxRelativesCompared = 16;

const Word* FirstWord(const Person& person, names::Role role) {
  const auto found =
      absl::c_find_if(person.words, [&](const NameWord& word) { return word.IsPrimary(role); });
  return found == person.words.end() ? nullptr : found->word;
}

struct VitalTexts {
  std::string_view same_day, agree, near, other_day, apart, same_place, places_agree, other_place;
};
constexpr VitalTexts kBirthTexts = {"the same day of birth",     "the dates of birth agree",
                                    "born at about one time",    "different days of birth",
                                    "born some years apart",     "the same place of birth",
                                    "the places of birth agree", "different places of birth"};
constexpr VitalTexts kDeathTexts = {"the same day of death",     "the dates of death agree",
                                    "died at about one time",    "different days of death",
                                    "died some years apart",     "the same place of death",
                                    "the places of death agree", "different places of death"};

void ComparePlacesOfEvents(const PlaceChain& ours, const PlaceChain& theirs,
                           const VitalTexts& texts, Resemblance& verdict) {
  if (ours.empty() || theirs.empty()) return;
  const bool same = MayBeOnePlace(ours, theirs);
  if (same && ours[0].region == nullptr) return verdict.Add(1, texts.same_place);
  // Very many people share a country or a state.
  const bool agree = same || LiesWithin(ours, theirs) || LiesWithin(theirs, ours);
  verdict.Add(agree ? 0.5 : -1, agree ? texts.places_agree : texts.other_place);
}

void CompareDatesOfEvents(const Event& ours, const Event& theirs, const VitalTexts& texts,
                          Resemblance& verdict) {
  const DateRange &x = ours.when, &y = theirs.when;
  if (!x.known() || !y.known()) return;
  const int apart = std::max(x.first - y.last, y.first - x.last);
  const bool may_agree = SurelyAfter(x, y) <= 0 && SurelyAfter(y, x) <= 0;
  if (x.IsOneDay() && y.IsOneDay() && ours.type == theirs.type) {
    if (apart == 0) return verdict.Add(4, texts.same_day);
    if (apart <= 31) return verdict.Add(2, texts.near);
    return verdict.Add(apart > Years(5) ? kRulesOut : -3, texts.other_day);
  }
  if (apart <= 31) return verdict.Add(2.5, texts.agree);
  if (apart <= Years(2)) return verdict.Add(may_agree ? 2 : 1, texts.near);
  if (!may_agree) verdict.Add(apart > Years(5) ? kRulesOut : -2, texts.apart);
}

void CompareVitals(PersonIn a, std::optional<EventId> our_event, PersonIn b,
                   std::optional<EventId> their_event, const VitalTexts& texts,
                   Resemblance& verdict) {
  if (!our_event || !their_event) return;
  const Event& ours = (*a.tree)[*our_event];
  const Event& theirs = (*b.tree)[*their_event];
  CompareDatesOfEvents(ours, theirs, texts, verdict);
  if (!ours.place || !theirs.place || verdict.points < kRulesOut / 2) return;
  ComparePlacesOfEvents(ChainsOf(*a.tree, *ours.place, ours.when).front(),
                        ChainsOf(*b.tree, *theirs.place, theirs.when).front(), texts, verdict);
}

bool AreOnePerson(PersonIn a, PersonIn b) {
  return a.tree == b.tree ? a.id == b.id : a->record->handle() == b->record->handle();
}

NameAgreement AgreementOfRelatives(PersonIn a, PersonIn b) {
  if (AreOnePerson(a, b)) return NameAgreement::kFullName;
  const bool born_apart =
      std::max(SurelyAfter(a->born, b->born), SurelyAfter(b->born, a->born)) > Years(15);
  return born_apart ? NameAgreement::kNone : AgreementOf(a, b);
}

bool AreSiblings(PersonIn a, PersonIn b) {
  return absl::c_any_of(a->parent_families, [&](const ChildLink& ours) {
    return absl::c_any_of(b->parent_families, [&](const ChildLink& theirs) {
      return (*a.tree)[ours.family].record->handle() == (*b.tree)[theirs.family].record->handle();
    });
  });
}

// A child who has both as its birth parent on one side.
const Record* SharedChild(PersonIn a, PersonIn b) {
  for (const FamilyId own : a->families) {
    const Family& family = (*a.tree)[own];
    const Side side = family.SideOf(a.id);
    for (const ChildLink& link : family.children) {
      const Person& child = (*a.tree)[link.child];
      for (const ChildLink& other : child.parent_families) {
        const std::optional<PersonId> parent = (*a.tree)[other.family].parents[side];
        if (other.family != own && parent && AreOnePerson({a.tree, *parent}, b) &&
            std::max(link.descent[side], other.descent[side]) == Descent::kBirth) {
          return child.record;
        }
      }
    }
  }
  return nullptr;
}

struct Relatives {
  explicit Relatives(PersonIn person)
      : parents{person.tree->ParentOf(person.id, kFather).person,
                person.tree->ParentOf(person.id, kMother).person} {
    for (const FamilyId own : person->families) {
      const Family& family = (*person.tree)[own];
      const std::optional<PersonId> partner = family.PartnerOf(person.id);
      if (partner && partners.size() < kMaxRelativesCompared) partners.push_back(*partner);
      for (const ChildLink& link : family.children) {
        if (children.size() < kMaxRelativesCompared) children.push_back(link.child);
      }
    }
  }

  // Roughly when the person was born, by their own dates or else by those of these relatives.
  std::optional<int> BirthOf(PersonIn person) const {
    if (person->born.known()) return person->born.first;
    const auto by = [&](std::optional<PersonId> relative, int years) -> std::optional<int> {
      if (!relative || !(*person.tree)[*relative].born.known()) return std::nullopt;
      return (*person.tree)[*relative].born.first + Years(years);
    };
    std::optional<int> day;
    for (const PersonId child : children) day = day ? day : by(child, -30);
    for (const PersonId partner : partners) day = day ? day : by(partner, 0);
    for (const std::optional<PersonId> parent : parents) day = day ? day : by(parent, 30);
    return day;
  }

  std::array<std::optional<PersonId>, 2> parents;
  absl::InlinedVector<PersonId, 4> partners;
  absl::InlinedVector<PersonId, kMaxRelativesCompared> children;
};

void CompareParents(PersonIn a, const Relatives& ours, PersonIn b, const Relatives& theirs,
                    Resemblance& verdict) {
  int entered_twice = 0;
  for (const Side side : kSides) {
    if (!ours.parents[side] || !theirs.parents[side]) continue;
    const PersonIn x{a.tree, *ours.parents[side]}, y{b.tree, *theirs.parents[side]};
    if (const NameAgreement agreement = AgreementOfRelatives(x, y);
        agreement != NameAgreement::kNone) {
      verdict.Add(agreement == NameAgreement::kFullName ? 1.25 : 0.75,
                  side == kFather ? "the fathers agree" : "the mothers agree");
      entered_twice += agreement == NameAgreement::kFullName && !AreOnePerson(x, y) ? 1 : 0;
    } else if (x.given_name() != nullptr && y.given_name() != nullptr) {
      verdict.Add(-2.5, side == kFather ? "different fathers" : "different mothers");
    }
  }
  // Siblings share their parents too, but two couples seldom share all four names.
  if (entered_twice == 2) verdict.Add(1.25, "the parents are entered twice too");
}

void CompareRelatives(PersonIn a, PersonIn b, Resemblance& verdict) {
  constexpr int kFarthestApart = Years(45);
  const Relatives ours(a), theirs(b);
  const auto is_b = [&](std::optional<PersonId> person) {
    return person && AreOnePerson({a.tree, *person}, b);
  };
  const std::optional<int> our_birth = ours.BirthOf(a), their_birth = theirs.BirthOf(b);
  if (absl::c_any_of(ours.parents, is_b) || absl::c_any_of(ours.partners, is_b) ||
      absl::c_any_of(ours.children, is_b) ||
      (our_birth && their_birth && std::abs(*our_birth - *their_birth) > kFarthestApart)) {
    return verdict.Add(kRulesOut, "");
  }
  CompareParents(a, ours, b, theirs, verdict);
  const auto best_for = [&](PersonId x, const auto& others) {
    NameAgreement best = NameAgreement::kNone;
    for (const PersonId y : others)
      best = std::max(best, AgreementOfRelatives({a.tree, x}, {b.tree, y}));
    return best;
  };
  NameAgreement partner = NameAgreement::kNone;
  for (const PersonId x : ours.partners) partner = std::max(partner, best_for(x, theirs.partners));
  if (partner != NameAgreement::kNone) {
    verdict.Add(partner == NameAgreement::kFullName ? 2.5 : 1.5, "a partner agrees");
  } else if (!ours.partners.empty() && !theirs.partners.empty()) {
    verdict.Add(-1, "different partners");
  }
  if (const Record* child = SharedChild(a, b))
    return verdict.Add(4.5, "each is entered as a birth parent of", child);
  const auto children = absl::c_count_if(ours.children, [&](PersonId x) {
    return best_for(x, theirs.children) != NameAgreement::kNone;
  });
  if (children > 0)
    verdict.Add(children > 1 ? 2 : 1, children > 1 ? "several children agree" : "a child agrees");
}

bool IsAncestor(const Genealogy& tree, PersonId ancestor, PersonId person) {
  if (tree[ancestor].families.empty() || tree[person].parent_families.empty()) return false;
  absl::flat_hash_set<PersonId> seen;
  for (std::vector<PersonId> open = {person}; !open.empty();) {
    const Person& child = tree[open.back()];
    open.pop_back();
    for (const ChildLink& link : child.parent_families) {
      for (const std::optional<PersonId> parent : tree[link.family].parents) {
        if (parent == ancestor) return true;
        if (parent && seen.insert(*parent).second) open.push_back(*parent);
      }
    }
  }
  return false;
}

}  // namespace

void Resemblance::Add(double more, std::string_view text, const Record* about) {
  points += more;
  reasons.push_back({text, more, about});
}

std::vector<std::string> Resemblance::InWords(const Phrases& phrases) const {
  std::vector<std::string> words;
  words.reserve(reasons.size());
  for (const Reason& reason : reasons) {
    words.push_back(absl::StrFormat(
        "%s: %s%s (%+g)", reason.points > 0 ? "for" : "against", reason.text,
        reason.about != nullptr ? " " + phrases.Label(*reason.about) : "", reason.points));
  }
  return words;
}

const Word* PersonIn::given_name() const { return FirstWord((*tree)[id], names::Role::kGiven); }
const Word* PersonIn::surname() const { return FirstWord((*tree)[id], names::Role::kSurname); }

Resemblance ComparePeople(PersonIn a, PersonIn b) {
  if (a->sex != b->sex && a->sex != Sex::kUnknown && b->sex != Sex::kUnknown) return {};
  // Parents often gave a dead child's name to the next.
  if (SurelyAfter(a->died, b->born) > 0 || SurelyAfter(b->died, a->born) > 0) {
    if (a->born.first != b->born.first) return {};
  }
  const bool siblings = AreSiblings(a, b);
  if (siblings && std::max(SurelyAfter(a->born, b->born), SurelyAfter(b->born, a->born)) > 31)
    return {};
  Resemblance verdict;
  CompareNames(a, b, siblings, verdict);
  const auto is_open = [&] { return verdict.points > kRulesOut / 2; };
  if (is_open()) CompareVitals(a, a->birth, b, b->birth, kBirthTexts, verdict);
  if (is_open()) CompareVitals(a, a->death, b, b->death, kDeathTexts, verdict);
  if (is_open()) CompareRelatives(a, b, verdict);
  return verdict.points > 0 ? verdict : Resemblance();
}

bool CannotBeMerged(const Genealogy& tree, PersonId a, PersonId b) {
  const auto is_shared = [&](FamilyId family) { return tree[family].PartnerOf(a) == b; };
  return absl::c_any_of(tree[a].families, is_shared) || IsAncestor(tree, a, b) ||
         IsAncestor(tree, b, a);
}

}  // namespace gramps_mcp::tree_service
