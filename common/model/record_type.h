#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/model/fields.h"

namespace gramps_mcp::model {

// The ten kinds of record in a Gramps tree.
enum class RecordType {
  kPerson,
  kFamily,
  kEvent,
  kPlace,
  kCitation,
  kSource,
  kRepository,
  kNote,
  kTag,
  kMedia,
};

struct RecordTypeNames {
  RecordType type;
  std::string_view plural;      // In routes and tool arguments.
  std::string_view class_name;  // In `_class`.
  std::string_view noun;        // In prose, and in backlinks.
};

inline constexpr std::array<RecordTypeNames, 10> kRecordTypes = {{
    {RecordType::kPerson, "people", "Person", "person"},
    {RecordType::kFamily, "families", "Family", "family"},
    {RecordType::kEvent, "events", "Event", "event"},
    {RecordType::kPlace, "places", "Place", "place"},
    {RecordType::kCitation, "citations", "Citation", "citation"},
    {RecordType::kSource, "sources", "Source", "source"},
    {RecordType::kRepository, "repositories", "Repository", "repository"},
    {RecordType::kNote, "notes", "Note", "note"},
    {RecordType::kTag, "tags", "Tag", "tag"},
    {RecordType::kMedia, "media", "Media", "media"},
}};

constexpr const RecordTypeNames& NamesOf(RecordType type) {
  return kRecordTypes[static_cast<size_t>(type)];
}

// The type whose plural, class name or noun is `name`.
std::optional<RecordType> RecordTypeNamed(std::string_view name);

std::vector<std::string> RecordTypePlurals();

// "a person", "an event".
std::string WithArticle(RecordType type);

// The field by which people know a record: its Gramps id, or a tag's name.
constexpr std::string_view IdField(RecordType type) {
  return type == RecordType::kTag ? field::kName : field::kGrampsId;
}

// Names one record. Gramps lets records of different types share a handle.
struct RecordKey {
  RecordType type;
  std::string handle;

  friend auto operator<=>(const RecordKey&, const RecordKey&) = default;
};

// "/people/".
std::string ListPath(RecordType type);

// "/people/<handle>".
std::string RecordPath(const RecordKey& key);

// Whether `text` can stand for one segment of a route. Servers decode "%2F" and resolve ".."
// before routing, so encoding alone would let such text reach other routes.
bool FitsInPath(std::string_view text);

}  // namespace gramps_mcp::model
