#include "tree-service/wording/phrases.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/schema.h"
#include "common/model/date.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kNoteExcerptBytes = 160;
constexpr size_t kDateTextBytes = 40;

std::string TextOr(std::string_view text, std::string_view otherwise) {
  return std::string(text.empty() ? otherwise : text);
}

std::string YearOfDay(int day) {
  const int year = YearOf(day);
  return year > 0 ? absl::StrCat(year) : absl::StrCat(std::max(1, -year), " BCE");
}

// Whether a field says no more than its absence would.
bool IsUsual(const model::Field& field, model::Packed value) {
  if (value.IsBlank()) return true;
  if (field.kind == model::Field::Kind::kFlag)
    return (value.integer() != 0) == (field.initial == true);
  if (field.kind == model::Field::Kind::kNumber)
    return value.integer() == json::Integer(field.initial) && field.name != field::kType;
  return field.kind == model::Field::Kind::kType && value.text() == "Unknown";
}

}  // namespace

std::string NameInWords(model::Name<model::Packed> name) {
  std::vector<std::string> parts = {std::string(name.first_name())};
  for (const bool patronymics : {true, false}) {
    for (const auto surname : name.surnames()) {
      if ((surname.origin() == "Patronymic" || surname.origin() == "Matronymic") != patronymics)
        continue;
      for (const std::string_view part : {surname.prefix(), surname.surname(), surname.connector()})
        parts.emplace_back(part);
    }
  }
  parts.emplace_back(name.suffix());
  return JoinPresent(std::move(parts), " ");
}

std::string Phrases::Name(PersonId person) const { return Title(*tree_[person].record); }

std::string Phrases::Who(PersonId person) const { return Label(*tree_[person].record); }

std::string Phrases::YearInWords(std::optional<EventId> event, std::string_view usual_type) const {
  constexpr std::array kModifiers = {"", "before ", "after ", "about ", "", "", "", "from ", "by "};
  if (!event) return "";
  const std::string_view type = tree_[*event].type;
  const DateRange& when = tree_[*event].when;
  const auto date = tree_[*event].record->as<model::Event>().date();
  const bool is_it = type == usual_type || type == "Stillbirth";
  const std::string_view stand_in = is_it ? "" : (usual_type == "Birth" ? "baptised " : "buried ");
  if (static_cast<model::Modifier>(date.modifier()) == model::Modifier::kTextOnly) {
    const bool names_a_time = absl::c_any_of(date.text(), absl::ascii_isdigit);
    return names_a_time ? absl::StrCat(stand_in, Shorten(absl::StripAsciiWhitespace(date.text()),
                                                         kDateTextBytes))
                        : "";
  }
  if (!when.known()) return "";
  const auto modifier = static_cast<size_t>(date.modifier());
  const int64_t quality = date.quality();
  const bool ranges = YearOf(when.first) != YearOf(when.last) && (modifier == 4 || modifier == 5);
  return absl::StrCat(stand_in, quality == 0 ? "" : (quality == 1 ? "estimated " : "calculated "),
                      modifier < kModifiers.size() ? kModifiers[modifier] : "",
                      ranges ? "between " : "", YearOfDay(when.first),
                      ranges ? " and " + YearOfDay(when.last) : "");
}

std::string Phrases::Life(PersonId person) const {
  const std::string born = YearInWords(tree_[person].birth, "Birth");
  const std::string died = YearInWords(tree_[person].death, "Death");
  if (const auto birth = tree_[person].birth; birth && birth == tree_[person].death)
    return JoinPresent({"stillborn", born}, " ");
  if (born.empty()) return died.empty() || died.starts_with("buried") ? died : "died " + died;
  if (died.empty()) return born.starts_with("baptised") ? born : "born " + born;
  return absl::StrCat(born, "–", died);
}

Json Phrases::Person(PersonId person) const {
  const Record& record = *tree_[person].record;
  return {{"id", record.id().empty() ? record.handle() : record.id()},
          {"name", Name(person)},
          {"life", Life(person)}};
}

