#include "tree-service/toolsets/notebook/research_pages.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr size_t kMaxLinksPerPage = 500;
constexpr size_t kLongestLinkedTitle = 200;
constexpr size_t kSnippetBytes = 240;

std::string OnOneLine(std::string text) {
  absl::RemoveExtraAsciiWhitespace(&text);
  return OneLine(text);
}

// The targets of [[target]] and [[target|label]] outside of code, each once.
std::vector<std::string> LinksIn(std::string_view text) {
  static const LazyRE2 kLink = {
      R"((?s:```.*?```)|`[^`\n]*`|\[\[([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\])"};
  std::vector<std::string> targets;
  std::set<std::string> keys = {""};
  for (std::string target; RE2::FindAndConsume(&text, *kLink, &target);) {
    if (keys.insert(TitleKey(target)).second) targets.push_back(OnOneLine(target));
  }
  return targets;
}

v1::TreeLink LinkTo(const Record& record) {
  v1::TreeLink link;
  link.set_class_name(model::NamesOf(record.type()).class_name);
  link.set_handle(record.handle());
  link.set_gramps_id(record.id());
  return link;
}

int Occurrences(const std::vector<std::string>& words, const std::string& sought) {
  return static_cast<int>(
      absl::c_count_if(words, [&](const std::string& word) { return word.starts_with(sought); }));
}

// From a little before the first word that matches.
std::string SnippetOf(const std::string& text, const std::vector<std::string>& sought) {
  constexpr size_t kWordsBefore = 8;
  const std::vector<std::string_view> pieces =
      absl::StrSplit(text, absl::ByAsciiWhitespace(), absl::SkipEmpty());
  const auto hit = absl::c_find_if(pieces, [&](std::string_view piece) {
    return absl::c_any_of(sought, [words = PlainWords(piece)](const std::string& word) {
      return Occurrences(words, word) > 0;
    });
  });
  const size_t at = hit == pieces.end() ? 0 : hit - pieces.begin();
  const size_t start = at <= kWordsBefore ? 0 : pieces[at - kWordsBefore].data() - text.data();
  return absl::StrCat(start > 0 ? "…" : "",
                      Shorten(std::string_view(text).substr(start), kSnippetBytes));
}

}  // namespace

// Oldest first.
absl::StatusOr<std::vector<v1::ResearchPage>> ResearchPages::Shown(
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
    return std::pair(page.create_time_ms(), page.text().empty());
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

// The record as it is now. While the tree cannot be opened, only the id that it had.
Json ResearchPages::Linked(const v1::TreeLink& link) {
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
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages, Shown(pages_.Readable()));
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> own, pages_.OwnProjects());
  std::map<std::string, size_t> positions;
  Json projects = Json::array();
  for (const v1::ResearchPage& page : std::views::reverse(pages)) {
    const auto [position, fresh] = positions.emplace(TitleKey(page.project()), projects.size());
    if (fresh)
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
  ASSIGN_OR_RETURN(std::vector<v1::ResearchPage> pages, Shown(pages_.Readable()));
  std::erase_if(pages, [key = TitleKey(titles[0])](const v1::ResearchPage& page) {
    return TitleKey(page.project()) != key;
  });
  Json outline = paging.Page("pages", pages, [&](const v1::ResearchPage& page) {
    Json heading = Heading(page);
    heading.erase("project");
    if (!page.text().empty()) heading["excerpt"] = Shorten(page.text(), kSnippetBytes / 2);
    return heading;
  });
  outline["project"] = titles[0];
  return outline;
}

absl::StatusOr<Json> ResearchPages::Read(const std::string& name) {
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages, Shown(pages_.Readable()));
  std::vector<const v1::ResearchPage*> found;
  for (const v1::ResearchPage& page : pages) {
    if (page.id() == name || TitleKey(page.title()) == TitleKey(name)) found.push_back(&page);
  }
  if (found.empty()) {
    return absl::NotFoundError(absl::StrCat("There is no page ", Quote(name),
                                            ". Find it with list_research or search_research."));
  }
  if (found.size() > 1) {
    return Invalid("Several pages have that title. Give the id of one: ",
                   absl::StrJoin(found, "; ",
                                 [](std::string* out, const v1::ResearchPage* page) {
                                   absl::StrAppend(out, page->id(), " in ", Quote(page->project()));
                                 }),
                   ".");
  }
  const v1::ResearchPage& page = *found.front();
  const auto links_to = [](const v1::ResearchPage& from, const v1::ResearchPage& to) {
    return &from != &to && from.author() == to.author() && from.project() == to.project() &&
           absl::c_any_of(LinksIn(from.text()), [&](const std::string& title) {
             return TitleKey(title) == TitleKey(to.title());
           });
  };
  Json result = Heading(page);
  result["text"] = page.text();
  for (const v1::ResearchPage& other : pages) {
    const Json named = {{"page", other.id()}, {"title", other.title()}};
    if (links_to(page, other)) result["links_to"].push_back(named);
    if (links_to(other, page)) result["linked_from"].push_back(named);
  }
  for (const v1::TreeLink& link : page.links()) {
    if (!page.text().empty()) result["records"].push_back(Linked(link));
  }
  return result;
}

