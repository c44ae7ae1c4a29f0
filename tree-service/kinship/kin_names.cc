#include "tree-service/kinship/kin_names.h"

#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

namespace gramps_mcp::tree_service {
namespace {

using Nouns = std::array<std::string_view, 3>;  // By `Sex`.

constexpr Nouns kParentNouns = {"mother", "father", "parent"};
constexpr Nouns kChildNouns = {"daughter", "son", "child"};
constexpr Nouns kSiblingNouns = {"sister", "brother", "sibling"};
constexpr Nouns kUncleNouns = {"aunt", "uncle", "aunt or uncle"};
constexpr Nouns kNephewNouns = {"niece", "nephew", "niece or nephew"};
constexpr Nouns kSpouseNouns = {"wife", "husband", "spouse"};

std::string Numeral(size_t n) {
  constexpr std::array kEndings = {"th", "st", "nd", "rd"};
  return absl::StrCat(n, n % 10 < 4 && n % 100 / 10 != 1 ? kEndings[n % 10] : "th");
}

std::string Greats(size_t count) {
  if (count > 2) return Numeral(count) + " great-";
  return count == 0 ? "" : (count == 1 ? "great-" : "great-great-");
}

std::string Cousin(size_t degree, size_t removed) {
  constexpr std::array kDegrees = {"first", "second",  "third",  "fourth", "fifth",
                                   "sixth", "seventh", "eighth", "ninth",  "tenth"};
  const std::string times =
      removed == 1 ? "once" : (removed == 2 ? "twice" : absl::StrCat(removed, " times"));
  return absl::StrCat(degree <= kDegrees.size() ? kDegrees[degree - 1] : Numeral(degree), " cousin",
                      removed == 0 ? "" : absl::StrCat(" ", times, " removed"));
}

// A part of a path that has a name of its own: a partner, or a way up and then down.
struct Leg {
  PersonId person;  // With whom it ends.
  bool partner = false;
  Genealogy::Bond bond = Genealogy::Bond::kPartners;
  bool makes_in_laws = false;
  size_t up = 0;
  size_t down = 0;
  bool half = false;
  Descent loosest = Descent::kBirth;
};

class KinNamer {
 public:
  explicit KinNamer(const Genealogy& tree) : tree_(tree) {}

  std::string Name(PersonId from, const KinPath& path) const {
    const std::vector<Leg> legs = LegsOf(from, path);
    if (std::string name = NameByMarriage(legs); !name.empty()) return name;
    return absl::StrJoin(legs, "'s ",
                         [&](std::string* out, const Leg& leg) { *out += NameOf(leg); });
  }

 private:
  std::string_view Noun(const Nouns& nouns, PersonId person) const {
    return nouns[static_cast<int>(tree_[person].sex)];
  }

  // Only where both other parents are known can it be told that they differ.
  bool AreHalfSiblings(PersonId one, PersonId other) const {
    return std::ranges::any_of(kSides, [&](Side side) {
      const std::optional<PersonId> ours = tree_.ParentOf(one, side).person,
                                    theirs = tree_.ParentOf(other, side).person;
      return ours && theirs && ours != theirs;
    });
  }

  // Many trees record no marriage for most couples, so only "Unmarried" says that there was none.
  Leg PartnerLeg(const KinStep& step) const {
    const Genealogy::Bond bond = tree_.BondOf(step.family);
    const bool is_unmarried = tree_[step.family].record->as<model::Family>().type() == "Unmarried";
    return {
        step.person, true, bond,
        bond == Genealogy::Bond::kMarried || (bond == Genealogy::Bond::kPartners && !is_unmarried)};
  }

  std::vector<Leg> LegsOf(PersonId from, const KinPath& path) const {
    using Kind = KinStep::Kind;
    std::vector<Leg> legs;
    for (size_t at = 0; at < path.size(); ++at) {
      const KinStep& step = path[at];
      if (step.kind == Kind::kPartner) {
        legs.push_back(PartnerLeg(step));
        continue;
      }
      const bool rises = step.kind != Kind::kChild;
      if (legs.empty() || legs.back().partner || (rises && legs.back().down > 0))
        legs.emplace_back();
      Leg& leg = legs.back();
      if (step.kind == Kind::kChild && leg.up > 0 && leg.down == 0)
        leg.half = AreHalfSiblings(at >= 2 ? path[at - 2].person : from, step.person);
      leg.up += rises ? 1 : 0;
      leg.down += step.kind == Kind::kParent ? 0 : 1;
      leg.person = step.person;
      leg.loosest = std::max(leg.loosest, step.descent);
    }
    return legs;
  }