std::string Phrases::Place(std::optional<PlaceId> place, const DateRange& when) const {
  constexpr size_t kDeepestHierarchy = 20;
  std::vector<PlaceId> chain;
  std::vector<std::string> names;
  bool inner_was_flat = false;
  while (place && !absl::c_contains(chain, *place) && chain.size() < kDeepestHierarchy) {
    chain.push_back(*place);
    if (const auto* name = tree_[*place].NameAt(when)) {
      std::vector<std::string> own = SplitCommas(name->written);
      // A name such as "Millbrook, Iowa" may repeat the places that enclose it.
      if (inner_was_flat && !own.empty()) {
        const auto repeated = std::find(names.rbegin(), names.rend() - 1, own.front());
        if (repeated != names.rend() - 1) names.erase(repeated.base() - 1, names.end());
      }
      inner_was_flat = own.size() > 1;
      absl::c_move(own, std::back_inserter(names));
    }
    const auto enclosing = tree_[*place].EnclosingAt(when);
    place = enclosing.empty() ? std::nullopt : std::optional(enclosing.front());
  }
  return JoinPresent(std::move(names), ", ");
}

std::string Phrases::Date(EventId event) const {
  return model::DateInWords(tree_[event].record->as<model::Event>().date().fields.Unpacked());
}

std::string Phrases::Occasion(std::optional<EventId> event) const {
  if (!event) return "";
  const std::string place = Place(tree_[*event].place, tree_[*event].when);
  return JoinPresent({Date(*event), place.empty() ? "" : "in " + place}, " ");
}

std::string Phrases::Event(EventId event) const { return Label(*tree_[event].record); }

std::string Phrases::Title(const Record& record) const {
  using enum model::RecordType;
  const Snapshot& records = tree_.records();
  switch (record.type()) {
    case kPerson:
      return TextOr(NameInWords(record.as<model::Person>().primary_name()), "(no name)");
    case kFamily: {
      const auto family = record.as<model::Family>();
      std::vector<std::string> names;
      for (const std::string_view parent : {family.father(), family.mother()}) {
        if (const SharedRecord& person = records.Find(kPerson, parent))
          names.push_back(Title(*person));
      }
      return names.empty() ? "Family without parents"
                           : "Family of " + absl::StrJoin(names, " and ");
    }
    case kEvent: {
      const auto event = record.as<model::Event>();
      return JoinPresent(
          {TextOr(event.type(), "Event"), model::DateInWords(event.date().fields.Unpacked())},
          ", ");
    }
    case kPlace:
      return TextOr(Place(tree_.places().Find(record.handle())),
                    TextOr(record.as<model::Place>().name().value(), "(no name)"));
    case kCitation: {
      const auto citation = record.as<model::Citation>();
      const std::string_view title = records.Get<model::Source>(citation.source()).title();
      return JoinPresent({TextOr(title, "(no source title)"), std::string(citation.page())}, ", ");
    }
    case kSource:
      return TextOr(record.as<model::Source>().title(), "(no title)");
    case kNote:
      return Shorten(record.as<model::Note>().text().string(), kNoteExcerptBytes);
    case kMedia:
      return TextOr(record.as<model::Media>().description(), record.as<model::Media>().path());
    default:
      return TextOr(record[field::kName].text(), "(no name)");
  }
}

std::string Phrases::Label(const Record& record) const {
  if (record.type() == model::RecordType::kTag) return Title(record);
  return absl::StrCat(Title(record), " (", record.id().empty() ? record.handle() : record.id(),
                      ")");
}

Json Phrases::Labels(model::RecordType type, model::Packed handles) const {
  Json labels = Json::array();
  for (const model::Packed item : handles) {
    const std::string_view handle = item.text().empty() ? item[field::kRef].text() : item.text();
    if (const SharedRecord& record = tree_.records().Find(type, handle))
      labels.push_back(Label(*record));
  }
  return labels;
}

