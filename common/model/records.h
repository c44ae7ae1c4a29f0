// Typed, read-only access to Gramps' records: `As<Person>(value).events()`.
//
// Each class is a view of a value that must outlive it, and gives an empty result for what is
// missing. The value is a `Packed`, as a replica holds records, or a `Stored`, as plans do.
// Links are handles. Add an accessor when code needs a field that has none.
#pragma once

#include "common/model/fields.h"
#include "common/model/record_type.h"
#include "common/model/values.h"

namespace gramps_mcp::model {

// A date. `Date::FromJson` checks one and puts it into words.
template <typename Value>
struct DateFields : Object<Value> {
  Value dateval() const { return this->fields[field::kDateval]; }
  int64_t modifier() const { return this->fields[field::kModifier].integer(); }
  int64_t calendar() const { return this->fields[field::kCalendar].integer(); }
  int64_t quality() const { return this->fields[field::kQuality].integer(); }
  int64_t sortval() const { return this->fields[field::kSortval].integer(); }
  std::string_view text() const { return this->fields[field::kText].text(); }
};

template <typename Value>
struct Attribute : Object<Value> {
  decltype(auto) type() const { return this->fields[field::kType].type(); }
  std::string_view value() const { return this->fields[field::kValue].text(); }
};

template <typename Value>
struct MediaRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
};

template <typename Value>
struct EventRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
  decltype(auto) role() const { return this->fields[field::kRole].type(); }
  Handles<Value> citations() const { return {this->fields[field::kCitationList]}; }
  Handles<Value> notes() const { return {this->fields[field::kNoteList]}; }
};

template <typename Value>
struct ChildRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
  decltype(auto) father_relation() const { return this->fields[field::kFrel].type(); }
  decltype(auto) mother_relation() const { return this->fields[field::kMrel].type(); }
  bool is_private() const { return this->fields.HasFlag(field::kPrivate); }
};

// An association, such as with a godparent.
template <typename Value>
struct PersonRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
  std::string_view relation() const { return this->fields[field::kRel].text(); }
  Handles<Value> citations() const { return {this->fields[field::kCitationList]}; }
  Handles<Value> notes() const { return {this->fields[field::kNoteList]}; }
};

// The link to an enclosing place.
template <typename Value>
struct PlaceRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
  DateFields<Value> date() const { return {this->fields[field::kDate]}; }
};

template <typename Value>
struct RepositoryRef : Object<Value> {
  std::string_view ref() const { return this->fields[field::kRef].text(); }
  std::string_view call_number() const { return this->fields[field::kCallNumber].text(); }
};

template <typename Value>
struct Surname : Object<Value> {
  std::string_view surname() const { return this->fields[field::kSurname].text(); }
  std::string_view prefix() const { return this->fields[field::kPrefix].text(); }
  decltype(auto) origin() const { return this->fields[field::kOrigintype].type(); }
  std::string_view connector() const { return this->fields[field::kConnector].text(); }
  bool is_primary() const { return this->fields[field::kPrimary].integer() != 0; }
};

template <typename Value>
struct Name : Object<Value> {
  std::string_view first_name() const { return this->fields[field::kFirstName].text(); }
  List<Surname, Value> surnames() const { return {this->fields[field::kSurnameList]}; }
  std::string_view title() const { return this->fields[field::kTitle].text(); }
  std::string_view suffix() const { return this->fields[field::kSuffix].text(); }
  std::string_view call_name() const { return this->fields[field::kCall].text(); }
  std::string_view nickname() const { return this->fields[field::kNick].text(); }
  std::string_view family_nickname() const { return this->fields[field::kFamnick].text(); }
  decltype(auto) type() const { return this->fields[field::kType].type(); }
  Handles<Value> citations() const { return {this->fields[field::kCitationList]}; }
};

template <typename Value>
struct PlaceName : Object<Value> {
  std::string_view value() const { return this->fields[field::kValue].text(); }
  std::string_view language() const { return this->fields[field::kLang].text(); }
  DateFields<Value> date() const { return {this->fields[field::kDate]}; }
};

// A style or a link in the text of a note.
template <typename Value>
struct TextStyle : Object<Value> {
  decltype(auto) name() const { return this->fields[field::kName].type(); }
  std::string_view value() const { return this->fields[field::kValue].text(); }
};

template <typename Value>
struct StyledText : Object<Value> {
  std::string_view string() const { return this->fields[field::kString].text(); }
  List<TextStyle, Value> styles() const { return {this->fields[field::kTags]}; }
};

