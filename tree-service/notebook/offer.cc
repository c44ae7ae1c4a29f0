#include "tree-service/notebook/offer.h"

#include "tree-service/notebook/research_pages.h"

namespace gramps_mcp {
namespace {

constexpr int kUsualOutline = 100;
constexpr int kUsualPageHits = 20;
constexpr int kLongestPage = 100'000;
constexpr size_t kPagesInBrief = 30;

using PagesAnswer = std::function<absl::StatusOr<Json>(ResearchPages&, const Json& arguments)>;

Tool OnPages(Tool tool, Sources& sources, PagesAnswer answer) {
  tool.toolset = "notebook";
  tool.access = Access::kNotebook;
  tool.handler = [&sources,
                  answer = std::move(answer)](const ToolCall& call) -> absl::StatusOr<ToolResult> {
    Desk desk(sources, call);
    ResearchPages pages(desk);
    ASSIGN_OR_RETURN(const Json result, answer(pages, call.arguments));
    return StructuredResult(result);
  };
  return tool;
}

absl::StatusOr<Json> ListResearch(ResearchPages& pages, const Json& arguments) {
  ASSIGN_OR_RETURN(const Paging paging, Paging::Of(arguments, kUsualOutline));
  if (arguments.contains("project")) return pages.Outline(Text(arguments["project"]), paging);
  ASSIGN_OR_RETURN(const Json projects, pages.Projects());
  Json result = paging.Page("projects", projects, std::identity());
  if (!arguments.contains("cursor")) {
    ASSIGN_OR_RETURN(result["bookmarks"], pages.Bookmarks());
  }
  return result;
}

std::vector<Tool> NotebookTools(Sources& sources) {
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
                          {"cursor", Paging::CursorSchema()}},
           .output_schema = Paging::ResultSchema(
               {{"projects", objects}, {"bookmarks", objects}, {"pages", objects}})},
          sources, ListResearch),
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
              sources,
              [](ResearchPages& pages, const Json& arguments) {
                return pages.Read(Text(arguments["page"]));
              }),
      OnPages({.name = "search_research",
               .title = "Search research",
               .description = "Finds the notebook's pages that hold all the given words.",
               .properties = {{"query", ShortString("Words, or their beginnings.")},
                              {"cursor", Paging::CursorSchema()}},
               .required = {"query"},
               .output_schema = Paging::ResultSchema({{"pages", objects}})},
              sources,
              [](ResearchPages& pages, const Json& arguments) -> absl::StatusOr<Json> {
                ASSIGN_OR_RETURN(const Paging paging, Paging::Of(arguments, kUsualPageHits));
                return pages.Search(Text(arguments["query"]), paging);
              }),
      OnPages({.name = "create_research_page",
               .title = "Add a research page",
               .description =
                   "Keeps leads, guesses and searches that found nothing in the user's private "
                   "notebook, "
                   "outside the tree. It only ever adds: a title that is taken gets a number.",
               .effect = Effect::kAdds,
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
              sources,
              [](ResearchPages& pages, const Json& arguments) {
                return pages.Create(Text(arguments["project"]), Text(arguments["title"]),
                                    Text(arguments["text"]));
              }),
      OnPages({.name = "add_bookmark",
               .title = "Add a bookmark",
               .description = "Bookmarks a record, or a page of a document, for this user alone.",
               .effect = Effect::kAdds,
               .properties = {{"id", ShortString("A Gramps id or handle.")},
                              {"page", Between(1, 1'000'000, "The page of a document.")},
                              {"note", ShortString("Why.", 1000)}},
               .required = {"id"},
               .output_schema = Object({{"id", String()}, {"title", String()}})},
              sources, [](ResearchPages& pages, const Json& arguments) {
                return pages.AddBookmark(Text(arguments["id"]),
                                         static_cast<int>(Integer(At(arguments, "page"))),
                                         Text(At(arguments, "note")));
              })};
}

// Does `work` with the pages of a tree, for what is not a tool.
template <typename Work>
auto WithPages(Sources& sources, const Call& call, const std::string& tree, const Work& work) {
  Desk desk(sources, call, tree, kPatienceWithoutProgress);
  ResearchPages pages(desk);
  return work(pages);
}

Completer ProjectCompleter(Sources& sources) {
  return [&sources](const Call& call, const std::string& tree,
                    std::string_view typed) -> absl::StatusOr<std::vector<std::string>> {
    if (!HasAccess(call.caller, tree, Access::kNotebook)) return std::vector<std::string>();
    return WithPages(sources, call, tree,
                     [&](ResearchPages& pages) { return pages.ProjectsLike(typed); });
  };
}

