#include "tree-service/matching/resemblance.h"

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

using NameOrigin = NameWord::Origin;

constexpr double kAlike = 0.7;
constexpr double kRulesOut = -100;
constexpr size_t kMaxRelativesCompared = 16;

const Word* FirstWord(const Person& person, bool surname) {
  const auto found = absl::c_find_if(person.words, [&](const NameWord& word) {
    return word.origin == NameOrigin::kName && word.surname == surname;
  });
  return found == person.words.end() ? nullptr : found->word;
}

double WordLikeness(const Word* a, const Word* b) {
  if (a == nullptr || b == nullptr) return 0;
  return a == b ? 1 : LikenessOf(a->spelling, b->spelling).degree;
}

// The first given name or the surname of either, against all such of the other.
double PartLikeness(PersonIn a, PersonIn b, bool surname) {
  double best = surname ? WordLikeness(a.surname(), b.surname())
                        : WordLikeness(a.given_name(), b.given_name());
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    const Word* first = surname ? one.surname() : one.given_name();
    for (const NameWord& word : other->words) {
      if (best >= 0.8) return best;
      // Sisters-in-law share a husband's surname, and brothers a patronymic or a middle name.
      if (word.surname == surname && word.origin != NameOrigin::kHusband &&
          (word.origin != NameOrigin::kName || !surname)) {
        best = std::max(best, 0.8 * WordLikeness(first, word.word));
      }
    }
  }
  return best;
}

bool HasSurnameOfHusband(PersonIn named, PersonIn wife) {
  return absl::c_any_of(wife->words, [&](const NameWord& word) {
    return word.origin == NameOrigin::kHusband && WordLikeness(word.word, named.surname()) >= 0.9;
  });
}

void CompareMiddleNames(PersonIn a, PersonIn b, Resemblance& verdict) {
  const auto given = [](PersonIn person) {
    absl::InlinedVector<const Word*, 4> words;
    for (const NameWord& word : person->words) {
      if (word.origin == NameOrigin::kName && !word.surname) words.push_back(word.word);
    }
    return words;
  };
  const auto ours = given(a), theirs = given(b);
  const auto& [fewer, more] =
      std::minmax(ours, theirs, [](const auto& x, const auto& y) { return x.size() < y.size(); });
  if (fewer.size() < 2) return;
  const bool agree = absl::c_all_of(fewer, [&](const Word* word) {
    return absl::c_any_of(more, [&](const auto* other) { return WordLikeness(word, other) > 0; });
  });
  verdict.Add(agree ? 0.5 : -2.5,
              agree ? "further given names agree" : "different further given names");
}

void CompareNames(PersonIn a, PersonIn b, Resemblance& verdict) {
  const double given = PartLikeness(a, b, /*surname=*/false);
  if (given < kAlike) return verdict.Add(kRulesOut, "");
  if (a.surname() == nullptr || b.surname() == nullptr) {
    return verdict.Add(0.5, "the same given name, and a surname is missing");
  }
  const double surname = PartLikeness(a, b, /*surname=*/true);
  if (surname < kAlike) {
    const bool married = given == 1 && (HasSurnameOfHusband(a, b) || HasSurnameOfHusband(b, a));
    return verdict.Add(married ? 1.5 : kRulesOut, "the same given name, and her husband's surname");
  }
  const bool same = given == 1 && surname == 1;
  verdict.Add(same ? 3 : 2.5, same ? "the same name" : "a similar name");
  CompareMiddleNames(a, b, verdict);
}

struct VitalTexts {
  std::string_view same_day, agree, near, other_day, apart, same_place, other_place;
};
constexpr VitalTexts kBirthTexts = {"the same day of birth",    "the dates of birth agree",
                                    "born at about one time",   "different days of birth",
                                    "born some years apart",    "the same place of birth",
                                    "different places of birth"};
constexpr VitalTexts kDeathTexts = {"the same day of death",    "the dates of death agree",
                                    "died at about one time",   "different days of death",
                                    "died some years apart",    "the same place of death",
                                    "different places of death"};