// What records of most types have.
template <typename Value>
struct AnyRecord : Object<Value> {
  std::string_view handle() const { return this->fields[field::kHandle].text(); }
  std::string_view gramps_id() const { return this->fields[field::kGrampsId].text(); }
  bool is_private() const { return this->fields.HasFlag(field::kPrivate); }
  Handles<Value> tags() const { return {this->fields[field::kTagList]}; }
  int64_t change() const { return this->fields[field::kChange].integer(); }
  List<EventRef, Value> events() const { return {this->fields[field::kEventRefList]}; }
  List<Attribute, Value> attributes() const { return {this->fields[field::kAttributeList]}; }
  List<MediaRef, Value> media() const { return {this->fields[field::kMediaList]}; }
  Handles<Value> citations() const { return {this->fields[field::kCitationList]}; }
  Handles<Value> notes() const { return {this->fields[field::kNoteList]}; }
};

template <typename Value>
struct Person : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kPerson;

  Name<Value> primary_name() const { return {this->fields[field::kPrimaryName]}; }
  List<Name, Value> alternate_names() const { return {this->fields[field::kAlternateNames]}; }
  int64_t gender() const { return this->fields[field::kGender].integer(); }
  int64_t birth_index() const { return this->fields[field::kBirthRefIndex].integer(); }
  int64_t death_index() const { return this->fields[field::kDeathRefIndex].integer(); }
  Handles<Value> parent_families() const { return {this->fields[field::kParentFamilyList]}; }
  Handles<Value> families() const { return {this->fields[field::kFamilyList]}; }
  List<PersonRef, Value> associations() const { return {this->fields[field::kPersonRefList]}; }
};

template <typename Value>
struct Family : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kFamily;

  std::string_view father() const { return this->fields[field::kFatherHandle].text(); }
  std::string_view mother() const { return this->fields[field::kMotherHandle].text(); }
  List<ChildRef, Value> children() const { return {this->fields[field::kChildRefList]}; }
  decltype(auto) type() const { return this->fields[field::kType].type(); }
};

template <typename Value>
struct Event : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kEvent;

  decltype(auto) type() const { return this->fields[field::kType].type(); }
  DateFields<Value> date() const { return {this->fields[field::kDate]}; }
  std::string_view place() const { return this->fields[field::kPlace].text(); }
  std::string_view description() const { return this->fields[field::kDescription].text(); }
};

template <typename Value>
struct Place : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kPlace;

  PlaceName<Value> name() const { return {this->fields[field::kName]}; }
  List<PlaceName, Value> alternate_names() const { return {this->fields[field::kAltNames]}; }
  std::string_view title() const { return this->fields[field::kTitle].text(); }
  decltype(auto) type() const { return this->fields[field::kPlaceType].type(); }
  List<PlaceRef, Value> enclosed_by() const { return {this->fields[field::kPlacerefList]}; }
  std::string_view latitude() const { return this->fields[field::kLat].text(); }
  std::string_view longitude() const { return this->fields[field::kLong].text(); }
};

template <typename Value>
struct Citation : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kCitation;

  std::string_view source() const { return this->fields[field::kSourceHandle].text(); }
  std::string_view page() const { return this->fields[field::kPage].text(); }
  DateFields<Value> date() const { return {this->fields[field::kDate]}; }
  int64_t confidence() const { return this->fields[field::kConfidence].integer(); }
};

template <typename Value>
struct Source : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kSource;

  std::string_view title() const { return this->fields[field::kTitle].text(); }
  std::string_view author() const { return this->fields[field::kAuthor].text(); }
  std::string_view publication() const { return this->fields[field::kPubinfo].text(); }
  std::string_view abbreviation() const { return this->fields[field::kAbbrev].text(); }
  List<RepositoryRef, Value> repositories() const { return {this->fields[field::kReporefList]}; }
};

template <typename Value>
struct Repository : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kRepository;

  std::string_view name() const { return this->fields[field::kName].text(); }
  decltype(auto) type() const { return this->fields[field::kType].type(); }
};

template <typename Value>
struct Note : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kNote;

  StyledText<Value> text() const { return {this->fields[field::kText]}; }
  decltype(auto) type() const { return this->fields[field::kType].type(); }
};

template <typename Value>
struct Tag : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kTag;

  std::string_view name() const { return this->fields[field::kName].text(); }
};

template <typename Value>
struct Media : AnyRecord<Value> {
  static constexpr RecordType kType = RecordType::kMedia;

  std::string_view description() const { return this->fields[field::kDesc].text(); }
  DateFields<Value> date() const { return {this->fields[field::kDate]}; }
  std::string_view path() const { return this->fields[field::kPath].text(); }
  std::string_view mime() const { return this->fields[field::kMime].text(); }
  std::string_view checksum() const { return this->fields[field::kChecksum].text(); }
};

template <template <typename> class Kind>
Kind<Packed> As(Packed value) {
  return {value};
}

template <template <typename> class Kind>
Kind<Stored> As(const Json& value) {
  return {Stored(value)};
}

}  // namespace gramps_mcp::model
