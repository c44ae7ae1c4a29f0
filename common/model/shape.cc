#include "common/model/shape.h"

#include <deque>

#include "common/model/date.h"
#include "common/model/fields.h"

namespace gramps_mcp::model {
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

Field Nested(std::string_view name, std::string_view label, const Shape& shape) {
  return {.name = name, .label = label, .kind = Kind::kObject, .shape = &shape};
}

Field Ref(std::string_view name, std::string_view label, RecordType target, Json none = "") {
  return {name, label, Kind::kReference, false, std::move(none), {}, "", nullptr, target};
}

Field Other(std::string_view name, std::string_view label, Json initial = nullptr) {
  return {name, label, Kind::kOther, false, std::move(initial)};
}

Field Many(Field field) {
  field.list = true;
  return field;
}

class Shapes {
 public:
  Shapes() {
    const Field date{.name = field::kDate, .label = "date", .kind = Kind::kDate};
    const Field secret = Flag(field::kPrivate, false);
    const Field notes = Many(Ref(field::kNoteList, "notes", kNote));
    const Field citations = Many(Ref(field::kCitationList, "citations", kCitation));
    const Field attributes =
        Many(Nested(field::kAttributeList, "attributes",
                    Add("Attribute", "",
                        {Type(field::kType, "type", "AttributeType", 3), TextField(field::kValue),
                         citations, notes, secret})));
    const Field source_attributes =
        Many(Nested(field::kAttributeList, "attributes",
                    Add("SrcAttribute", "",
                        {Type(field::kType, "type", "SrcAttributeType", -1),
                         TextField(field::kValue), secret})));
    const Field media =
        Many(Nested(field::kMediaList, "media",
                    Add("MediaRef", field::kRef,
                        {Ref(field::kRef, "media", kMedia), Other(field::kRect, "region"),
                         attributes, citations, notes, secret})));
    const Field events = Many(Nested(
        field::kEventRefList, "events",
        Add("EventRef", field::kRef,
            {Ref(field::kRef, "event", kEvent), Type(field::kRole, "role", "EventRoleType", 1),
             attributes, citations, notes, secret})));
    const Field urls =
        Many(Nested(field::kUrls, "links",
                    Add("Url", field::kPath,
                        {TextField(field::kPath, "address"), TextField(field::kDesc, "description"),
                         Type(field::kType, "type", "UrlType", -1), secret})));
    const Field ordinances =
        Many(Nested(field::kLdsOrdList, "LDS ordinances",
                    Add("LdsOrd", "",
                        {Number(field::kType, "type", 0,
                                {"baptism", "endowment", "sealed to parents", "sealed to spouse",
                                 "confirmation", "initiatory"}),
                         date, Ref(field::kPlace, "place", kPlace),
                         Ref(field::kFamc, "parents", kFamily, nullptr), TextField(field::kTemple),
                         Number(field::kStatus, "status", 0), citations, notes, secret})));
    const auto postal = [](std::initializer_list<Field> more) {
      std::vector<Field> fields = {TextField(field::kStreet),
                                   TextField(field::kLocality),
                                   TextField(field::kCity),
                                   TextField(field::kCounty),
                                   TextField(field::kState),
                                   TextField(field::kCountry),
                                   TextField(field::kPostal, "postal code"),
                                   TextField(field::kPhone)};
      fields.insert(fields.end(), more);
      return fields;
    };
    const Field addresses =
        Many(Nested(field::kAddressList, "addresses",
                    Add("Address", "", postal({date, citations, notes, secret}))));

    const Shape& surname =
        Add("Surname", field::kSurname,
            {TextField(field::kSurname), TextField(field::kPrefix), TextField(field::kConnector),
             Type(field::kOrigintype, "origin", "NameOriginType", 1), Flag(field::kPrimary, true)});
    const Shape& name =
        Add("Name", "",
            {TextField(field::kFirstName, "given name"),
             Many(Nested(field::kSurnameList, "surname", surname)), TextField(field::kTitle),
             TextField(field::kSuffix), TextField(field::kCall, "call name"),
             TextField(field::kNick, "nickname"), TextField(field::kFamnick, "family nickname"),
             Type(field::kType, "name type", "NameType", 2), date,
             TextField(field::kGroupAs, "grouped as"), Number(field::kSortAs, "sort format", 0),
             Number(field::kDisplayAs, "display format", 0), citations, notes, secret});
    const Shape& association = Add("PersonRef", field::kRef,
                                   {Ref(field::kRef, "person", kPerson),
                                    TextField(field::kRel, "relation"), citations, notes, secret});
    AddRecord(kPerson,
              {Nested(field::kPrimaryName, "name", name),
               Number(field::kGender, "sex", 2, {"female", "male", "unknown", "other"}),
               Many(Nested(field::kAlternateNames, "other names", name)), events,
               Number(field::kBirthRefIndex, "", -1), Number(field::kDeathRefIndex, "", -1),
               Many(Ref(field::kParentFamilyList, "parents", kFamily)),
               Many(Ref(field::kFamilyList, "families", kFamily)),
               Many(Nested(field::kPersonRefList, "associations", association)), addresses,
               attributes, urls, ordinances, media, citations, notes});

    const Shape& child = Add(
        "ChildRef", field::kRef,
        {Ref(field::kRef, "child", kPerson),
         Type(field::kFrel, "relation to father", "ChildRefType", 1),
         Type(field::kMrel, "relation to mother", "ChildRefType", 1), citations, notes, secret});
    AddRecord(kFamily, {Ref(field::kFatherHandle, "father", kPerson, nullptr),
                        Ref(field::kMotherHandle, "mother", kPerson, nullptr),
                        Many(Nested(field::kChildRefList, "children", child)),
                        Type(field::kType, "relationship", "FamilyRelType", 3), events, attributes,
                        ordinances, media, citations, notes, Other(field::kComplete, "", 0)});

    AddRecord(kEvent, {Type(field::kType, "type", "EventType", 12), date,
                       Ref(field::kPlace, "place", kPlace), TextField(field::kDescription),
                       attributes, media, citations, notes});

    const Shape& place_name =
        Add("PlaceName", field::kValue,
            {TextField(field::kValue, "name"), TextField(field::kLang, "language"), date});
    const Shape& enclosure =
        Add("PlaceRef", field::kRef, {Ref(field::kRef, "place", kPlace), date});
    AddRecord(kPlace,
              {Nested(field::kName, "name", place_name), TextField(field::kTitle),
               Type(field::kPlaceType, "type", "PlaceType", -1),
               Many(Nested(field::kPlacerefList, "within", enclosure)),
               TextField(field::kLat, "latitude"), TextField(field::kLong, "longitude"),
               TextField(field::kCode), Many(Nested(field::kAltNames, "other names", place_name)),
               Many(Nested(field::kAltLoc, "other locations",
                           Add("Location", "", postal({TextField(field::kParish)})))),
               urls, media, citations, notes});

    AddRecord(kCitation,
              {Ref(field::kSourceHandle, "source", kSource), TextField(field::kPage), date,
               Number(field::kConfidence, "confidence", 2,
                      {"very low", "low", "normal", "high", "very high"}),
               source_attributes, media, notes});

    const Shape& holding = Add(
        "RepoRef", field::kRef,
        {Ref(field::kRef, "repository", kRepository), TextField(field::kCallNumber, "call number"),
         Type(field::kMediaType, "medium", "SourceMediaType", 2), notes, secret});
    AddRecord(kSource,
              {TextField(field::kTitle), TextField(field::kAuthor),
               TextField(field::kPubinfo, "publication"), TextField(field::kAbbrev, "abbreviation"),
               Many(Nested(field::kReporefList, "repositories", holding)), source_attributes, media,
               notes});

    AddRecord(kRepository,
              {TextField(field::kName), Type(field::kType, "type", "RepositoryType", 1), addresses,
               urls, notes});

    const Shape& style =
        Add("StyledTextTag", "",
            {Type(field::kName, "style", "StyledTextTagType", -1), Other(field::kValue, "value"),
             Other(field::kRanges, "characters", Json::array())});
    const Shape& styled_text =
        Add("StyledText", field::kString,
            {TextField(field::kString, "text"), Many(Nested(field::kTags, "styles", style))});
    AddRecord(kNote,
              {Nested(field::kText, "text", styled_text), Type(field::kType, "type", "NoteType", 1),
               Number(field::kFormat, "format", 0, {"flowed", "preformatted"})});

    AddRecord(kTag, {TextField(field::kName), TextField(field::kColor, "colour", "#000000000000"),
                     Number(field::kPriority, "priority", 0)});

    AddRecord(kMedia, {TextField(field::kDesc, "description"), date,
                       TextField(field::kPath, "file"), TextField(field::kMime, "media type"),
                       TextField(field::kChecksum), attributes, citations, notes});
  }

  const Shape& Of(RecordType type) const { return *records_[static_cast<size_t>(type)]; }
  const std::deque<Shape>& all() const { return all_; }

 private:
  const Shape& Add(std::string_view class_name, std::string_view main, std::vector<Field> fields) {
    return all_.emplace_back(Shape{class_name, main, std::move(fields)});
  }

  void AddRecord(RecordType type, std::vector<Field> fields) {
    if (type != kTag) {
      fields.insert(fields.end(),
                    {Many(Ref(field::kTagList, "tags", kTag)), Flag(field::kPrivate, false),
                     TextField(field::kGrampsId, "id")});
    }
    fields.insert(fields.end(),
                  {Field{.name = field::kHandle, .initial = ""}, Other(field::kChange, "", 0)});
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
  return name == field::kClass || name == field::kChange || name == "backlinks" ||
         name == "extended" || name == "profile";
}

bool IsInternalField(std::string_view name) { return name == field::kClass || name == "thumb"; }

bool IsKnownField(std::string_view name) {
  return std::ranges::any_of(AllShapes().all(),
                             [&](const Shape& shape) { return shape.Find(name) != nullptr; });
}

}  // namespace gramps_mcp::model
