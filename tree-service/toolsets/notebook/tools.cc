#include "tree-service/toolsets/notebook/tools.h"

#include "tree-service/toolsets/notebook/research_pages.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr int kUsualOutline = 100;
constexpr int kUsualPageHits = 20;
constexpr int kLongestPage = 100'000;
constexpr size_t kPagesInBrief = 30;

using PagesAnswer = std::function<absl::StatusOr<Json>(ResearchPages&, const Json& arguments)>;

catalog::Tool OnPages(catalog::Tool tool, TreeReader& reader, PagesAnswer answer) {
  tool.toolset = "notebook";
  tool.access = catalog::Access::kNotebook;
  tool.handler = [&reader, answer = std::move(answer)](
                     const catalog::ToolCall& call) -> absl::StatusOr<catalog::ToolResult> {
    NotebookContext context(reader, call);
    ResearchPages pages(context);
    ASSIGN_OR_RETURN(const Json result, answer(pages, call.arguments));
    return catalog::StructuredResult(result);
  };
  return tool;
}

absl::StatusOr<Json> ListResearch(ResearchPages& pages, const Json& arguments) {
  ASSIGN_OR_RETURN(const catalog::Paging paging, catalog::Paging::Of(arguments, kUsualOutline));
  if (arguments.contains("project")) return pages.Outline(json::Text(arguments["project"]), paging);
  ASSIGN_OR_RETURN(const Json projects, pages.Projects());
  Json result = paging.Page("projects", projects, std::identity());
  if (!arguments.contains("cursor")) {
    ASSIGN_OR_RETURN(result["bookmarks"], pages.Bookmarks());
  }
  return result;
}

std::vector<catalog::Tool> NotebookTools(TreeReader& reader) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  const Json objects = List(Of("object"));
  return {
      OnPages(
          {.name = "list_research",
           .title = "List research",
           .description =
               "Lists the research projects and your bookmarks, or one project's pages by date. "
               "Look here first for leads from earlier chats.",
           .properties = {{"project", ShortString("Its title, or a word of it.")},
                          {"cursor", catalog::Paging::CursorSchema()}},
           .output_schema = catalog::Paging::ResultSchema(
               {{"projects", objects}, {"bookmarks", objects}, {"pages", objects}})},
          reader, ListResearch),
      OnPages({.name = "read_research_page",
               .title = "Read a research page",
               .description =
                   "Returns a page of the notebook, with its links. Pages hold leads, not facts.",
               .properties = {{"page", ShortString("Its id or title.", 220)}},
               .required = {"page"},
               .output_schema = Object({{"page", String()},
                                        {"title", String()},
                                        {"text", String()},
                                        {"records", objects}})},
              reader,
              [](ResearchPages& pages, const Json& arguments) {
                return pages.Read(json::Text(arguments["page"]));
              }),
      OnPages({.name = "search_research",
               .title = "Search research",
               .description = "Finds the notebook's pages that hold all the given words.",
               .properties = {{"query", ShortString("Words, or their beginnings.")},
                              {"cursor", catalog::Paging::CursorSchema()}},
               .required = {"query"},
               .output_schema = catalog::Paging::ResultSchema({{"pages", objects}})},
              reader,
              [](ResearchPages& pages, const Json& arguments) -> absl::StatusOr<Json> {
                ASSIGN_OR_RETURN(const catalog::Paging paging,
                                 catalog::Paging::Of(arguments, kUsualPageHits));
                return pages.Search(json::Text(arguments["query"]), paging);
              }),
      OnPages({.name = "create_research_page",
               .title = "Add a research page",
               .description =
                   "Keeps leads, guesses and searches that found nothing in the user's private "
                   "notebook, "
                   "outside the tree. It only ever adds: a title that is taken gets a number.",
               .effect = catalog::Effect::kAdds,
               .properties = {{"project", ShortString("Its title. A new one is created.", 100)},
                              {"title", ShortString("The page's title.")},
                              {"text",
                               ShortString(
                                   "Markdown. [[I0044]] links to a record, and [[Other page]] to a "
                                   "page, which is made empty if it is missing.",
                                   kLongestPage)}},
               .required = {"project", "title", "text"},
               .output_schema =
                   Object({{"page", String()}, {"title", String()}, {"project", String()}})},
              reader,
              [](ResearchPages& pages, const Json& arguments) {
                return pages.Create(json::Text(arguments["project"]),
                                    json::Text(arguments["title"]), json::Text(arguments["text"]));
              }),
      OnPages({.name = "add_bookmark",
               .title = "Add a bookmark",
               .description = "Bookmarks a record, or a page of a document, for this user alone.",
               .effect = catalog::Effect::kAdds,
               .properties = {{"id", ShortString("A Gramps id or handle.")},
                              {"page", Between(1, 1'000'000, "The page of a document.")},
                              {"note", ShortString("Why.", 1000)}},
               .required = {"id"},
               .output_schema = Object({{"id", String()}, {"title", String()}})},
              reader, [](ResearchPages& pages, const Json& arguments) {
                return pages.AddBookmark(
                    json::Text(arguments["id"]),
                    static_cast<int>(json::Integer(json::At(arguments, "page"))),
                    json::Text(json::At(arguments, "note")));
              })};
}

// Does `work` with the pages of a tree, for what is not a tool.
template <typename Work>
auto WithPages(TreeReader& reader, const catalog::Call& call, const std::string& tree,
               const Work& work) {
  NotebookContext context(reader, call, tree, kPatienceWithoutProgress);
  ResearchPages pages(context);
  return work(pages);
}

