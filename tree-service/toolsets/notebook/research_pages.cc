#include "tree-service/toolsets/notebook/research_pages.h"

#include "absl/strings/match.h"
#include "tree-service/toolsets/notebook/links.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::notebook {

namespace {

constexpr size_t kExcerptBytes = 120;

}  // namespace

absl::StatusOr<std::vector<v1::ResearchPage>> ResearchPages::Visible(
    absl::StatusOr<std::vector<NotebookItem>> items) {
  RETURN_IF_ERROR(items.status());
  std::vector<v1::ResearchPage> pages;
  for (NotebookItem& item : *items) {
    bool hidden = false;
    for (const v1::TreeLink& link : item.page().links()) {
      ASSIGN_OR_RETURN(const bool hides,
                       context_.HidesLink(item, link.class_name(), link.handle()));
      hidden |= hides;
    }
    if (!hidden) pages.push_back(std::move(*item.mutable_page()));
  }
  std::ranges::stable_sort(pages, {}, [](const v1::ResearchPage& page) {
    return std::tuple(page.create_time_ms(), page.text().empty(), std::string_view(page.id()));
  });
  return pages;
}

Json ResearchPages::Heading(const v1::ResearchPage& page) const {
  Json heading = {{"page", page.id()},
                  {"title", page.title()},
                  {"project", page.project()},
                  {"date", UtcTime(absl::FromUnixMillis(page.create_time_ms()))}};
  if (page.author() != context_.user()) heading["author"] = page.author();
  if (page.shared()) heading["shared"] = true;
  if (page.text().empty()) heading["empty"] = true;
  return heading;
}

Json ResearchPages::DescribeLink(const v1::TreeLink& link) {
  Json linked = {{"id", link.gramps_id()}};
  const absl::StatusOr<const View*> view = context_.view();
  const std::optional<model::RecordType> type = model::RecordTypeNamed(link.class_name());
  if (!view.ok() || !type) return linked;
  const SharedRecord& record = (*view)->records().Find(*type, link.handle());
  if (!record) return {{"id", link.gramps_id()}, {"gone", true}};
  linked = {{"id", record->id()}, {"title", Phrases((*view)->genealogy()).Title(*record)}};
  if (record->id() != link.gramps_id()) linked["written_as"] = link.gramps_id();
  return linked;
}

absl::StatusOr<Json> ResearchPages::Projects() {
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages, VisiblePages());
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> own, pages_.OwnProjects());
  std::map<std::string, size_t> positions;
  Json projects = Json::array();
  for (const v1::ResearchPage& page : std::views::reverse(pages)) {
    const auto [position, is_new] = positions.emplace(TitleKey(page.project()), projects.size());
    if (is_new)
      projects.push_back({{"project", page.project()}, {"last_written", Heading(page)["date"]}});
    Json& count = projects[position->second]["pages"];
    count = json::Integer(count) + 1;
  }
  for (const NotebookItem& item : own) {
    const auto position = positions.find(TitleKey(item.project().title()));
    if (position != positions.end() && item.project().archived())
      projects[position->second]["archived"] = true;
  }
  return projects;
}

absl::StatusOr<std::vector<std::string>> ResearchPages::ProjectsLike(std::string_view word) {
  ASSIGN_OR_RETURN(const Json projects, Projects());
  std::vector<std::string> titles;
  for (const Json& project : projects) {
    const std::string& title = json::Text(project["project"]);
    if (TitleKey(title) == TitleKey(word)) return std::vector{title};
    if (absl::StrContains(TitleKey(title), TitleKey(word))) titles.push_back(title);
  }
  return titles;
}

absl::StatusOr<Json> ResearchPages::Outline(const std::string& project,
                                            const catalog::Paging& paging) {
  ASSIGN_OR_RETURN(std::vector<std::string> titles, ProjectsLike(project));
  if (titles.size() != 1) {
    if (titles.empty()) {
      ASSIGN_OR_RETURN(titles, ProjectsLike(""));
    }
    return absl::NotFoundError(absl::StrCat(
        "No one project is called ", Quote(project), ". ",
        titles.empty() ? "There are none yet" : "Choose from: ", absl::StrJoin(titles, "; "), "."));
  }
  ASSIGN_OR_RETURN(std::vector<v1::ResearchPage> pages, VisiblePages());
  std::erase_if(pages, [key = TitleKey(titles[0])](const v1::ResearchPage& page) {
    return TitleKey(page.project()) != key;
  });
  Json outline = paging.Page("pages", pages, [&](const v1::ResearchPage& page) {
    Json heading = Heading(page);
    heading.erase("project");
    if (!page.text().empty()) heading["excerpt"] = Shorten(page.text(), kExcerptBytes);
    return heading;
  });
  outline["project"] = titles[0];
  return outline;
}

absl::StatusOr<Json> ResearchPages::Read(const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> found, Visible(pages_.WithIdOrTitle(name)));
  if (found.empty()) {
    return absl::NotFoundError(absl::StrCat("There is no page ", Quote(name),
                                            ". Find it with list_research or search_research."));
  }
  if (found.size() > 1) {
    return Invalid("Several pages have that title. Give the id of one: ",
                   absl::StrJoin(found, "; ",
                                 [](std::string* out, const v1::ResearchPage& page) {
                                   absl::StrAppend(out, page.id(), " in ", Quote(page.project()));
                                 }),
                   ".");
  }
  const v1::ResearchPage& page = found.front();
  Json result = Heading(page);
  result["text"] = page.text();
  const auto list = [&](const char* member, const v1::ResearchPage& other) {
    if (other.id() != page.id())
      result[member].push_back({{"page", other.id()}, {"title", other.title()}});
  };
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> linked,
                   Visible(pages_.Titled(LinksIn(page.text()), page)));
  for (const v1::ResearchPage& other : linked) list("links_to", other);
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> linking, Visible(pages_.LinkingTo(page)));
  for (const v1::ResearchPage& other : linking) list("linked_from", other);
  for (const v1::TreeLink& link : page.links()) {
    if (!page.text().empty()) result["records"].push_back(DescribeLink(link));
  }
  return result;
}

absl::StatusOr<Json> ResearchPages::LinkingTo(const Record& record) {
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages,
                   Visible(pages_.LinkingTo(LinkTo(record))));
  Json headings = Json::array();
  for (const v1::ResearchPage& page : pages) headings.push_back(Heading(page));
  return headings;
}

}  // namespace gramps_mcp::tree_service::notebook
