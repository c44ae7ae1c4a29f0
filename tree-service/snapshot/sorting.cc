#include "tree-service/snapshot/sorting.h"

#include <unicode/coll.h>

#include "absl/algorithm/container.h"
#include "absl/log/check.h"
#include "absl/strings/strip.h"
#include "common/model/shape.h"
#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service {
namespace {

struct Sorted {
  std::string Text(std::string_view text) const { return tree.collation().KeyOf(text); }

  const Record& record;
  const Snapshot& tree;
  std::string_view field;
};

std::string NumberKey(int64_t number) {
  const uint64_t unsigned_order = static_cast<uint64_t>(number) ^ (uint64_t{1} << 63);
  return absl::StrCat(absl::Hex(unsigned_order, absl::kZeroPad16));
}

std::string ByNumber(const Sorted& by) { return NumberKey(by.record[by.field].integer()); }
std::string ByText(const Sorted& by) { return by.Text(by.record[by.field].text()); }
std::string ByBytes(const Sorted& by) { return std::string(by.record[by.field].text()) + '\0'; }
std::string ByDate(const Sorted& by) {
  return NumberKey(by.record.as<model::Event>().date().sortval());
}
std::string ByNoteText(const Sorted& by) {
  return by.Text(by.record.as<model::Note>().text().string());
}

// A person's own name; for a family the father's, or else the mother's.
model::Name<model::Packed> LeadingName(const Sorted& by) {
  if (by.record.type() == model::RecordType::kPerson)
    return by.record.as<model::Person>().primary_name();
  const auto family = by.record.as<model::Family>();
  return by.tree.Get<model::Person>(family.father().empty() ? family.mother() : family.father())
      .primary_name();
}

std::string ByFirstSurname(const Sorted& by) {
  return by.Text(LeadingName(by).surnames()[0].surname());
}

std::string ByFirstSurnameBytes(const Sorted& by) {
  const auto name = LeadingName(by);
  return name.fields.IsBlank() ? "" : absl::StrCat("+", name.surnames()[0].surname());
}

std::string ByFathersGivenName(const Sorted& by) {
  if (by.record.as<model::Family>().father().empty()) return "";
  return "+" + by.Text(LeadingName(by).first_name());
}

std::string ByWholeName(const Sorted& by) {
  const auto name = LeadingName(by);
  std::string whole;
  for (const auto surname : name.surnames()) {
    const std::string_view prefix = surname.prefix(), connector = surname.connector();
    absl::StrAppend(&whole, whole.empty() ? "" : " ", prefix, prefix.empty() ? "" : " ",
                    surname.surname(), connector.empty() ? "" : " ", connector);
  }
  return by.Text(absl::StrCat(absl::StripAsciiWhitespace(whole), name.first_name(), name.suffix()));
}

// The person's birth or death, or else their first own event that stands in for it; then the name.
std::string ByVitalDate(const Sorted& by) {
  static const std::vector<std::string_view> kLikeBirth = {"Baptism", "Christening", "Stillbirth"};
  static const std::vector<std::string_view> kLikeDeath = {"Burial", "Cremation", "Cause Of Death",
                                                           "Probate", "Stillbirth"};
  const auto links = by.record.as<model::Person>().events();
  auto event = by.tree.Get<model::Event>(links[by.record[by.field].integer()].ref());
  for (const auto link : links) {
    if (!event.fields.IsBlank() || link.role() != "Primary") continue;
    const auto other = by.tree.Get<model::Event>(link.ref());
    if (absl::c_contains(by.field == field::kBirthRefIndex ? kLikeBirth : kLikeDeath, other.type()))
      event = other;
  }
  return NumberKey(event.date().sortval()) + ByWholeName(by);
}

struct SortRule {
  std::optional<model::RecordType> type;  // None: every type that has the field.
  std::string_view name;                  // Empty: a step of the default order.
  std::string (*key)(const Sorted&);
  std::string_view field;
};

// Left to Gramps are the orders that depend on its settings or its translations, such as `name`.
constexpr SortRule kSortRules[] = {
    {model::RecordType::kPerson, "", ByFirstSurname},
    {model::RecordType::kFamily, "", ByFirstSurnameBytes},
    {model::RecordType::kFamily, "", ByFathersGivenName},
    {model::RecordType::kPlace, "", ByText, field::kTitle},
    {model::RecordType::kCitation, "", ByText, field::kPage},
    {model::RecordType::kSource, "", ByText, field::kTitle},
    {model::RecordType::kMedia, "", ByText, field::kDesc},
    {model::RecordType::kTag, "", ByText, field::kName},
    {std::nullopt, "change", ByNumber, field::kChange},
    {std::nullopt, "gramps_id", ByText, field::kGrampsId},
    {std::nullopt, "private", ByNumber, field::kPrivate},
    {model::RecordType::kPerson, "gender", ByNumber, field::kGender},
    {model::RecordType::kPerson, "birth", ByVitalDate, field::kBirthRefIndex},
    {model::RecordType::kPerson, "death", ByVitalDate, field::kDeathRefIndex},
    {model::RecordType::kPerson, "surname", ByWholeName},
    {model::RecordType::kFamily, "surname", ByWholeName},
    {model::RecordType::kEvent, "date", ByDate},
    {model::RecordType::kCitation, "date", ByDate},
    {model::RecordType::kCitation, "confidence", ByNumber, field::kConfidence},
    {model::RecordType::kSource, "title", ByText, field::kTitle},
    {model::RecordType::kSource, "author", ByText, field::kAuthor},
    {model::RecordType::kSource, "abbrev", ByBytes, field::kAbbrev},
    {model::RecordType::kSource, "pubinfo", ByText, field::kPubinfo},
    {model::RecordType::kRepository, "name", ByText, field::kName},
    {model::RecordType::kNote, "text", ByNoteText},
    {model::RecordType::kTag, "name", ByText, field::kName},
    {model::RecordType::kTag, "priority", ByNumber, field::kPriority},
    {model::RecordType::kMedia, "date", ByDate},
    {model::RecordType::kMedia, "title", ByText, field::kDesc},
    {model::RecordType::kMedia, "path", ByBytes, field::kPath},
};

std::vector<size_t> RulesNamed(model::RecordType type, std::string_view name) {
  std::vector<size_t> found;
  for (size_t index = 0; const SortRule& rule : kSortRules) {
    const bool applies =
        rule.type ? rule.type == type : model::ShapeOf(type).Find(rule.field) != nullptr;
    if (applies && rule.name == name) found.push_back(index);
    ++index;
  }
  return found;
}

}  // namespace

