#include "tree-service/toolsets/library/library.h"

#include "absl/functional/bind_front.h"
#include "common/base/text.h"
#include "common/catalog/progress.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr int kUsualHits = 10;
constexpr int kMostHits = 50;
constexpr int kPagesPerRead = 10;
constexpr size_t kPageBytesShown = 30'000;
constexpr size_t kHeadingsShown = 300;
constexpr absl::Duration kWaitForOneText = absl::Seconds(4);

Json MediaSchema() { return schema::ShortString("A media record's id, such as O0012, or handle."); }

Json PageSchema(std::string_view description) {
  Json page = schema::Of("integer", description);
  page["minimum"] = 1;
  return page;
}

int PageArgument(const catalog::ToolCall& call, std::string_view name, int otherwise) {
  constexpr int64_t kBeyondAnyFile = 1'000'000'000;
  return static_cast<int>(std::clamp<int64_t>(
      json::Integer(json::At(call.arguments, name), otherwise), 1, kBeyondAnyFile));
}

absl::StatusOr<Region> RegionArgument(const catalog::ToolCall& call) {
  if (!call.arguments.contains("region")) return Region();
  std::vector<double> edges;
  for (const Json& edge : json::Items(call.arguments["region"]))
    edges.push_back(edge.is_number() ? edge.get<double>() : -1);
  const auto spans = [](double from, double to) { return from >= 0 && from < to && to <= 100; };
  if (edges.size() == 4 && spans(edges[0], edges[2]) && spans(edges[1], edges[3]))
    return Region{edges[0], edges[1], edges[2], edges[3]};
  return Invalid(
      "`region` must be [left, top, right, bottom] in percent, from 0 to 100, with left < right "
      "and top < bottom. The top right quarter is [50, 0, 100, 50].");
}

std::string MediaLabel(const View& view, const Record& media) {
  return Phrases(view.genealogy()).Label(media);
}

std::string Caption(std::string_view label, int page, const Picture& picture) {
  return absl::StrCat(label, ", page ", page, " of ", picture.page_count, ", shown at ",
                      picture.width, " × ", picture.height, " pixels.",
                      picture.reduced ? " Ask for a region to see more detail." : "",
                      picture.damaged ? " The file is damaged, so a part may be missing." : "");
}

// Leaves out the deepest levels first.
void AddContents(Json::array_t headings, Json& description) {
  const size_t total = headings.size();
  const auto level = [](const Json& heading) { return json::Integer(json::At(heading, "level")); };
  while (headings.size() > kHeadingsShown) {
    const int64_t deepest = std::ranges::max(headings | std::views::transform(level));
    if (deepest <= 2) headings.resize(kHeadingsShown);
    if (deepest > 2) std::erase_if(headings, [&](const Json& it) { return level(it) == deepest; });
  }
  if (headings.size() < total) description["contents_total"] = total;
  description["contents"] = std::move(headings);
}

catalog::Tool SearchDeclaration() {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return {.name = "search_library",
          .title = "Search the library",
          .description =
              "Ranked full-text search of sources, citations, notes, media titles and the text of "
              "PDF and text files. A hit has a snippet, the file's `page` for read_document, and "
              "the source and page to `cite`.",
          .properties = {{"query", ShortString("Words, all of which must occur; \"a phrase\"; "
                                               "filters title:, author:, tag:\"To do\".",
                                               500)},
                         {"limit", catalog::Paging::LimitSchema(kUsualHits, kMostHits)},
                         {"cursor", catalog::Paging::CursorSchema()}},
          .required = {"query"},
          .output_schema = catalog::Paging::ResultSchema(
              {{"hits", List(Of("object"))}, {"note", String()}, {"incomplete", String()}})};
}

catalog::Tool ReadDeclaration() {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return {.name = "read_document",
          .title = "Read a document",
          .description =
              "Gives the text of up to 10 pages of a PDF or text file, with its page count. "
              "describe gives its table of contents.",
          .properties = {{"media", MediaSchema()},
                         {"first_page", PageSchema("Default 1.")},
                         {"last_page", PageSchema("")}},
          .required = {"media"},
          .output_schema = Object({{"id", String()},
                                   {"title", String()},
                                   {"page_count", Of("integer")},
                                   {"pages", List(Of("object"))},
                                   {"next_page", Of("integer")}})};
}

catalog::Tool ShowDeclaration() {
  return {.name = "view_media",
          .title = "View a scan or photo",
          .description =
              "Shows a JPEG, PNG, TIFF or WebP file or a PDF page as an image, upright and scaled. "
              "For small writing, ask for a region.",
          .properties = {{"media", MediaSchema()},
                         {"page", PageSchema("Default 1.")},
                         {"region", schema::List(schema::Of("number"),
                                                 "[left, top, right, bottom] in percent.")}},
          .required = {"media"}};
}

}  // namespace

void Library::RegisterTools(catalog::Catalog& catalog) {
  const auto add = [&](catalog::Tool tool, auto handler) {
    tool.toolset = "library";
    tool.access = catalog::Access::kView;
    tool.handler = absl::bind_front(handler, this);
    catalog.Add(std::move(tool));
  };
  add(SearchDeclaration(), &Library::Search);
  add(ReadDeclaration(), &Library::Read);
  add(ShowDeclaration(), &Library::Show);
}