Resource ProjectResource(Sources& sources) {
  return {
      .uri = absl::StrCat(kTreeResources, "{tree}/research/{project}"),
      .name = "research-project",
      .description = "A research project's pages, by date.",
      .mime_type = "application/json",
      .toolset = "notebook",
      .access = Access::kNotebook,
      .list =
          [&sources](const Call& call, const std::string& tree) {
            // A listing covers every tree, so it waits for none and fails for none.
            Desk desk(sources, call, tree, absl::ZeroDuration());
            std::vector<Resource::Instance> projects;
            for (const std::string& title :
                 ResearchPages(desk).ProjectsLike("").value_or(std::vector<std::string>()))
              projects.push_back(
                  {absl::StrCat(kTreeResources, UrlEncode(tree), "/research/", UrlEncode(title)),
                   title});
            return projects;
          },
      .completers = {{"project", ProjectCompleter(sources)}},
      .read =
          [&sources](const Call& call, const Choices& choices) {
            return WithPages(sources, call, choices.at("tree"),
                             [&](ResearchPages& pages) -> absl::StatusOr<std::string> {
                               ASSIGN_OR_RETURN(const Json outline,
                                                pages.Outline(choices.at("project"),
                                                              Paging::First(kMaxPagesPerAuthor)));
                               return Dump(outline);
                             });
          }};
}

Resource PageResource(Sources& sources) {
  return {.uri = absl::StrCat(kTreeResources, "{tree}/research/{project}/{page}"),
          .name = "research-page",
          .description = "A research page, by its id.",
          .mime_type = "text/markdown",
          .toolset = "notebook",
          .access = Access::kNotebook,
          .completers = {{"project", ProjectCompleter(sources)}},
          .read = [&sources](const Call& call, const Choices& choices) {
            return WithPages(
                sources, call, choices.at("tree"),
                [&](ResearchPages& pages) -> absl::StatusOr<std::string> {
                  ASSIGN_OR_RETURN(const Json page, pages.Read(choices.at("page")));
                  if (TitleKey(Text(page["project"])) != TitleKey(choices.at("project")))
                    return absl::NotFoundError("That page is in another project.");
                  return absl::StrCat("# ", Text(page["title"]), "\n\n", Text(page["text"]));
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
  ASSIGN_OR_RETURN(const Json outline, pages.Outline(titles[0], Paging::First(kMaxPagesPerAuthor)));
  std::string brief = absl::StrCat("Build on my project ", Quote(titles[0]),
                                   ": read its pages with read_research_page, "
                                   "and do not repeat searches that they record. ",
                                   kKeep, " Its latest pages:");
  for (const Json& page :
       Items(outline["pages"]) | std::views::reverse | std::views::take(kPagesInBrief)) {
    absl::StrAppend(&brief, "\n- ", Text(page["page"]), ", ", Text(page["date"]).substr(0, 10),
                    ": ", Text(page["title"]), page.contains("empty") ? " (empty)" : "");
  }
  return brief;
}

}  // namespace

void AddNotebookOffer(Sources& sources, ResearchLinks& links, Catalog& catalog) {
  for (Tool& tool : NotebookTools(sources)) catalog.Add(std::move(tool));
  catalog.Add(ProjectResource(sources));
  catalog.Add(PageResource(sources));
  links.complete_project = ProjectCompleter(sources);
  links.project_brief = [&sources](const Call& call, const std::string& tree,
                                   const std::string& word) -> absl::StatusOr<std::string> {
    if (tree.empty())
      return word.empty()
                 ? ""
                 : absl::StrCat("Build on my project like ", Quote(word), " (list_research).");
    if (!HasAccess(call.caller, tree, Access::kNotebook)) return "";
    return WithPages(sources, call, tree,
                     [&](ResearchPages& pages) { return BriefOf(pages, word); });
  };
  links.annotators.emplace_back([&sources](const ToolCall& call, const View& /*view*/,
                                           const Record& record, Json& description) {
    if (!HasAccess(call.call.caller, call.tree, Access::kNotebook)) return;
    const absl::StatusOr<Json> linking =
        WithPages(sources, call.call, call.tree,
                  [&](ResearchPages& pages) { return pages.LinkingTo(record); });
    if (!linking.ok()) description["note"] = "The notebook could not be read for pages about this.";
    if (linking.ok() && !linking->empty()) description["research_pages"] = *linking;
  });
}

}  // namespace gramps_mcp
