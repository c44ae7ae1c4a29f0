#include "tree-service/wording/phrases.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/catalog/schema.h"
#include "common/model/date.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kNoteExcerptBytes = 200;

std::string TextOr(model::Packed value, std::string_view otherwise) {
  return std::string(value.text().empty() ? otherwise : value.text());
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
    return value.integer() == json::Integer(field.initial) && field.name != "type";
  return field.kind == model::Field::Kind::kType && value.text() == "Unknown";
}

}  // namespace

std::string NameInWords(model::Packed name) {
  std::vector<std::string> parts = {std::string(name["first_name"].text())};
  for (const bool patronymics : {true, false}) {
    for (const model::Packed surname : name["surname_list"]) {
      const std::string_view origin = surname["origintype"].text();
      if ((origin == "Patronymic" || origin == "Matronymic") != patronymics) continue;
      for (const char* part : {"prefix", "surname", "connector"})
        parts.emplace_back(surname[part].text());
    }
  }
  parts.emplace_back(name["suffix"].text());
  return JoinPresent(std::move(parts), " ");
}

std::string Phrases::Name(int person) const { return Title(*tree_->people()[person].record); }

std::string Phrases::Who(int person) const { return Label(*tree_->people()[person].record); }

std::string Phrases::YearInWords(int event, std::string_view usual_type) const {
  constexpr std::array kModifiers = {"", "before ", "after ", "about ", "", "", "", "from ", "by "};
  if (event == kNone || !tree_->events()[event].when.known()) return "";
  const auto& [record, type, when, place] = tree_->events()[event];
  const model::Packed date = (*record)["date"];
  const auto modifier = static_cast<size_t>(date["modifier"].integer());
  const int64_t quality = date["quality"].integer();
  const bool ranges = YearOf(when.first) != YearOf(when.last) && (modifier == 4 || modifier == 5);
  return absl::StrCat(type == usual_type ? "" : (usual_type == "Birth" ? "baptised " : "buried "),
                      quality == 0 ? "" : (quality == 1 ? "estimated " : "calculated "),
                      modifier < kModifiers.size() ? kModifiers[modifier] : "",
                      ranges ? "between " : "", YearOfDay(when.first),
                      ranges ? " and " + YearOfDay(when.last) : "");
}

std::string Phrases::Life(int person) const {
  const std::string born = YearInWords(tree_->people()[person].birth, "Birth");
  const std::string died = YearInWords(tree_->people()[person].death, "Death");
  if (born.empty()) return died.empty() || died.starts_with("buried") ? died : "died " + died;
  if (died.empty()) return born.starts_with("baptised") ? born : "born " + born;
  return absl::StrCat(born, "–", died);
}

Json Phrases::Person(int person) const {
  const Record& record = *tree_->people()[person].record;
  return {{"id", record.id().empty() ? record.handle() : record.id()},
          {"name", Name(person)},
          {"life", Life(person)}};
}

std::string Phrases::Place(int place, const DateRange& when) const {
  constexpr size_t kDeepestHierarchy = 20;
  std::vector<int> chain;
  std::vector<std::string> names;
  while (place != kNone && !absl::c_contains(chain, place) && chain.size() < kDeepestHierarchy) {
    chain.push_back(place);
    const Record& record = *tree_->places()[place];
    names.push_back(TextOr(record["name"]["value"], record["title"].text()));
    const std::vector<int>& enclosing = tree_->enclosing()[place];
    place = enclosing.empty() ? kNone : enclosing.front();
    for (const model::Packed link :
         enclosing.size() > 1 ? record["placeref_list"] : model::Packed()) {
      const DateRange period = DateRange::Of(link["date"]);
      if (when.known() && (when.last < period.earliest || when.first > period.latest)) continue;
      place = tree_->NumberOf(model::RecordType::kPlace, link["ref"].text());
      break;
    }
  }
  return JoinPresent(std::move(names), ", ");
}

std::string Phrases::Date(int event) const {
  return model::DateInWords((*tree_->events()[event].record)["date"].Unpacked());
}