struct Collation::Rules {
  std::unique_ptr<icu::Collator> collator;
};

Collation::Collation(const std::string& language, bool on_sqlite) : on_sqlite_(on_sqlite) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::Locale locale(language.c_str());
  rules_ = std::make_shared<Rules>(std::unique_ptr<icu::Collator>(
      icu::Collator::createInstance(locale.isBogus() ? icu::Locale::getRoot() : locale, error)));
  CHECK(rules_->collator != nullptr) << u_errorName(error);
}

std::string Collation::KeyOf(std::string_view text) const {
  const icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  std::string key(2 * text.size() + 8, '\0');
  const auto fill = [&] {
    return static_cast<size_t>(rules_->collator->getSortKey(
        letters, reinterpret_cast<uint8_t*>(key.data()), static_cast<int32_t>(key.size())));
  };
  const size_t room = key.size();
  key.resize(fill());
  if (key.size() > room) fill();
  return key;
}

std::optional<Sorting> Sorting::Parse(model::RecordType type,
                                      const std::vector<std::string_view>& sort,
                                      const Collation& collation) {
  Sorting sorting(type);
  if (sort.empty()) {
    if (type == model::RecordType::kFamily && !collation.on_sqlite()) return std::nullopt;
    for (const size_t rule : RulesNamed(type, "")) sorting.steps_.push_back({rule});
  }
  // Gramps sorts by each key in turn, so the last one counts most.
  for (std::string_view name : std::views::reverse(sort)) {
    const bool descending = absl::ConsumePrefix(&name, "-");
    const std::vector<size_t> rules = RulesNamed(type, name);
    if (name.empty() || rules.empty()) return std::nullopt;
    if (absl::c_none_of(sorting.steps_, [&](const Step& step) { return step.rule == rules[0]; })) {
      sorting.steps_.push_back({rules[0], descending});
    }
  }
  return sorting;
}

std::optional<model::RecordType> Sorting::Reads() const {
  if (type_ == model::RecordType::kPerson) return model::RecordType::kEvent;
  if (type_ == model::RecordType::kFamily) return model::RecordType::kPerson;
  return std::nullopt;
}

Sorting::Key Sorting::KeyOf(const Record& record, const Snapshot& tree) const {
  Key key;
  for (const Step& step : steps_) {
    const SortRule& rule = kSortRules[step.rule];
    std::string& part = key.emplace_back(rule.key({record, tree, rule.field}));
    // No such key is the start of another, so inverting its bits reverses the order.
    for (char& byte : part) byte = static_cast<char>(step.descending ? ~byte : byte);
  }
  return key;
}

}  // namespace gramps_mcp::tree_service
