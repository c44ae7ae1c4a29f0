#pragma once

#include "common/catalog/declare.h"
#include "tree-service/privacy/view.h"
#include "tree-service/toolsets/research/people/grouping.h"

namespace gramps_mcp::tree_service::research {

inline Json YearSchema(const char* description) {
  return schema::Between(-9999, 9999, description);
}

struct FindPeopleArguments : catalog::Arguments {
  std::optional<std::string> name =
      Optional("name", schema::ShortString("Any names in any order or script. Misspellings, "
                                           "nicknames, titles and married names are found too."));
  std::optional<std::string> place = Optional(
      "place", schema::ShortString(
                   "An id, or a name such as \"Springfield, IL\". Includes the places within it."));
  std::optional<std::string> event =
      Optional("event", schema::ShortString("An event type, such as Birth or Marriage."));
  std::optional<int> from = Optional<int>("from", YearSchema("The event's earliest year."));
  std::optional<int> to = Optional<int>("to", YearSchema("Its latest year."));
  std::optional<int> alive_in =
      Optional<int>("alive_in", YearSchema("A year. `alive` then says certain or possible."));
  std::optional<std::string> sex = Optional("sex", schema::Choice({"female", "male", "unknown"}));
  std::optional<std::string> tag = Optional("tag", schema::ShortString("A tag's name."));
  std::optional<std::string> related_to = Optional("related_to", schema::String("A person's id."));
  std::optional<std::string> relationship =
      Optional("relationship",
               schema::ShortString("To them: \"aunt\", \"second cousin once removed\"; or cousin, "
                                   "ancestor, descendant, blood relative (default)."));
  std::optional<std::string> text =
      Optional("text", schema::ShortString("Words in an event or attribute: \"cooper\"."));
  std::optional<std::string> anniversary =
      Optional("anniversary",
               schema::String("Births, marriages and deaths on these days: \"12-27/01-02\"."));
  std::optional<std::string> group_by = Optional(
      "group_by", schema::Choice(GroupingNames(), "Count them instead, with mean lifespans."));
  catalog::PageRequest page =
      Page(schema::Between(1, 200, "Default 10 with a name, otherwise 50."));
};

// The result of `find_people`.
absl::StatusOr<Json> FindPeople(const View& view, const FindPeopleArguments& arguments);

}  // namespace gramps_mcp::tree_service::research