  std::string NameOf(const Leg& leg) const {
    if (leg.partner) {
      using enum Genealogy::Bond;
      return absl::StrCat(leg.bond == kDivorced || leg.bond == kFormerPartners ? "former " : "",
                          leg.bond == kMarried || leg.bond == kDivorced
                              ? Noun(kSpouseNouns, leg.person)
                              : "partner");
    }
    const bool is_by_birth = leg.loosest <= Descent::kUnknown;
    std::string name =
        NameOfDegree({leg.up, leg.down, leg.half && is_by_birth}, tree_[leg.person].sex);
    const bool closest = leg.up <= 1 && leg.down <= 1;
    switch (leg.loosest) {
      case Descent::kAdoption:
        return name + " by adoption";
      case Descent::kFostering:
        return "foster " + name;
      case Descent::kStep:
        return (closest ? "step" : "step-") + name;
      case Descent::kOther:
        return name + ", not by birth";
      default:
        return name;
    }
  }

  // The relations through one lasting marriage for which English has a word. Otherwise "".
  std::string NameByMarriage(const std::vector<Leg>& legs) const {
    std::string pattern;
    for (const Leg& leg : legs) {
      if (leg.loosest > Descent::kAdoption || (leg.partner && !leg.makes_in_laws)) return "";
      pattern +=
          leg.partner ? "=" : absl::StrCat(std::string(leg.up, '^'), std::string(leg.down, 'v'));
    }
    const PersonId last = legs.back().person;
    const auto step = [&](const Nouns& nouns) { return absl::StrCat("step", Noun(nouns, last)); };
    const auto in_law = [&](const Nouns& nouns) {
      return absl::StrCat(Noun(nouns, last), "-in-law");
    };
    if (pattern == "^=") return step(kParentNouns);
    if (pattern == "=v") return step(kChildNouns);
    if (pattern == "^=v") return step(kSiblingNouns);
    if (pattern == "=^") return in_law(kParentNouns);
    if (pattern == "v=") return in_law(kChildNouns);
    return pattern == "=^v" || pattern == "^v=" ? in_law(kSiblingNouns) : "";
  }

  const Genealogy& tree_;
};

}  // namespace

std::string NameOfDegree(const Degree& degree, Sex sex) {
  const auto [up, down, half] = degree;
  const auto noun = [&](const Nouns& nouns) { return nouns[static_cast<int>(sex)]; };
  const auto line = [&](size_t distance, const Nouns& nouns) {
    return absl::StrCat(distance > 1 ? Greats(distance - 2) + "grand" : "", noun(nouns));
  };
  if (down == 0) return line(up, kParentNouns);
  if (up == 0) return line(down, kChildNouns);
  const auto [nearer, farther] = std::minmax(up, down);
  if (nearer > 1) return (half ? "half " : "") + Cousin(nearer - 1, farther - nearer);
  if (farther == 1) return absl::StrCat(half ? "half-" : "", noun(kSiblingNouns));
  return absl::StrCat(half ? "half-" : "", Greats(farther - 2),
                      noun(down == 1 ? kUncleNouns : kNephewNouns));
}

std::string FullNameOfKinship(const Genealogy& tree, PersonId from, const KinPath& path) {
  std::string name = NameOfKinship(tree, from, path);
  if (path.size() > 2 * kCloseGenerations || !absl::StrContains(name, "cousin")) return name;
  const auto alike =
      std::ranges::count_if(CloseLines(tree, from, path.back().person), [&](const KinLine& line) {
        return line.path.size() == path.size() && NameOfKinship(tree, from, line.path) == name;
      });
  return alike > 1 ? "double " + name : name;
}

std::string NameOfKinship(const Genealogy& tree, PersonId from, const KinPath& path) {
  return path.empty() ? "the same person" : KinNamer(tree).Name(from, path);
}

}  // namespace gramps_mcp::tree_service