Annotator Library::MakeAnnotator() {
  return [this](const catalog::ToolCall& call, const View& /*view*/, const Record& record,
                Json& description) {
    if (record.type() != model::RecordType::kMedia || KindOf(record) == FileKind::kOther) return;
    const absl::StatusOr<std::optional<Document>> document = AwaitText(call, record, {});
    if (!document.ok()) {
      description["file_note"] = document.status().message();
    } else if (!document->has_value()) {
      description["file_note"] = "Its file is still being read. Ask again for its contents.";
    } else {
      description["page_count"] = (*document)->page_count;
      AddContents(json::Items((*document)->contents), description);
    }
  };
}

absl::StatusOr<catalog::ToolResult> Library::Search(const catalog::ToolCall& call) {
  ASSIGN_OR_RETURN(const catalog::Paging paging, catalog::Paging::Of(call.arguments, kUsualHits));
  ASSIGN_OR_RETURN(const SharedView view, reader_.OpenView(call));
  const auto query = SearchQuery::Parse(json::Text(json::At(call.arguments, "query")));
  ASSIGN_OR_RETURN(const Json result,
                   search_.Search(call.tree, *view, query, paging, call.call.deadline));
  return catalog::StructuredResult(result);
}

absl::StatusOr<catalog::ToolResult> Library::Read(const catalog::ToolCall& call) {
  const int first = PageArgument(call, "first_page", 1);
  const int most = first + kPagesPerRead - 1;
  const int last = std::min(PageArgument(call, "last_page", most), most);
  if (last < first) return Invalid("`last_page` must not be before `first_page`.");
  ASSIGN_OR_RETURN(const SharedView view, reader_.OpenView(call));
  ASSIGN_OR_RETURN(const Record* media, view->Find(json::Text(json::At(call.arguments, "media")),
                                                   model::RecordType::kMedia));
  const std::string label = MediaLabel(*view, *media);
  const FileKind kind = KindOf(*media);
  if (kind == FileKind::kOther)
    return Invalid(label, " is not a PDF or text file. If it is an image, use view_media.");

  const absl::StatusOr<std::optional<Document>> found = AwaitText(call, *media, {first, last});
  RETURN_IF_ERROR(Prefixed(found.status(), label, ": "));
  if (!found->has_value()) return catalog::NotYet("The document is being read", 0);
  const Document& document = **found;
  RETURN_IF_ERROR(Prefixed(CheckPage(first, document.page_count), label, ": "));
  Json result = {{"id", media->id()},
                 {"title", Phrases(view->genealogy()).Title(*media)},
                 {"page_count", document.page_count}};
  for (int number = first; const std::string& text : document.pages) {
    Json page = {{"page", number++}, {"text", Shorten(text, kPageBytesShown)}};
    if (text.empty()) {
      page["note"] = kind == FileKind::kPdf
                         ? "This page has no text. It may be a scan: look at it with view_media."
                         : "This page has no text.";
    } else if (text.size() > kPageBytesShown) {
      page["note"] = "The text is cut short. Look at the rest with view_media.";
    }
    result["pages"].push_back(std::move(page));
  }
  if (last < document.page_count) result["next_page"] = last + 1;
  return catalog::StructuredResult(result);
}

absl::StatusOr<catalog::ToolResult> Library::Show(const catalog::ToolCall& call) {
  ASSIGN_OR_RETURN(const Region region, RegionArgument(call));
  const int page = PageArgument(call, "page", 1);
  ASSIGN_OR_RETURN(const SharedView view, reader_.OpenView(call));
  ASSIGN_OR_RETURN(const Record* media, view->Find(json::Text(json::At(call.arguments, "media")),
                                                   model::RecordType::kMedia));
  const std::string label = MediaLabel(*view, *media);
  const auto file = MediaFile::Of(call.tree, *media);
  if (file.kind == FileKind::kText) return Invalid(label, " is a text file. Use read_document.");

  absl::StatusOr<Picture> picture = files_.Draw(file, page, region, call.call.deadline);
  RETURN_IF_ERROR(Prefixed(picture.status(), label, ": "));
  catalog::ToolResult result;
  result.set_text(Caption(label, page, *picture));
  result.mutable_image()->set_mime_type(picture->mime_type);
  result.mutable_image()->set_data(std::move(picture->bytes));
  return result;
}

absl::StatusOr<std::optional<Document>> Library::AwaitText(const catalog::ToolCall& call,
                                                           const Record& media, PageRange range) {
  constexpr auto kNeed = ExtractionQueue::Need::kByName;
  const auto file = MediaFile::Of(call.tree, media);
  ASSIGN_OR_RETURN(std::optional<Document> document, texts_.Get(file, range, kNeed));
  if (document) return document;
  texts_.Await({file}, kNeed, call.call.deadline.Within(kWaitForOneText));
  return texts_.Get(file, range, kNeed);
}

}  // namespace gramps_mcp::tree_service::library