void CompareVitals(PersonIn a, std::optional<EventId> our_event, PersonIn b,
                   std::optional<EventId> their_event, const VitalTexts& texts,
                   Resemblance& verdict) {
  if (!our_event || !their_event) return;
  const Event& ours = (*a.tree)[*our_event];
  const Event& theirs = (*b.tree)[*their_event];
  if (ours.place && theirs.place) {
    const auto& names = (*a.tree)[*ours.place].names;
    const auto& others = (*b.tree)[*theirs.place].names;
    const bool same = absl::c_find_first_of(names, others) != names.end();
    verdict.Add(same ? 1 : -1, same ? texts.same_place : texts.other_place);
  }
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

bool AreOnePerson(PersonIn a, PersonIn b) {
  return a.tree == b.tree ? a.id == b.id : a->record->handle() == b->record->handle();
}

bool AreNamedAlike(PersonIn a, PersonIn b) {
  return AreOnePerson(a, b) || (WordLikeness(a.given_name(), b.given_name()) >= kAlike &&
                                (a.surname() == nullptr || b.surname() == nullptr ||
                                 WordLikeness(a.surname(), b.surname()) >= kAlike));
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

  std::array<std::optional<PersonId>, 2> parents;
  absl::InlinedVector<PersonId, 4> partners;
  absl::InlinedVector<PersonId, kMaxRelativesCompared> children;
};

void CompareRelatives(PersonIn a, PersonIn b, Resemblance& verdict) {
  const Relatives ours(a), theirs(b);
  const auto is_b = [&](std::optional<PersonId> person) {
    return person && AreOnePerson({a.tree, *person}, b);
  };
  if (absl::c_any_of(ours.parents, is_b) || absl::c_any_of(ours.partners, is_b) ||
      absl::c_any_of(ours.children, is_b)) {
    return verdict.Add(kRulesOut, "");
  }
  for (const Side side : kSides) {
    if (!ours.parents[side] || !theirs.parents[side]) continue;
    const PersonIn x{a.tree, *ours.parents[side]}, y{b.tree, *theirs.parents[side]};
    if (AreNamedAlike(x, y)) {
      verdict.Add(1.25, side == kFather ? "the fathers agree" : "the mothers agree");
    } else if (x.given_name() != nullptr && y.given_name() != nullptr) {
      verdict.Add(-2.5, side == kFather ? "different fathers" : "different mothers");
    }
  }
  const auto shared = [&](const auto& some, const auto& others) {
    return absl::c_count_if(some, [&](PersonId x) {
      return absl::c_any_of(others,
                            [&](PersonId y) { return AreNamedAlike({a.tree, x}, {b.tree, y}); });
    });
  };
  if (shared(ours.partners, theirs.partners) > 0) {
    verdict.Add(2.5, "a partner agrees");
  } else if (!ours.partners.empty() && !theirs.partners.empty()) {
    verdict.Add(-1, "different partners");
  }
  if (const auto children = shared(ours.children, theirs.children); children > 0)
    verdict.Add(children > 1 ? 2 : 1, children > 1 ? "several children agree" : "a child agrees");
}

// The same but for one typo. Different numbers, such as the years of two censuses, are no typo.
bool NearlySame(const std::string& a, const std::string& b) {
  const auto digits = [](std::string text) {
    std::erase_if(text, [](char c) { return !absl::ascii_isdigit(c); });
    return text;
  };
  constexpr size_t kShortest = 6, kCompared = 60;
  return a.size() >= kShortest && a.size() <= b.size() + 1 && b.size() <= a.size() + 1 &&
         a.size() < kCompared && EditDistance(a, b) == 1 && digits(a) == digits(b);
}

void ComparePlaceDetails(model::Place<model::Packed> a, model::Place<model::Packed> b,
                         Resemblance& verdict) {
  const std::string_view ours = a.type(), theirs = b.type();
  if (ours != theirs && ours != "Unknown" && theirs != "Unknown")
    verdict.Add(-2, "different types of place");
  double distance = 0;
  for (const auto& [one, other] :
       {std::pair(a.latitude(), b.latitude()), std::pair(a.longitude(), b.longitude())}) {
    double x = 0, y = 0;
    if (!absl::SimpleAtod(one, &x) || !absl::SimpleAtod(other, &y)) return;
    distance += std::abs(x - y);
  }
  verdict.Add(distance < 0.05 ? 2 : -3,
              distance < 0.05 ? "the coordinates agree" : "different coordinates");
}

}  // namespace