std::string Phrases::Value(const model::Field& field, model::Packed item) const {
  switch (field.kind) {
    case model::Field::Kind::kFlag:
      return item.integer() != 0 ? "yes" : "no";
    case model::Field::Kind::kDate:
      return model::DateInWords(item.Unpacked());
    case model::Field::Kind::kObject:
      return ObjectValue(*field.shape, item);
    case model::Field::Kind::kReference: {
      const SharedRecord& record = tree_.records().Find(field.target, item.text());
      return record ? Label(*record)
                    : model::WithArticle(field.target) + " that is not in the tree";
    }
    case model::Field::Kind::kNumber:
      if (item.integer() >= 0 && item.integer() < std::ssize(field.choices))
        return std::string(field.choices[item.integer()]);
      [[fallthrough]];
    case model::Field::Kind::kOther:
      return Dump(item.Unpacked());
    default:
      return std::string(item.text());
  }
}

std::vector<std::string> Phrases::Values(const model::Field& field, model::Packed object) const {
  const model::Packed value = object[field.name];
  std::vector<std::string> values;
  if (field.label.empty() || IsUsual(field, value)) return values;
  if (citations_ == Citations::kLeftOut && field.name == field::kCitationList) return values;
  if (!field.list) values.push_back(Value(field, value));
  for (const model::Packed item : field.list ? value : model::Packed())
    values.push_back(Value(field, item));
  std::erase(values, "");
  return values;
}

std::string Phrases::ObjectValue(const model::Shape& shape, model::Packed object) const {
  if (shape.main == field::kString)
    return std::string(object[field::kString].text());  // Without its styles.
  const bool is_name = shape.class_name == "Name";
  const bool is_attribute = shape.class_name.ends_with("Attribute");
  std::vector<std::string> headline = {is_name ? NameInWords({object}) : ""};
  std::vector<std::string> rest;
  for (const model::Field& field : shape.fields) {
    constexpr std::string_view kInName[] = {field::kFirstName, field::kSurnameList, field::kSuffix,
                                            field::kSortAs, field::kDisplayAs};
    if (is_name && absl::c_contains(kInName, field.name)) continue;
    const bool heads =
        field.name == shape.main ||
        (is_attribute && (field.name == field::kType || field.name == field::kValue));
    for (std::string& value : Values(field, object)) {
      (heads ? headline : rest).push_back(heads ? value : absl::StrCat(field.label, ": ", value));
    }
  }
  const std::string head = JoinPresent(std::move(headline), ": ");
  if (head.empty() || rest.empty()) return head + absl::StrJoin(rest, "; ");
  return absl::StrCat(head, " (", absl::StrJoin(rest, "; "), ")");
}

Json Phrases::Fields(const Record& record, const std::vector<std::string_view>& skipped) const {
  return Fields(model::ShapeOf(record.type()), record.fields(), skipped);
}

Json Phrases::Fields(const model::Shape& shape, model::Packed object,
                     const std::vector<std::string_view>& skipped) const {
  Json fields = Json::object();
  for (const model::Field& field : shape.fields) {
    if (absl::c_contains(skipped, field.name)) continue;
    std::vector<std::string> values = Values(field, object);
    if (!values.empty()) fields[field.label] = field.list ? Json(values) : Json(values.front());
  }
  return fields;
}

Json PersonSchema(Json more) {
  for (const char* name : {"id", "name", "life"}) more[name] = schema::String();
  return schema::Object(std::move(more));
}

std::string_view DescentName(Descent descent) {
  constexpr std::array kNames = {"birth", "unknown", "adoption", "fostering", "step", "other"};
  return kNames[static_cast<int>(descent)];
}

std::string_view ParentName(const Genealogy& tree, const Family& family, Side side) {
  return tree.RoleOf(family, side) == kFather ? "father" : "mother";
}

std::string_view SexName(Sex sex) {
  constexpr std::array kNames = {"female", "male", "unknown"};
  return kNames[static_cast<int>(sex)];
}

Json WithoutBlanks(Json object) {
  std::erase_if(object.get_ref<Json::object_t&>(), [](const auto& member) {
    return member.second.empty() || (member.second == "" && member.first != "life");
  });
  return object;
}

}  // namespace gramps_mcp::tree_service
