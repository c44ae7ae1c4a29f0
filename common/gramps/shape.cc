#include "common/gramps/shape.h"

#include <deque>

#include "common/gramps/date.h"

namespace gramps_mcp {
namespace {

using Kind = Field::Kind;
using enum RecordType;

Field TextField(std::string_view name, std::string_view label = "", std::string_view initial = "") {
  return {.name = name, .label = label.empty() ? name : label, .initial = initial};
}

Field Number(std::string_view name, std::string_view label, int initial,
             std::vector<std::string_view> choices = {}) {
  return {name, label, Kind::kNumber, false, initial, std::move(choices)};
}

Field Flag(std::string_view name, bool initial) {
  return {name, name, Kind::kFlag, false, initial};
}

Field Type(std::string_view name, std::string_view label, std::string_view type_class,
           int initial) {
  return {name, label, Kind::kType, false, initial, {}, type_class};
}

Field Object(std::string_view name, std::string_view label, const Shape& shape) {
  return {.name = name, .label = label, .kind = Kind::kObject, .shape = &shape};
}

Field Ref(std::string_view name, std::string_view label, RecordType target, Json none = "") {
  return {name, label, Kind::kReference, false, std::move(none), {}, "", nullptr, target};
}

Field Other(std::string_view name, std::string_view label, Json initial = nullptr) {
  return {name, label, Kind::kOther, false, std::move(initial)};
}

Field ListOf(Field field) {
  field.list = true;
  return field;
}

class Shapes {
 public:
  Shapes() {
    const Field date{.name = "date", .label = "date", .kind = Kind::kDate};
    const Field secret = Flag("private", false);
    const Field notes = ListOf(Ref("note_list", "notes", kNote));
    const Field citations = ListOf(Ref("citation_list", "citations", kCitation));
    const Field attributes = ListOf(Object("attribute_list", "attributes",
                                           Add("Attribute", "",
                                               {Type("type", "type", "AttributeType", 3),
                                                TextField("value"), citations, notes, secret})));
    const Field source_attributes = ListOf(
        Object("attribute_list", "attributes",
               Add("SrcAttribute", "",
                   {Type("type", "type", "SrcAttributeType", -1), TextField("value"), secret})));
    const Field media = ListOf(Object("media_list", "media",
                                      Add("MediaRef", "ref",
                                          {Ref("ref", "media", kMedia), Other("rect", "region"),
                                           attributes, citations, notes, secret})));
    const Field events =
        ListOf(Object("event_ref_list", "events",
                      Add("EventRef", "ref",
                          {Ref("ref", "event", kEvent), Type("role", "role", "EventRoleType", 1),
                           attributes, citations, notes, secret})));
    const Field urls =
        ListOf(Object("urls", "links",
                      Add("Url", "path",
                          {TextField("path", "address"), TextField("desc", "description"),
                           Type("type", "type", "UrlType", -1), secret})));
    const Field ordinances = ListOf(Object(
        "lds_ord_list", "LDS ordinances",
        Add("LdsOrd", "",
            {Number("type", "type", 0,
                    {"baptism", "endowment", "sealed to parents", "sealed to spouse",
                     "confirmation", "initiatory"}),
             date, Ref("place", "place", kPlace), Ref("famc", "parents", kFamily, nullptr),
             TextField("temple"), Number("status", "status", 0), citations, notes, secret})));
    const auto postal = [](std::initializer_list<Field> more) {
      std::vector<Field> fields = {TextField("street"),
                                   TextField("locality"),
                                   TextField("city"),
                                   TextField("county"),
                                   TextField("state"),
                                   TextField("country"),
                                   TextField("postal", "postal code"),
                                   TextField("phone")};
      fields.insert(fields.end(), more);
      return fields;
    };
    const Field addresses = ListOf(Object(
        "address_list", "addresses", Add("Address", "", postal({date, citations, notes, secret}))));

    const Shape& surname =
        Add("Surname", "surname",
            {TextField("surname"), TextField("prefix"), TextField("connector"),
             Type("origintype", "origin", "NameOriginType", 1), Flag("primary", true)});
    const Shape& name =
        Add("Name", "",
            {TextField("first_name", "given name"),
             ListOf(Object("surname_list", "surname", surname)), TextField("title"),
             TextField("suffix"), TextField("call", "call name"), TextField("nick", "nickname"),
             TextField("famnick", "family nickname"), Type("type", "name type", "NameType", 2),
             date, TextField("group_as", "grouped as"), Number("sort_as", "sort format", 0),
             Number("display_as", "display format", 0), citations, notes, secret});
    const Shape& association = Add(
        "PersonRef", "ref",
        {Ref("ref", "person", kPerson), TextField("rel", "relation"), citations, notes, secret});
    AddRecord(kPerson, {Object("primary_name", "name", name),
                        Number("gender", "sex", 2, {"female", "male", "unknown", "other"}),
                        ListOf(Object("alternate_names", "other names", name)), events,
                        Number("birth_ref_index", "", -1), Number("death_ref_index", "", -1),
                        ListOf(Ref("parent_family_list", "parents", kFamily)),
                        ListOf(Ref("family_list", "families", kFamily)),
                        ListOf(Object("person_ref_list", "associations", association)), addresses,
                        attributes, urls, ordinances, media, citations, notes});

    const Shape& child =
        Add("ChildRef", "ref",
            {Ref("ref", "child", kPerson), Type("frel", "relation to father", "ChildRefType", 1),
             Type("mrel", "relation to mother", "ChildRefType", 1), citations, notes, secret});
    AddRecord(kFamily, {Ref("father_handle", "father", kPerson, nullptr),
                        Ref("mother_handle", "mother", kPerson, nullptr),
                        ListOf(Object("child_ref_list", "children", child)),
                        Type("type", "relationship", "FamilyRelType", 3), events, attributes,
                        ordinances, media, citations, notes, Other("complete", "", 0)});

    AddRecord(kEvent, {Type("type", "type", "EventType", 12), date, Ref("place", "place", kPlace),
                       TextField("description"), attributes, media, citations, notes});

    const Shape& place_name = Add(
        "PlaceName", "value", {TextField("value", "name"), TextField("lang", "language"), date});
    const Shape& enclosure = Add("PlaceRef", "ref", {Ref("ref", "place", kPlace), date});
    AddRecord(kPlace, {Object("name", "name", place_name), TextField("title"),
                       Type("place_type", "type", "PlaceType", -1),
                       ListOf(Object("placeref_list", "within", enclosure)),
                       TextField("lat", "latitude"), TextField("long", "longitude"),
                       TextField("code"), ListOf(Object("alt_names", "other names", place_name)),
                       ListOf(Object("alt_loc", "other locations",
                                     Add("Location", "", postal({TextField("parish")})))),
                       urls, media, citations, notes});

    AddRecord(kCitation, {Ref("source_handle", "source", kSource), TextField("page"), date,
                          Number("confidence", "confidence", 2,
                                 {"very low", "low", "normal", "high", "very high"}),
                          source_attributes, media, notes});

    const Shape& holding =
        Add("RepoRef", "ref",
            {Ref("ref", "repository", kRepository), TextField("call_number", "call number"),
             Type("media_type", "medium", "SourceMediaType", 2), notes, secret});
    AddRecord(kSource, {TextField("title"), TextField("author"),
                        TextField("pubinfo", "publication"), TextField("abbrev", "abbreviation"),
                        ListOf(Object("reporef_list", "repositories", holding)), source_attributes,
                        media, notes});

    AddRecord(kRepository, {TextField("name"), Type("type", "type", "RepositoryType", 1), addresses,
                            urls, notes});

    const Shape& style =
        Add("StyledTextTag", "",
            {Type("name", "style", "StyledTextTagType", -1), Other("value", "value"),
             Other("ranges", "characters", Json::array())});
    const Shape& styled_text =
        Add("StyledText", "string",
            {TextField("string", "text"), ListOf(Object("tags", "styles", style))});
    AddRecord(kNote, {Object("text", "text", styled_text), Type("type", "type", "NoteType", 1),
                      Number("format", "format", 0, {"flowed", "preformatted"})});

    AddRecord(kTag, {TextField("name"), TextField("color", "colour", "#000000000000"),
                     Number("priority", "priority", 0)});

    AddRecord(kMedia, {TextField("desc", "description"), date, TextField("path", "file"),
                       TextField("mime", "media type"), TextField("checksum"), attributes,
                       citations, notes});
  }