void Resemblance::Add(double more, std::string_view text) {
  points += more;
  reasons.push_back({text, more});
}

std::vector<std::string> Resemblance::InWords() const {
  std::vector<std::string> words;
  words.reserve(reasons.size());
  for (const Reason& reason : reasons) {
    words.push_back(absl::StrFormat("%s: %s (%+g)", reason.points > 0 ? "for" : "against",
                                    reason.text, reason.points));
  }
  return words;
}

const Word* PersonIn::given_name() const { return FirstWord((*tree)[id], false); }
const Word* PersonIn::surname() const { return FirstWord((*tree)[id], true); }

Resemblance ComparePeople(PersonIn a, PersonIn b) {
  if (a->sex != b->sex && a->sex != Sex::kUnknown && b->sex != Sex::kUnknown) return {};
  // Parents often gave a dead child's name to the next.
  if (SurelyAfter(a->died, b->born) > 0 || SurelyAfter(b->died, a->born) > 0) {
    if (a->born.first != b->born.first) return {};
  }
  Resemblance verdict;
  CompareNames(a, b, verdict);
  if (verdict.points <= 0) return {};
  CompareVitals(a, a->birth, b, b->birth, kBirthTexts, verdict);
  CompareVitals(a, a->death, b, b->death, kDeathTexts, verdict);
  if (verdict.points > kRulesOut / 2) CompareRelatives(a, b, verdict);
  return verdict.points > 0 ? verdict : Resemblance();
}

PlaceOrSource PlaceOrSource::Of(const Genealogy& tree, const Record& record) {
  const auto plain = [](std::string_view text) {
    std::vector<std::string> words = PlainWords(text);
    std::erase_if(words, [](const std::string& word) { return word == "the" || word == "of"; });
    return words;
  };
  if (record.type() == model::RecordType::kSource) {
    std::vector<std::string> author = plain(record.as<model::Source>().author());
    std::ranges::sort(author);
    return {&record, absl::StrJoin(plain(record.as<model::Source>().title()), " "),
            absl::StrJoin(author, " ")};
  }
  constexpr size_t kLevelsCompared = 6;
  std::vector<std::string_view> names;
  for (const Place* place = &tree[tree.places().Of(record)];
       place != nullptr && names.size() < kLevelsCompared;) {
    names.push_back(place->names.empty() ? std::string_view() : place->names.front());
    place = place->enclosing.empty() ? nullptr : &tree[place->enclosing.front()];
  }
  return {&record, std::string(names.front()), absl::StrJoin(names.begin() + 1, names.end(), ",")};
}

Resemblance ComparePlacesOrSources(const PlaceOrSource& a, const PlaceOrSource& b) {
  const bool places = a.record->type() == model::RecordType::kPlace;
  Resemblance verdict;
  if (a.name.empty()) return verdict;
  if (a.name == b.name) {
    verdict.Add(places ? 4 : 5, places ? "the same name" : "the same title");
  } else if (NearlySame(a.name, b.name)) {
    verdict.Add(places ? 3 : 5, places ? "nearly the same name" : "nearly the same title");
  } else {
    return verdict;
  }
  const bool one_lacks_context = a.context.empty() != b.context.empty();
  if (!places) {
    if (one_lacks_context || a.context.empty()) return verdict;
    const bool same = a.context == b.context || NearlySame(a.context, b.context);
    verdict.Add(same ? 2 : -3, same ? "the same author" : "different authors");
    return verdict;
  }
  if (a.context == b.context) {
    verdict.Add(2,
                a.context.empty() ? "neither lies within another place" : "within the same place");
  } else if (!one_lacks_context) {
    return {};
  }
  ComparePlaceDetails(a.record->as<model::Place>(), b.record->as<model::Place>(), verdict);
  return verdict;
}

}  // namespace gramps_mcp::tree_service