absl::StatusOr<Json> ResearchPages::Search(const std::string& query,
                                           const catalog::Paging& paging) {
  const std::vector<std::string> sought = PlainWords(query);
  if (sought.empty()) return Invalid("`query` has no word to look for.");
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages, Shown(pages_.Readable()));
  std::vector<std::pair<int, const v1::ResearchPage*>> hits;
  for (const v1::ResearchPage& page : std::views::reverse(pages)) {
    const std::vector<std::string> title = PlainWords(page.title()), text = PlainWords(page.text());
    int score = 0;
    const bool has_all = absl::c_all_of(sought, [&](const std::string& word) {
      const int worth = 10 * Occurrences(title, word) + std::min(5, Occurrences(text, word));
      score += worth;
      return worth > 0;
    });
    if (has_all) hits.emplace_back(score, &page);
  }
  std::ranges::stable_sort(hits, std::greater(), [](const auto& hit) { return hit.first; });
  Json result = paging.Page("pages", hits, [&](const auto& hit) {
    Json heading = Heading(*hit.second);
    heading["snippet"] = SnippetOf(hit.second->text(), sought);
    return heading;
  });
  if (hits.empty())
    result["note"] = absl::StrCat("None of ", Counted(pages.size(), "page", "pages"),
                                  " has all of these words.");
  return result;
}

absl::StatusOr<Json> ResearchPages::LinkingTo(const Record& record) {
  ASSIGN_OR_RETURN(const std::vector<v1::ResearchPage> pages,
                   Shown(pages_.LinkingTo(LinkTo(record))));
  Json headings = Json::array();
  for (const v1::ResearchPage& page : pages) headings.push_back(Heading(page));
  return headings;
}

// Null if the link is a page's title.
absl::StatusOr<const Record*> ResearchPages::RecordLinkedAs(const std::string& target) {
  if (absl::StrContains(target, ' ')) return nullptr;
  const absl::StatusOr<const View*> view = context_.view();
  // Without a replica pages can still link to each other.
  if (absl::IsFailedPrecondition(view.status()) && absl::c_none_of(target, absl::ascii_isdigit))
    return nullptr;
  RETURN_IF_ERROR(view.status());
  absl::StatusOr<const Record*> record = (*view)->Find(target);
  if (absl::IsNotFound(record.status()) ||
      (record.ok() && (*record)->type() == model::RecordType::kTag))
    return nullptr;
  return record;
}

absl::StatusOr<Json> ResearchPages::Create(const std::string& project, const std::string& title,
                                           const std::string& text) {
  Pages::Draft draft{OnOneLine(project), OnOneLine(title), text};
  if (draft.project.empty() || draft.title.empty())
    return Invalid("`project` and `title` must not be blank.");
  const std::vector<std::string> targets = LinksIn(text);
  if (targets.size() > kMaxLinksPerPage)
    return Invalid("A page may have ", kMaxLinksPerPage, " links. Nothing was stored.");
  Json unknown = Json::array();
  for (const std::string& target : targets) {
    if (Characters(target) > kLongestLinkedTitle) {
      return Invalid("The link ", Quote(target),
                     " is longer than a title may be: ", kLongestLinkedTitle, " characters.");
    }
    ASSIGN_OR_RETURN(const Record* record, RecordLinkedAs(target));
    if (record != nullptr) {
      draft.linked_records.push_back(LinkTo(*record));
    } else if (RE2::FullMatch(target, R"([IFEPSCROMN]\d{3,})")) {
      unknown.push_back(
          absl::StrCat("The tree has no record ", target, ", so that link leads nowhere."));
    } else {
      draft.linked_titles.push_back(target);
    }
  }
  ASSIGN_OR_RETURN(const Pages::Added added, pages_.Add(draft, context_.rights()));
  Json result = Heading(added.page);
  result.update({{"empty_pages_made", added.empty_pages}, {"warnings", unknown}});
  for (const v1::TreeLink& link : added.page.links()) result["records"].push_back(Linked(link));
  return WithoutBlanks(std::move(result));
}

absl::StatusOr<Json> ResearchPages::Bookmarks() {
  ASSIGN_OR_RETURN(const std::vector<NotebookItem> items, pages_.Bookmarks());
  Json bookmarks = Json::array();
  for (const NotebookItem& item : items) {
    const v1::Bookmark& bookmark = item.bookmark();
    ASSIGN_OR_RETURN(const bool hidden, context_.HidesLink(item, bookmark.record().class_name(),
                                                           bookmark.record().handle()));
    if (hidden) continue;
    Json entry = Linked(bookmark.record());
    entry.update({{"page", bookmark.page() == 0 ? Json() : Json(bookmark.page())},
                  {"note", bookmark.note()},
                  {"date", UtcTime(absl::FromUnixMillis(item.write_time_ms()))}});
    bookmarks.push_back(WithoutBlanks(std::move(entry)));
  }
  return bookmarks;
}

absl::StatusOr<Json> ResearchPages::AddBookmark(const std::string& id, int page,
                                                const std::string& note) {
  ASSIGN_OR_RETURN(const View* view, context_.view());
  ASSIGN_OR_RETURN(const Record* record, view->Find(id));
  const v1::TreeLink link = LinkTo(*record);
  v1::Bookmark bookmark;
  *bookmark.mutable_record() = link;
  bookmark.set_page(page);
  bookmark.set_note(note);
  RETURN_IF_ERROR(pages_.AddBookmark(bookmark, context_.rights()));
  Json result = Linked(link);
  result.update({{"page", page == 0 ? Json() : Json(page)}, {"note", note}});
  return WithoutBlanks(std::move(result));
}

}  // namespace gramps_mcp::tree_service