catalog::Completer ProjectCompleter(TreeReader& reader) {
  return [&reader](const catalog::Call& call, const std::string& tree,
                   std::string_view typed) -> absl::StatusOr<std::vector<std::string>> {
    if (!catalog::HasAccess(call.caller, tree, catalog::Access::kNotebook))
      return std::vector<std::string>();
    return WithPages(reader, call, tree,
                     [&](ResearchPages& pages) { return pages.ProjectsLike(typed); });
  };
}

catalog::Resource ProjectResource(TreeReader& reader) {
  return {.uri = absl::StrCat(catalog::kTreeResources, "{tree}/research/{project}"),
          .name = "research-project",
          .description = "A research project's pages, by date.",
          .mime_type = "application/json",
          .toolset = "notebook",
          .access = catalog::Access::kNotebook,
          .list =
              [&reader](const catalog::Call& call, const std::string& tree) {
                // A listing covers every tree, so it waits for none and fails for none.
                NotebookContext context(reader, call, tree, absl::ZeroDuration());
                std::vector<catalog::Resource::Instance> projects;
                for (const std::string& title :
                     ResearchPages(context).ProjectsLike("").value_or(std::vector<std::string>()))
                  projects.push_back({absl::StrCat(catalog::kTreeResources, UrlEncode(tree),
                                                   "/research/", UrlEncode(title)),
                                      title});
                return projects;
              },
          .completers = {{"project", ProjectCompleter(reader)}},
          .read =
              [&reader](const catalog::Call& call, const catalog::Choices& choices) {
                return WithPages(reader, call, choices.at("tree"),
                                 [&](ResearchPages& pages) -> absl::StatusOr<std::string> {
                                   ASSIGN_OR_RETURN(
                                       const Json outline,
                                       pages.Outline(choices.at("project"),
                                                     catalog::Paging::First(kMaxPagesPerAuthor)));
                                   return Dump(outline);
                                 });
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
          .read = [&reader](const catalog::Call& call, const catalog::Choices& choices) {
            return WithPages(
                reader, call, choices.at("tree"),
                [&](ResearchPages& pages) -> absl::StatusOr<std::string> {
                  ASSIGN_OR_RETURN(const Json page, pages.Read(choices.at("page")));
                  if (TitleKey(json::Text(page["project"])) != TitleKey(choices.at("project")))
                    return absl::NotFoundError("That page is in another project.");
                  return absl::StrCat("# ", json::Text(page["title"]), "\n\n",
                                      json::Text(page["text"]));
                });
          }};
}

absl::StatusOr<std::string> BriefOf(ResearchPages& pages, const std::string& word) {
  constexpr std::string_view kKeep =
      "Offer to keep the plan with create_research_page, linking people as [[I0044]].";
  ASSIGN_OR_RETURN(const std::vector<std::string> titles, pages.ProjectsLike(word));
  if (titles.empty())
    return absl::StrCat(word.empty() ? "" : "I have no project like " + Quote(word) + " yet. ",
                        kKeep);
  if (word.empty() || titles.size() > 1) {
    return absl::StrCat(
        "Ask me which project this belongs to, if any, and read it with list_research: ",
        absl::StrJoin(titles, "; "), ". ", kKeep);
  }
  ASSIGN_OR_RETURN(const Json outline,
                   pages.Outline(titles[0], catalog::Paging::First(kMaxPagesPerAuthor)));
  std::string brief = absl::StrCat("Build on my project ", Quote(titles[0]),
                                   ": read its pages with read_research_page, "
                                   "and do not repeat searches that they record. ",
                                   kKeep, " Its latest pages:");
  for (const Json& page :
       json::Items(outline["pages"]) | std::views::reverse | std::views::take(kPagesInBrief)) {
    absl::StrAppend(&brief, "\n- ", json::Text(page["page"]), ", ",
                    json::Text(page["date"]).substr(0, 10), ": ", json::Text(page["title"]),
                    page.contains("empty") ? " (empty)" : "");
  }
  return brief;
}

}  // namespace

void RegisterNotebookTools(TreeReader& reader, ResearchLinks& links, catalog::Catalog& catalog) {
  for (catalog::Tool& tool : NotebookTools(reader)) catalog.Add(std::move(tool));
  catalog.Add(ProjectResource(reader));
  catalog.Add(PageResource(reader));
  links.complete_project = ProjectCompleter(reader);
  links.project_brief = [&reader](const catalog::Call& call, const std::string& tree,
                                  const std::string& word) -> absl::StatusOr<std::string> {
    if (tree.empty())
      return word.empty()
                 ? ""
                 : absl::StrCat("Build on my project like ", Quote(word), " (list_research).");
    if (!catalog::HasAccess(call.caller, tree, catalog::Access::kNotebook)) return "";
    return WithPages(reader, call, tree,
                     [&](ResearchPages& pages) { return BriefOf(pages, word); });
  };
  links.annotators.emplace_back([&reader](const catalog::ToolCall& call, const View& /*view*/,
                                          const Record& record, Json& description) {
    if (!catalog::HasAccess(call.call.caller, call.tree, catalog::Access::kNotebook)) return;
    const absl::StatusOr<Json> linking =
        WithPages(reader, call.call, call.tree,
                  [&](ResearchPages& pages) { return pages.LinkingTo(record); });
    if (!linking.ok()) description["note"] = "The notebook could not be read for pages about this.";
    if (linking.ok() && !linking->empty()) description["research_pages"] = *linking;
  });
}

}  // namespace gramps_mcp::tree_service
