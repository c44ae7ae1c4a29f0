#include "tree-service/toolsets/read/imitation/kinship_words.h"

#include <set>

namespace gramps_mcp::tree_service::read {
namespace {

constexpr size_t kMaxNamedDistance = 39;

using NumberWords = std::array<std::string_view, 19>;

constexpr NumberWords kCardinals = {"one",     "two",       "three",    "four",     "five",
                                    "six",     "seven",     "eight",    "nine",     "ten",
                                    "eleven",  "twelve",    "thirteen", "fourteen", "fifteen",
                                    "sixteen", "seventeen", "eighteen", "nineteen"};
constexpr NumberWords kOrdinals = {
    "first",     "second",    "third",       "fourth",     "fifth",     "sixth",      "seventh",
    "eighth",    "ninth",     "tenth",       "eleventh",   "twelfth",   "thirteenth", "fourteenth",
    "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"};

std::string NumberInWords(size_t n, const NumberWords& words, std::string_view round_ending) {
  if (n < 20) return std::string(words[n - 1]);
  const char* tens = n < 30 ? "twent" : "thirt";
  return n % 10 == 0 ? absl::StrCat(tens, round_ending)
                     : absl::StrCat(tens, "y-", words[n % 10 - 1]);
}

std::string Ordinal(size_t n) { return NumberInWords(n, kOrdinals, "ieth"); }

std::string Times(size_t n) {
  if (n <= 2) return n == 1 ? "once" : "twice";
  return NumberInWords(n, kCardinals, "y") + " times";
}

// Level 1 is a father or an uncle, 2 a grandfather or a granduncle, and so on.
std::string Grand(size_t level, std::string_view step, std::string_view noun) {
  return absl::StrCat(level > 3 ? Ordinal(level - 2) + " " : "", level > 2 ? "great " : "", step,
                      level > 1 ? "grand" : "", noun);
}

std::string ByGender(const Record& person, std::string female, std::string male,
                     std::string other) {
  const int64_t gender = person.as<model::Person>().gender();
  return std::move(gender == 0 ? female : (gender == 1 ? male : other));
}

struct Parentage {
  explicit Parentage(const std::vector<ParentFamily>& parent_families) {
    for (const ParentFamily& parent_family : parent_families) {
      for (size_t side = 0; side < 2; ++side) {
        const auto& [parent, relation] = parent_family.parents[side];
        if (relation == "Birth" && by_birth[side].empty()) by_birth[side] = parent;
        if (relation != "Birth" && relation != "Unknown" && !parent.empty()) others.insert(parent);
      }
    }
  }

  bool HasBothBirthParents() const { return !by_birth[0].empty() && !by_birth[1].empty(); }

  std::array<std::string_view, 2> by_birth;
  std::set<std::string_view> others;  // Known not to be parents by birth.
};

std::string_view SiblingPrefix(const Parentage& first, const Parentage& second) {
  const auto share = [&](size_t side) {
    return !first.by_birth[side].empty() && first.by_birth[side] == second.by_birth[side];
  };
  if (first.HasBothBirthParents() && second.HasBothBirthParents()) {
    if (share(0) && share(1)) return "";
    return share(0) || share(1) ? "half-" : "step";
  }
  for (const auto& [one, other] : {std::pair(&second, &first), std::pair(&first, &second)}) {
    for (size_t side = 0; side < 2; ++side) {
      if (other->others.contains(one->by_birth[side])) return share(1 - side) ? "half-" : "step";
    }
  }
  return "";
}

}  // namespace

std::optional<std::string> KinshipName(const Snapshot& tree, const Record& first,
                                       const Record& second, const Kinship& kinship) {
  const size_t up = kinship.up.size();
  const size_t down = kinship.down.size();
  if (std::max(up, down) > kMaxNamedDistance) return std::nullopt;
  const std::string_view step = kinship.IsByBirth() ? "" : "step";
  if (down == 0) {
    return ByGender(second, Grand(up, step, "mother"), Grand(up, step, "father"),
                    absl::StrCat(Ordinal(up), " ", step, "ancestor"));
  }
  if (up == 0) {
    return ByGender(second, Grand(down, step, "daughter"), Grand(down, step, "son"),
                    absl::StrCat(Ordinal(down), " ", step, "descendant"));
  }
  if (up == 1 && down == 1) {
    const auto ones = ParentFamiliesOf(tree, first);
    const auto others = ParentFamiliesOf(tree, second);
    if (!ones || !others) return std::nullopt;
    return absl::StrCat(SiblingPrefix(Parentage(*ones), Parentage(*others)),
                        ByGender(second, "sister", "brother", "sibling"));
  }
  if (down == 1) return Grand(up - 1, step, ByGender(second, "aunt", "uncle", "uncle/aunt"));
  if (up == 1) {
    const std::string niece = Grand(down - 1, step, "niece");
    const std::string nephew = Grand(down - 1, step, "nephew");
    return ByGender(second, niece, nephew, absl::StrCat(nephew, " or ", niece));
  }
  const auto [nearer, farther] = std::minmax(up, down);
  std::string cousin = absl::StrCat(Ordinal(nearer - 1), " ", step, "cousin");
  if (up == down) return cousin;
  return absl::StrCat(cousin, " ", Times(farther - nearer), " removed (", up > down ? "up" : "down",
                      ")");
}

std::optional<std::string> PartnerName(const Snapshot& tree, const Record& first,
                                       const Record& second) {
  std::string name;  // The last of their families decides.
  for (const std::string_view handle : first.as<model::Person>().families()) {
    const auto family = model::As<model::Family>(tree.FieldsOf(model::RecordType::kFamily, handle));
    const auto has = [&](const Record& person) {
      return family.father() == person.handle() || family.mother() == person.handle();
    };
    if (!has(first)) return std::nullopt;
    if (!has(second)) continue;
    bool ended = false;
    for (const auto link : family.events()) {
      const auto event =
          model::As<model::Event>(tree.FieldsOf(model::RecordType::kEvent, link.ref()));
      if (event.fields.IsBlank()) return std::nullopt;
      ended |= event.type() == "Divorce" || event.type() == "Annulment";
    }
    if (const std::string_view type = family.type(); type == "Married") {
      name = absl::StrCat(ended ? "ex-" : "", ByGender(second, "wife", "husband", "spouse"));
    } else {
      name = absl::StrCat(ended ? (type == "Unmarried" ? "ex-" : "former ") : "", "partner");
    }
  }
  return name;
}

}  // namespace gramps_mcp::tree_service::read
