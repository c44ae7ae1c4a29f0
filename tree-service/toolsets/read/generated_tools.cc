#include "tree-service/toolsets/read/generated_tools.h"

#include "tree-service/toolsets/read/route_call.h"
#include "tree-service/toolsets/read/routes.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Our own words for a route, since Gramps' summaries say too little for a model to choose by.
struct ToolText {
  const char* path;
  const char* name;
  const char* title;
  const char* description;
};

// Each serves every type of record. Its path is relative to the type's, such as "/people/".
constexpr std::array<ToolText, 3> kMergedTools = {{
    {"", "list_objects", "List records",
     "Returns a page of records of one type, and their total. Records are large: choose fields "
     "with `keys`, and add profile=[\"self\"] for names and dates in words. To filter, "
     "query_objects is faster and more exact than `gql`."},
    {"{handle}", "get_object", "Get a record",
     "Returns one record by its Gramps id (such as I0044) or handle; a tag by its name. "
     "profile=[\"all\"] adds relatives, events and places in words, `extend` adds linked records "
     "in full, and `backlinks` lists what refers to it."},
    {"query/", "query_objects", "Query records",
     "Returns chosen fields of the records of one type that match a condition, such as "
     "where_expr=\"surname == 'Garner' and birth.place.name.value == 'Paragould'\". "
     "Pass `next_after` as `after` for more."},
}};

constexpr std::array<ToolText, 5> kOtherCoreTools = {{
    {"/search/", "get_search", "Search the tree",
     "Searches the text of all records: names, places, notes, sources. Start here when you have "
     "words but no id. `*` ends a partial word. Hits are whole records, so narrow with `type` "
     "and `pagesize`, and set `strip`."},
    {"/relations/{handle1}/{handle2}", "get_relation", "How two people are related",
     "Says what the second person is to the first, by their closest link. An empty "
     "relationship_string means that Gramps found none."},
    {"/relations/{handle1}/{handle2}/all", "get_relations", "All ways two people are related",
     "Lists every way in which two people are related, each with the common ancestors."},
    {"/people/{handle}/timeline", "get_person_timeline", "A person's timeline",
     "Lists the events of a person's life in order, with those of close relatives. Undated events "
     "show only with discard_empty=false."},
    {"/families/{handle}/timeline", "get_family_timeline", "A family's timeline",
     "Lists the events of a family's members in order. Undated events show only with "
     "discard_empty=false."},
}};

// Shorter words than Gramps' own for the parameters of the core tools.
constexpr std::pair<const char*, const char*> kParameterTexts[] = {
    {"backlinks", "Add the handles of what refers to it."},
    {"depth", "Generations to search."},
    {"event_classes", "Only events of these classes."},
    {"extend", "Links whose records to add in full."},
    {"filemissing", "Only media whose file is missing."},
    {"gql", "A Gramps QL filter, such as 'media_list.length >= 10'."},
    {"gramps_id", "Only the record with this id."},
    {"handle", "A Gramps id or handle."},
    {"handle1", "A Gramps id or handle."},
    {"handle2", "A Gramps id or handle."},
    {"handles", "Only these Gramps ids or handles."},
    {"keys", "Only these top-level keys."},
    {"locale", "A language code, such as de."},
    {"name_format", "Gramps' name format, such as '%l, %f'."},
    {"page", "From 1."},
    {"pagesize", "Items to a page."},
    {"place_hierarchy", "Enclosing places in a place's profile."},
    {"precision", "Of ages and spans: 1 years, 2 months, 3 days."},
    {"profile", "Sections to add in words. self: name, sex, birth, death."},
    {"relative_event_classes", "The same for relatives."},
    {"relatives", "Only these relatives."},
    {"skipkeys", "Top-level keys to leave out."},
    {"strip", "Leave out empty values."},
};

// The routes behind a tool, by `object_type`. A tool for one route has it under "".
using RoutesByType = std::map<std::string, Route>;

