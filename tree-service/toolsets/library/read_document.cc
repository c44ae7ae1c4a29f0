#include "common/base/text.h"
#include "common/catalog/progress.h"
#include "tree-service/toolsets/library/library.h"
#include "tree-service/toolsets/library/media_arguments.h"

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

std::string NoteOnPage(int page, std::string_view words, FileKind kind, const FileText& text) {
  if (text.unread.contains(page))
    return "This scan is still being read. Ask again, or use view_media.";
  if (words.size() > kPageBytesShown)
    return "The text is cut short. Look at the rest with view_media.";
  if (text.machine_read.contains(page))
    return "Words may be wrong or missing. Check names and dates with view_media.";
  if (!words.empty()) return "";
  if (kind == FileKind::kText) return "This page has no text.";
  return JoinPresent(
      {"This page has no text. It may be a scan: look at it with view_media. If it is handwritten, "
       "propose your reading as a note of the type Transcript on its media record, so that search "
       "finds it.",
       std::string(text.failure.message())},
      " ");
}

absl::StatusOr<catalog::ToolResult> ReadDocument(Library& library, const catalog::ToolCall& call,
                                                 const ReadDocumentArguments& arguments) {
  const int first = arguments.first_page;
  const int last = std::min(arguments.last_page, first + kPagesPerRead - 1);
  if (last < first) return Invalid("`last_page` must not be before `first_page`.");
  ASSIGN_OR_RETURN(const NamedFile named, library.Find(call, arguments.media));
  const std::string label = named.Label();
  const FileKind kind = named.file.kind;
  if (kind == FileKind::kOther || (kind == FileKind::kImage && !library.files().reads_scans()))
    return Invalid(label, " is not a PDF or text file. If it is an image, use view_media.");

  const FileText text = library.AwaitText(named.file, {first, last}, call.call.deadline);
  if (!text.document) RETURN_IF_ERROR(Prefixed(text.failure, label, ": "));
  if (!text.document || (text.unread.contains(first) &&
                         std::ranges::all_of(text.document->pages, &std::string::empty)))
    return catalog::NotYet("The document is being read", 0);
  const Document& document = *text.document;
  RETURN_IF_ERROR(Prefixed(CheckPage(first, document.page_count), label, ": "));
  Json result = {{"id", named.id}, {"title", named.title}, {"page_count", document.page_count}};
  for (int number = first; const std::string& words : document.pages) {
    Json& page = result["pages"].emplace_back(
        Json{{"page", number}, {"text", Shorten(words, kPageBytesShown)}});
    if (text.machine_read.contains(number)) page["machine_read"] = true;
    if (const std::string note = NoteOnPage(number++, words, kind, text); !note.empty())
      page["note"] = note;
  }
  if (!named.transcripts.empty()) result["transcripts"] = named.transcripts;
  if (last < document.page_count) result["next_page"] = last + 1;
  return catalog::StructuredResult(result);
}

catalog::Tool ReadDocumentTool(Library& library) {
  return catalog::WithArguments<ReadDocumentArguments>(
      {.name = "read_document",
       .title = "Read a document",
       .description = "Gives the text of up to 10 pages of a PDF, a text file or a printed scan, "
                      "with its page count. "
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
