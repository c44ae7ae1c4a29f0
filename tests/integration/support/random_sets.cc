#include "tests/integration/support/random_sets.h"

namespace gramps_mcp {

Json RandomSets::Next(const Contents& tree) {
  ids_.clear();
  created_.clear();
  for (const auto& [key, record] : tree)
    ids_[key.type].push_back(json::Text(json::At(record, model::IdField(key.type))));
  for (auto& [type, ids] : ids_) std::ranges::sort(ids);
  set_ = Json::array();
  for (size_t left = 1 + Below(4); left > 0; --left) AddOperation();
  for (size_t i = set_.size(); i > 1; --i) set_[i - 1].swap(set_[Below(i)]);
  Json arguments = {{"operations", set_}};
  if (Below(4) == 0)
    arguments["cite"] = {{"source", Existing(model::RecordType::kSource)}, {"page", "7"}};
  return arguments;
}

std::string RandomSets::Existing(model::RecordType type) {
  return ids_[type].empty() ? "none" : ids_[type][Below(ids_[type].size())];
}

std::string RandomSets::Any(model::RecordType type) {
  return created_[type].empty() || Below(2) == 0 ? Existing(type)
                                                 : created_[type][Below(created_[type].size())];
}

std::string RandomSets::New(model::RecordType type, Json object) {
  const std::string name = absl::StrCat("X", ++names_);
  object[model::IdField(type)] = name;
  set_.push_back(
      {{"op", "create"}, {"type", model::NamesOf(type).plural}, {"as", name}, {"object", object}});
  return created_[type].emplace_back("@" + name);
}

void RandomSets::Change(model::RecordType type, const char* how, const Json& fields) {
  set_.push_back({{"op", "update"},
                  {"type", model::NamesOf(type).plural},
                  {"handle", Existing(type)},
                  {how, fields}});
}

void RandomSets::AddOperation() {
  using enum model::RecordType;
  const auto person = [&] {
    return Below(2) == 0 ? Any(kPerson) : New(kPerson, {{"gender", Below(3)}});
  };
  const auto event = [&] {
    const std::string place =
        Below(2) == 0 ? Any(kPlace) : New(kPlace, {{"placeref_list", {Any(kPlace)}}});
    return New(kEvent, {{"type", std::array{"Birth", "Death", "Census"}[Below(3)]},
                        {"date", 1800 + Below(99)},
                        {"place", place}});
  };
  const model::RecordType type = model::kRecordTypes[Below(8)].type;
  switch (Below(12)) {
    case 0:
      New(kPerson, {{"event_ref_list", {event()}}, {"person_ref_list", {Any(kPerson)}}});
      break;
    case 1:
      New(kFamily, {{"father_handle", person()},
                    {"mother_handle", person()},
                    {"child_ref_list", {person()}}});
      break;
    case 2: {
      const std::string family = absl::StrCat("@X", names_ + 2);
      const std::string child = New(kPerson, {{"parent_family_list", {family}}});
      New(kFamily, {{"mother_handle", Any(kPerson)}, {"child_ref_list", {child}}});
      break;
    }
    case 3:
      return Change(kFamily, "add", {{"child_ref_list", {person()}}});
    case 4:
      return Change(kFamily, "changes",
                    {{Below(2) == 0 ? "father_handle" : "mother_handle", person()}});
    case 5:
      return Change(kFamily, "changes", {{"child_ref_list", {person()}}});
    case 6:
      return Change(kPerson, "add",
                    {{"event_ref_list", {event()}},
                     {"citation_list", {New(kCitation, {{"source_handle", Any(kSource)}})}}});
    case 7:
      return Change(kEvent, "changes",
                    {{"type", Below(2) == 0 ? "Birth" : "Burial"},
                     {"note_list", {New(kNote, {{"text", "Seen"}})}}});
    case 8:
      return Change(type, "add", {{"tag_list", {New(kTag, Json::object())}}});
    case 9:
      set_.push_back({{"op", "merge"},
                      {"type", model::NamesOf(type).plural},
                      {"handle", Existing(type)},
                      {"duplicate", Existing(type)}});
      break;
    default:
      set_.push_back(
          {{"op", "delete"}, {"type", model::NamesOf(type).plural}, {"handle", Existing(type)}});
  }
}

}  // namespace gramps_mcp
