#include "tree-service/toolsets/notebook/toolset.h"

namespace gramps_mcp::tree_service::notebook {

namespace {

catalog::Resource ProjectResource(TreeReader& reader) {
  return {.uri = absl::StrCat(catalog::kTreeResources, "{tree}/research/{project}"),
          .name = "research-project",
          .description = "A research project's pages, by date.",
          .mime_type = "application/json",
          .toolset = "notebook",
          .access = catalog::Access::kNotebook,
          .list =
              [&reader](const catalog::Call& call, const std::string& tree) {
                // A listing covers every tree, so one that is loading or failing must not hold it
                // up.
                ResearchPages research(reader, call, tree, absl::ZeroDuration());
                std::vector<catalog::Resource::Instance> projects;
                for (const std::string& title :
                     research.ProjectsLike("").value_or(std::vector<std::string>()))
                  projects.push_back({absl::StrCat(catalog::kTreeResources, UrlEncode(tree),
                                                   "/research/", UrlEncode(title)),
                                      title});
                return projects;
              },
          .completers = {{"project", ProjectCompleter(reader)}},
          .read = [&reader](const catalog::Call& call,
                            const catalog::Choices& choices) -> absl::StatusOr<std::string> {
            ASSIGN_OR_RETURN(
                const Json outline,
                ResearchPages(reader, call, choices.at("tree")).Outline(choices.at("project")));
            return Dump(outline);
          }};
}

catalog::Resource PageResource(TreeReader& reader) {
  return {.uri = absl::StrCat(catalog::kTreeResources, "{tree}/research/{project}/{page}"),
          .name = "research-page",
          .description = "A research page, by its id.",
          .mime_type = "text/markdown",
          .toolset = "notebook",
          .access = catalog::Access::kNotebook,
          .completers = {{"project", ProjectCompleter(reader)}},
          .read = [&reader](const catalog::Call& call,
                            const catalog::Choices& choices) -> absl::StatusOr<std::string> {
            ASSIGN_OR_RETURN(
                const Json page,
                ResearchPages(reader, call, choices.at("tree")).Read(choices.at("page")));
            if (TitleKey(json::Text(page["project"])) != TitleKey(choices.at("project")))
              return absl::NotFoundError("That page is in another project.");
            return absl::StrCat("# ", json::Text(page["title"]), "\n\n", json::Text(page["text"]));
          }};
}

}  // namespace

catalog::Completer ProjectCompleter(TreeReader& reader) {
  return [&reader](const catalog::Call& call, const std::string& tree,
                   std::string_view typed) -> absl::StatusOr<std::vector<std::string>> {
    if (!catalog::HasAccess(call.caller, tree, catalog::Access::kNotebook))
      return std::vector<std::string>();
    return ResearchPages(reader, call, tree).ProjectsLike(typed);
  };
}

void AddResources(TreeReader& reader, catalog::Catalog& catalog) {
  catalog.Add(ProjectResource(reader));
  catalog.Add(PageResource(reader));
}

}  // namespace gramps_mcp::tree_service::notebook