  const Shape& Of(RecordType type) const { return *records_[static_cast<size_t>(type)]; }
  const std::deque<Shape>& all() const { return all_; }

 private:
  const Shape& Add(std::string_view class_name, std::string_view main, std::vector<Field> fields) {
    return all_.emplace_back(Shape{class_name, main, std::move(fields)});
  }

  void AddRecord(RecordType type, std::vector<Field> fields) {
    if (type != kTag) {
      fields.insert(fields.end(), {ListOf(Ref("tag_list", "tags", kTag)), Flag("private", false),
                                   TextField("gramps_id", "id")});
    }
    fields.insert(fields.end(), {Field{.name = "handle", .initial = ""}, Other("change", "", 0)});
    records_[static_cast<size_t>(type)] = &Add(NamesOf(type).class_name, "", std::move(fields));
  }

  std::deque<Shape> all_;
  std::array<const Shape*, kRecordTypes.size()> records_{};
};

const Shapes& AllShapes() {
  static const Shapes kShapes;
  return kShapes;
}

}  // namespace

Json Field::DefaultItem() const {
  if (kind == Kind::kType) return {{"_class", type_class}, {"value", initial}, {"string", ""}};
  if (kind == Kind::kDate) return Date().ToJson();
  return kind == Kind::kObject ? shape->Blank() : initial;
}

const Field* Shape::Find(std::string_view name) const {
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? nullptr : &*field;
}

Json Shape::Blank() const {
  Json object = {{"_class", class_name}};
  for (const Field& field : fields) object[field.name] = field.Default();
  return object;
}

const Shape& ShapeOf(RecordType type) { return AllShapes().Of(type); }

bool IsComputedField(std::string_view name) {
  return name == "_class" || name == "change" || name == "backlinks" || name == "extended" ||
         name == "profile";
}

bool IsKnownField(std::string_view name) {
  return std::ranges::any_of(AllShapes().all(),
                             [&](const Shape& shape) { return shape.Find(name) != nullptr; });
}

}  // namespace gramps_mcp
