#include "tests/support/tree_builder.h"

#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/time/civil_time.h"
#include "common/gramps/type_names.h"
#include "common/model/date_parser.h"
#include "common/model/shape.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

using model::RecordType;

class RecordedTypes final : public gramps::GrampsApi {
  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request,
                                           const Deadline& /*deadline*/) override {
    return gramps::GrampsReply{200, "application/json",
                               Dump(RecordedTypesReply(request.path, !request.query.empty()))};
  }
};

Json StoredType(std::string_view type_class, const std::string& name) {
  const auto& [built_in, custom] = BuiltInTypes().Of(type_class);
  for (const auto& [number, names] : built_in) {
    if (names.stable == name) return {{"_class", type_class}, {"value", number}, {"string", ""}};
  }
  return {{"_class", type_class}, {"value", custom.value()}, {"string", name}};
}

// With the day number that Gramps adds, for the two calendars in which that is plain arithmetic.
Json StoredDate(const std::string& text) {
  const model::Date date = text.empty() ? model::Date() : Must(model::ParseDate(text));
  Json stored = date.ToJson();
  if (date.start.year == 0 || date.calendar > model::Calendar::kJulian) return stored;
  const absl::CivilDay day(date.start.year, std::max(date.start.month, 1),
                           std::max(date.start.day, 1));
  const int centuries = (date.start.year - (day.month() < 3 ? 1 : 0)) / 100;
  stored["sortval"] =
      day - absl::CivilDay(-4713, 11, 24) +
      (date.calendar == model::Calendar::kJulian ? centuries - centuries / 4 - 2 : 0);
  return stored;
}

void Fill(const model::Shape& shape, const Json& literal, Json& object);

Json StoredItem(const model::Field& field, const Json& literal) {
  using Kind = model::Field::Kind;
  if (field.kind == Kind::kObject) {
    Json object = field.shape->Blank();
    Fill(*field.shape, literal.is_object() ? literal : Json{{field.shape->main, literal}}, object);
    return object;
  }
  if (field.kind == Kind::kDate && literal.is_object()) {
    Json date = field.DefaultItem();
    date.update(literal);
    return date;
  }
  if (!literal.is_string()) return literal;
  const std::string& text = json::Text(literal);
  if (field.kind == Kind::kReference)
    return text.empty() ? field.initial : Json(TreeBuilder::HandleOf(text));
  if (field.kind == Kind::kType) return StoredType(field.type_class, text);
  return field.kind == Kind::kDate ? StoredDate(text) : literal;
}

const model::Field& FieldNamed(const model::Shape& shape, std::string_view name) {
  CHECK(shape.Find(name) != nullptr) << shape.class_name << " has no field " << name;
  return *shape.Find(name);
}

void Fill(const model::Shape& shape, const Json& literal, Json& object) {
  CHECK(literal.is_object()) << literal;
  for (const auto& [name, value] : json::Members(literal)) {
    const model::Field& field = FieldNamed(shape, name);
    CHECK(!field.list || value.is_array()) << name << " is a list";
    object[name] = field.list ? Json::array() : StoredItem(field, value);
    if (!field.list) continue;
    for (const Json& item : value) object[name].push_back(StoredItem(field, item));
  }
}

}  // namespace

const Json& RecordedTypesReply(const std::string& path, bool localised) {
  static const Json kReplies = Json::parse(std::ifstream(TEST_DATA "/types.json"));
  return json::At(kReplies, localised ? path + "?locale=1" : path);
}

const model::TypeNames& BuiltInTypes() {
  static RecordedTypes api;
  static const model::TypeNames kTypes = Must(gramps::FetchTypeNames(api, Deadline::Never()));
  return kTypes;
}

TreeBuilder::Entry& TreeBuilder::Entry::Set(const Json& fields) {
  Fill(ShapeOf(key_.type), fields, tree_.records_.at(key_));
  return *this;
}

TreeBuilder::Entry& TreeBuilder::Entry::Append(const std::string& list, const Json& item) {
  tree_.records_.at(key_)[list].push_back(StoredItem(FieldNamed(ShapeOf(key_.type), list), item));
  return *this;
}

TreeBuilder::Entry& TreeBuilder::Entry::Event(const std::string& type, const std::string& date,
                                              const std::string& place, const Json& more) {
  Json& record = tree_.records_.at(key_);
  const std::string stem = absl::StrCat(json::Text(record["gramps_id"]), "-", type);
  std::string id = stem;
  for (int count = 2; tree_.records_.contains({RecordType::kEvent, HandleOf(id)}); ++count)
    id = absl::StrCat(stem, "-", count);
  tree_.Add(RecordType::kEvent, id, {{"type", type}, {"date", date}, {"place", place}}).Set(more);
  const bool of_person = key_.type == RecordType::kPerson;
  if (of_person && id == stem && (type == "Birth" || type == "Death"))
    record[absl::AsciiStrToLower(type) + "_ref_index"] = record["event_ref_list"].size();
  return Append("event_ref_list", {{"ref", id}, {"role", of_person ? "Primary" : "Family"}});
}

TreeBuilder::Entry TreeBuilder::Add(RecordType type, const std::string& id, const Json& fields) {
  Json& record = records_[{type, HandleOf(id)}] = ShapeOf(type).Blank();
  record.update({{"handle", HandleOf(id)}, {IdField(type), id}});
  return Edit(type, id).Set(fields);
}

TreeBuilder::Entry TreeBuilder::Person(const std::string& id, const std::string& name, int gender) {
  std::vector<std::string> parts = absl::StrSplit(name, '/');
  parts.resize(3);
  for (std::string& part : parts) absl::StripAsciiWhitespace(&part);
  const Json primary = {
      {"first_name", parts[0]}, {"surname_list", Json::array({parts[1]})}, {"suffix", parts[2]}};
  return Add(RecordType::kPerson, id, {{"primary_name", primary}, {"gender", gender}});
}

TreeBuilder::Entry TreeBuilder::Family(const std::string& id, const std::string& father,
                                       const std::string& mother,
                                       const std::vector<Json>& children) {
  const auto link_back = [&](const std::string& member, const std::string& list) {
    if (records_.contains({RecordType::kPerson, HandleOf(member)}))
      Edit(RecordType::kPerson, member).Append(list, id);
  };
  link_back(father, "family_list");
  link_back(mother, "family_list");
  for (const Json& child : children)
    link_back(json::Text(child.is_object() ? child["ref"] : child), "parent_family_list");
  return Add(RecordType::kFamily, id,
             {{"father_handle", father}, {"mother_handle", mother}, {"child_ref_list", children}});
}

TreeBuilder::Entry TreeBuilder::Place(const std::string& id, const std::string& name,
                                      const std::string& within) {
  Entry place = Add(RecordType::kPlace, id, {{"name", name}});
  if (!within.empty()) place.Append("placeref_list", within);
  return place;
}

TreeBuilder::Entry TreeBuilder::Source(const std::string& id, const std::string& title) {
  return Add(RecordType::kSource, id, {{"title", title}});
}

TreeBuilder::Entry TreeBuilder::Citation(const std::string& id, const std::string& source,
                                         const std::string& page) {
  return Add(RecordType::kCitation, id, {{"source_handle", source}, {"page", page}});
}

TreeBuilder::Entry TreeBuilder::Note(const std::string& id, const std::string& text) {
  return Add(RecordType::kNote, id, {{"text", text}});
}

}  // namespace gramps_mcp
