#include "common/base/text.h"
#include "common/catalog/progress.h"
#include "tree-service/toolsets/library/library.h"
#include "tree-service/toolsets/library/media_arguments.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr int kPagesPerRead = 10;
constexpr size_t kPageBytesShown = 30'000;

struct ReadDocumentArguments : catalog::Arguments {
  std::string media = Required("media", MediaSchema());
  int first_page = PageNumber(Optional<int64_t>("first_page", PageSchema("Default 1.")), 1);
  int last_page =
      PageNumber(Optional<int64_t>("last_page", PageSchema("")), first_page + kPagesPerRead - 1);
};

absl::StatusOr<catalog::ToolResult> ReadDocument(Library& library, const catalog::ToolCall& call,
                                                 const ReadDocumentArguments& arguments) {
  const int first = arguments.first_page;
  const int last = std::min(arguments.last_page, first + kPagesPerRead - 1);
  if (last < first) return Invalid("`last_page` must not be before `first_page`.");
  ASSIGN_OR_RETURN(const SharedView view, library.reader().OpenView(call));
  ASSIGN_OR_RETURN(const Record* media, view->Find(arguments.media, model::RecordType::kMedia));
  const std::string label = Phrases(view->genealogy()).Label(*media);
  const FileKind kind = KindOf(*media);
  if (kind == FileKind::kOther)
    return Invalid(label, " is not a PDF or text file. If it is an image, use view_media.");

  const absl::StatusOr<std::optional<Document>> found =
      library.AwaitText(call, *media, {first, last});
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

catalog::Tool ReadDocumentTool(Library& library) {
  return catalog::WithArguments<ReadDocumentArguments>(
      {.name = "read_document",
       .title = "Read a document",
       .description =
           "Gives the text of up to 10 pages of a PDF or text file, with its page count. "
           "describe gives its table of contents.",
       .output_schema = schema::Object({{"id", schema::String()},
                                        {"title", schema::String()},
                                        {"page_count", schema::Of("integer")},
                                        {"pages", schema::List(schema::Of("object"))},
                                        {"next_page", schema::Of("integer")}})},
      std::bind_front(ReadDocument, std::ref(library)));
}

const catalog::Listed<Library> kReadDocument(2, ReadDocumentTool);

}  // namespace

}  // namespace gramps_mcp::tree_service::library
