#include "tree-service/toolsets/read/generated_tools.h"

#include "tree-service/toolsets/read/route_call.h"
#include "tree-service/toolsets/read/routes.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Gramps' own summaries say too little for a model to choose between tools.
struct Wording {
  const char* path;
  const char* name;
  const char* title;
  const char* description;
};

// Their paths follow the type's own, such as "/people/".
constexpr std::array<Wording, 3> kMergedTools = {{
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
     "where_expr=\"surname == 'Garner' and birth.place.name.value == 'Paragould'\". Read the "
     "resource gramps://goql-spec for the language. Pass `next_after` as `after` for more."},
}};

constexpr std::array<Wording, 5> kOtherCoreTools = {{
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

// The routes behind a tool, by `object_type`. A tool for one route has it under "".
using RouteChoice = std::map<std::string, Route>;

catalog::Tool MakeTool(RouteChoice routes, const OpenSession& open) {
  const Route& model = routes.contains("people") ? routes.at("people") : routes.begin()->second;
  catalog::Tool tool{
      .name = model.name,
      .title = model.name,
      .description = model.description.empty() ? model.path : model.description,
      .toolset = "read",
      .access = model.IsAboutInstallation() ? catalog::Access::kOversee : catalog::Access::kRead,
      .normalise = NormaliseDates};
  for (const Parameter& parameter : model.parameters) {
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

catalog::Tool Reworded(catalog::Tool tool, const Wording& wording) {
  tool.name = wording.name;
  tool.title = wording.title;
  tool.description = wording.description;
  return tool;
}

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
    for (const Wording& wording : kMergedTools) {
      if (!merged.empty()) tools.push_back(Merge(merged, wording));
    }
    for (const Wording& wording : kOtherCoreTools) {
      if (const Route* route = Find(wording.path)) {
        tools.push_back(Reworded(MakeTool({{"", *route}}, open_), wording));
      }
    }
    for (const std::string& plural : model::RecordTypePlurals()) {
      if (std::ranges::count(merged, plural) > 0) continue;
      for (const Wording& wording : kMergedTools) {
        if (const Route* own = Find(plural, wording))
          tools.push_back(MakeTool({{"", *own}}, open_));
      }
    }
    return tools;
  }

 private:
  const Route* Find(const std::string& path) const {
    const auto found = by_path_.find(path);
    return found == by_path_.end() ? nullptr : found->second;
  }

  const Route* Find(const std::string& plural, const Wording& wording) const {
    return Find(absl::StrCat("/", plural, "/", wording.path));
  }

  bool IsLikePeople(const std::string& plural) const {
    return std::ranges::all_of(kMergedTools, [&](const Wording& wording) {
      const Route* own = Find(plural, wording);
      const Route* people = Find("people", wording);
      return own != nullptr && people != nullptr && own->parameters == people->parameters;
    });
  }

  catalog::Tool Merge(const std::vector<std::string>& plurals, const Wording& wording) const {
    RouteChoice routes;
    for (const std::string& plural : plurals) routes[plural] = *Find(plural, wording);
    catalog::Tool tool = Reworded(MakeTool(std::move(routes), open_), wording);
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