catalog::Tool MakeTool(RoutesByType routes, const OpenSession& open) {
  const Route& typical = routes.contains("people") ? routes.at("people") : routes.begin()->second;
  catalog::Tool tool{
      .name = typical.name,
      .title = typical.name,
      .description = typical.description.empty() ? typical.path : typical.description,
      .toolset = "read",
      .access = typical.IsAboutInstallation() ? catalog::Access::kOversee : catalog::Access::kRead,
      .normalise = NormaliseDates};
  for (const Parameter& parameter : typical.parameters) {
    tool.properties[parameter.name] = parameter.schema;
    if (parameter.required) tool.required.push_back(parameter.name);
  }
  tool.handler = [routes = std::move(routes),
                  open](const catalog::ToolCall& call) -> absl::StatusOr<catalog::ToolResult> {
    ASSIGN_OR_RETURN(Session session, open(call.tree, call.call.deadline));
    const Route& route = routes.size() == 1
                             ? routes.begin()->second
                             : routes.at(json::Text(json::At(call.arguments, "object_type")));
    return CallRoute(session, route, call.arguments);
  };
  return tool;
}

catalog::Tool WithText(catalog::Tool tool, const ToolText& text) {
  tool.name = text.name;
  tool.title = text.title;
  tool.description = text.description;
  for (const auto& [name, words] : kParameterTexts) {
    if (tool.properties.contains(name)) tool.properties[name]["description"] = words;
  }
  return tool;
}

// A type whose routes take other parameters than those of people keeps tools of its own.
class CoreTools {
 public:
  CoreTools(const std::vector<Route>& routes, const OpenSession& open) : open_(open) {
    for (const Route& route : routes) by_path_[route.path] = &route;
  }

  std::vector<catalog::Tool> Make() const {
    std::vector<std::string> merged = model::RecordTypePlurals();
    std::erase_if(merged, [&](const std::string& plural) { return !IsLikePeople(plural); });
    if (merged.size() < 2) merged.clear();

    std::vector<catalog::Tool> tools;
    for (const ToolText& text : kMergedTools) {
      if (!merged.empty()) tools.push_back(Merge(merged, text));
    }
    for (const ToolText& text : kOtherCoreTools) {
      if (const Route* route = Find(text.path)) {
        tools.push_back(WithText(MakeTool({{"", *route}}, open_), text));
      }
    }
    for (const std::string& plural : model::RecordTypePlurals()) {
      if (std::ranges::count(merged, plural) > 0) continue;
      for (const ToolText& text : kMergedTools) {
        if (const Route* own = Find(plural, text)) tools.push_back(MakeTool({{"", *own}}, open_));
      }
    }
    return tools;
  }

 private:
  const Route* Find(const std::string& path) const {
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? nullptr : found->second;
  }

  const Route* Find(const std::string& plural, const ToolText& text) const {
    return Find(absl::StrCat("/", plural, "/", text.path));
  }

  bool IsLikePeople(const std::string& plural) const {
    return std::ranges::all_of(kMergedTools, [&](const ToolText& text) {
      const Route* own = Find(plural, text);
      const Route* people = Find("people", text);
      return own != nullptr && people != nullptr && own->parameters == people->parameters;
    });
  }

  catalog::Tool Merge(const std::vector<std::string>& plurals, const ToolText& text) const {
    RoutesByType routes;
    for (const std::string& plural : plurals) routes[plural] = *Find(plural, text);
    catalog::Tool tool = WithText(MakeTool(std::move(routes), open_), text);
    tool.properties["object_type"] = {
        {"type", "string"}, {"enum", plurals}, {"description", "The type of record."}};
    tool.required.insert(tool.required.begin(), "object_type");
    return tool;
  }

  const OpenSession& open_;
  std::map<std::string, const Route*> by_path_;
};

}  // namespace

std::vector<catalog::Tool> GenerateTools(const Json& document, ReadTools which,
                                         const OpenSession& open) {
  const std::vector<Route> routes = ReadRoutes(document);
  if (which == ReadTools::kCore) return CoreTools(routes, open).Make();
  std::vector<catalog::Tool> tools;
  tools.reserve(routes.size());
  for (const Route& route : routes) tools.push_back(MakeTool({{"", route}}, open));
  return tools;
}

}  // namespace gramps_mcp::tree_service::read