std::string Phrases::Occasion(int event) const {
  if (event == kNone) return "";
  const std::string place = Place(tree_->events()[event].place, tree_->events()[event].when);
  return JoinPresent({Date(event), place.empty() ? "" : "in " + place}, " ");
}

std::string Phrases::Event(int event) const { return Label(*tree_->events()[event].record); }

std::string Phrases::Title(const Record& record) const {
  const Snapshot& records = tree_->records();
  switch (record.type()) {
    case model::RecordType::kPerson: {
      std::string name = NameInWords(record["primary_name"]);
      return name.empty() ? "(no name)" : name;
    }
    case model::RecordType::kFamily: {
      std::vector<std::string> names;
      for (const char* parent : {"father_handle", "mother_handle"}) {
        if (const SharedRecord& person =
                records.Find(model::RecordType::kPerson, record[parent].text()))
          names.push_back(Title(*person));
      }
      return names.empty() ? "Family without parents"
                           : "Family of " + absl::StrJoin(names, " and ");
    }
    case model::RecordType::kEvent:
      return JoinPresent(
          {TextOr(record["type"], "Event"), model::DateInWords(record["date"].Unpacked())}, ", ");
    case model::RecordType::kPlace: {
      std::string name = Place(tree_->NumberOf(record));
      return name.empty() ? TextOr(record["name"]["value"], "(no name)") : name;
    }
    case model::RecordType::kCitation: {
      const model::Packed source =
          records.FieldsOf(model::RecordType::kSource, record["source_handle"].text());
      return JoinPresent({TextOr(source["title"], "(no source title)"), TextOr(record["page"], "")},
                         ", ");
    }
    case model::RecordType::kSource:
      return TextOr(record["title"], "(no title)");
    case model::RecordType::kNote:
      return Shorten(record["text"]["string"].text(), kNoteExcerptBytes);
    case model::RecordType::kMedia:
      return TextOr(record["desc"], record["path"].text());
    default:
      return TextOr(record["name"], "(no name)");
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
    const std::string_view handle = item.text().empty() ? item["ref"].text() : item.text();
    if (const SharedRecord& record = tree_->records().Find(type, handle))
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
      const SharedRecord& record = tree_->records().Find(field.target, item.text());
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
  if (!field.list) values.push_back(Value(field, value));
  for (const model::Packed item : field.list ? value : model::Packed())
    values.push_back(Value(field, item));
  std::erase(values, "");
  return values;
}

std::string Phrases::ObjectValue(const model::Shape& shape, model::Packed object) const {
  if (shape.main == "string") return std::string(object["string"].text());  // Without its styles.
  const bool is_name = shape.class_name == "Name";
  const bool is_attribute = shape.class_name.ends_with("Attribute");
  std::vector<std::string> headline = {is_name ? NameInWords(object) : ""};
  std::vector<std::string> rest;
  for (const model::Field& field : shape.fields) {
    constexpr std::string_view kInName[] = {"first_name", "surname_list", "suffix", "sort_as",
                                            "display_as"};
    if (is_name && absl::c_contains(kInName, field.name)) continue;
    const bool heads = field.name == shape.main ||
                       (is_attribute && (field.name == "type" || field.name == "value"));
    for (std::string& value : Values(field, object)) {
      (heads ? headline : rest).push_back(heads ? value : absl::StrCat(field.label, ": ", value));
    }
  }
  const std::string head = JoinPresent(std::move(headline), ": ");
  if (head.empty() || rest.empty()) return head + absl::StrJoin(rest, "; ");
  return absl::StrCat(head, " (", absl::StrJoin(rest, "; "), ")");
}

Json Phrases::Fields(const Record& record, const std::vector<std::string_view>& skipped) const {
  Json fields = Json::object();
  for (const model::Field& field : model::ShapeOf(record.type()).fields) {
    if (absl::c_contains(skipped, field.name)) continue;
    std::vector<std::string> values = Values(field, record.fields());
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
