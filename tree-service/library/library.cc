#include "tree-service/library/library.h"

#include "absl/functional/bind_front.h"
#include "common/base/text.h"
#include "common/tools/progress.h"
#include "tree-service/research/phrases.h"

namespace gramps_mcp {
namespace library {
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

int PageArgument(const ToolCall& call, std::string_view name, int otherwise) {
  constexpr int64_t kBeyondAnyFile = 1'000'000'000;
  return static_cast<int>(
      std::clamp<int64_t>(Integer(At(call.arguments, name), otherwise), 1, kBeyondAnyFile));
}

absl::StatusOr<Region> RegionArgument(const ToolCall& call) {
  if (!call.arguments.contains("region")) return Region();
  std::vector<double> edges;
  for (const Json& edge : Items(call.arguments["region"]))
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
  const auto level = [](const Json& heading) { return Integer(At(heading, "level")); };
  while (headings.size() > kHeadingsShown) {
    const int64_t deepest = std::ranges::max(headings | std::views::transform(level));
    if (deepest <= 2) headings.resize(kHeadingsShown);
    if (deepest > 2) std::erase_if(headings, [&](const Json& it) { return level(it) == deepest; });
  }
  if (headings.size() < total) description["contents_total"] = total;
  description["contents"] = std::move(headings);
}

Tool SearchDeclaration() {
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
                         {"limit", Paging::LimitSchema(kUsualHits, kMostHits)},
                         {"cursor", Paging::CursorSchema()}},
          .required = {"query"},
          .output_schema = Paging::ResultSchema(
              {{"hits", List(Of("object"))}, {"note", String()}, {"incomplete", String()}})};
}

Tool ReadDeclaration() {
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

Tool ShowDeclaration() {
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
}  // namespace library

void Library::AddTools(Catalog& catalog) {
  const auto add = [&](Tool tool, auto handler) {
    tool.toolset = "library";
    tool.access = Access::kView;
    tool.handler = absl::bind_front(handler, this);
    catalog.Add(std::move(tool));
  };
  add(library::SearchDeclaration(), &Library::Search);
  add(library::ReadDeclaration(), &Library::Read);
  add(library::ShowDeclaration(), &Library::Show);
}

Annotator Library::MakeAnnotator() {
  return [this](const ToolCall& call, const View& /*view*/, const Record& record,
                Json& description) {
    if (record.type() != RecordType::kMedia || library::KindOf(record) == library::FileKind::kOther)
      return;
    const absl::StatusOr<std::optional<library::Document>> document = AwaitText(call, record, {});
    if (!document.ok()) {
      description["file_note"] = document.status().message();
    } else if (!document->has_value()) {
      description["file_note"] = "Its file is still being read. Ask again for its contents.";
    } else {
      description["page_count"] = (*document)->page_count;
      library::AddContents(Items((*document)->contents), description);
    }
  };
}

absl::StatusOr<ToolResult> Library::Search(const ToolCall& call) {
  ASSIGN_OR_RETURN(const Paging paging, Paging::Of(call.arguments, library::kUsualHits));
  ASSIGN_OR_RETURN(const SharedView view, sources_.OpenView(call));
  const auto query = library::SearchQuery::Parse(Text(At(call.arguments, "query")));
  ASSIGN_OR_RETURN(const Json result,
                   search_.Search(call.tree, *view, query, paging, call.call.deadline));
  return StructuredResult(result);
}

absl::StatusOr<ToolResult> Library::Read(const ToolCall& call) {
  const int first = library::PageArgument(call, "first_page", 1);
  const int most = first + library::kPagesPerRead - 1;
  const int last = std::min(library::PageArgument(call, "last_page", most), most);
  if (last < first) return Invalid("`last_page` must not be before `first_page`.");
  ASSIGN_OR_RETURN(const SharedView view, sources_.OpenView(call));
  ASSIGN_OR_RETURN(const Record* media,
                   view->Find(Text(At(call.arguments, "media")), RecordType::kMedia));
  const std::string label = library::MediaLabel(*view, *media);
  const library::FileKind kind = library::KindOf(*media);
  if (kind == library::FileKind::kOther)
    return Invalid(label, " is not a PDF or text file. If it is an image, use view_media.");

  const absl::StatusOr<std::optional<library::Document>> found =
      AwaitText(call, *media, {first, last});
  RETURN_IF_ERROR(Prefixed(found.status(), label, ": "));
  if (!found->has_value()) return NotYet("The document is being read", 0);
  const library::Document& document = **found;
  RETURN_IF_ERROR(Prefixed(library::CheckPage(first, document.page_count), label, ": "));
  Json result = {{"id", media->id()},
                 {"title", Phrases(view->genealogy()).Title(*media)},
                 {"page_count", document.page_count}};
  for (int number = first; const std::string& text : document.pages) {
    Json page = {{"page", number++}, {"text", Shorten(text, library::kPageBytesShown)}};
    if (text.empty()) {
      page["note"] = kind == library::FileKind::kPdf
                         ? "This page has no text. It may be a scan: look at it with view_media."
                         : "This page has no text.";
    } else if (text.size() > library::kPageBytesShown) {
      page["note"] = "The text is cut short. Look at the rest with view_media.";
    }
    result["pages"].push_back(std::move(page));
  }
  if (last < document.page_count) result["next_page"] = last + 1;
  return StructuredResult(result);
}

absl::StatusOr<ToolResult> Library::Show(const ToolCall& call) {
  ASSIGN_OR_RETURN(const library::Region region, library::RegionArgument(call));
  const int page = library::PageArgument(call, "page", 1);
  ASSIGN_OR_RETURN(const SharedView view, sources_.OpenView(call));
  ASSIGN_OR_RETURN(const Record* media,
                   view->Find(Text(At(call.arguments, "media")), RecordType::kMedia));
  const std::string label = library::MediaLabel(*view, *media);
  const auto file = library::MediaFile::Of(call.tree, *media);
  if (file.kind == library::FileKind::kText)
    return Invalid(label, " is a text file. Use read_document.");

  absl::StatusOr<library::Picture> picture = files_.Draw(file, page, region, call.call.deadline);
  RETURN_IF_ERROR(Prefixed(picture.status(), label, ": "));
  ToolResult result;
  result.set_text(library::Caption(label, page, *picture));
  result.mutable_image()->set_mime_type(picture->mime_type);
  result.mutable_image()->set_data(std::move(picture->bytes));
  return result;
}

absl::StatusOr<std::optional<library::Document>> Library::AwaitText(const ToolCall& call,
                                                                    const Record& media,
                                                                    library::PageRange range) {
  constexpr auto kNeed = library::Texts::Need::kByName;
  const auto file = library::MediaFile::Of(call.tree, media);
  ASSIGN_OR_RETURN(std::optional<library::Document> document, texts_.Get(file, range, kNeed));
  if (document) return document;
  texts_.Await({file}, kNeed, call.call.deadline.Within(library::kWaitForOneText));
  return texts_.Get(file, range, kNeed);
}

}  // namespace gramps_mcp
