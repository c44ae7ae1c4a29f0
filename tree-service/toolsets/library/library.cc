#include "tree-service/toolsets/library/library.h"

#include "common/catalog/caller.h"
#include "tree-service/toolsets/library/provenance.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kHeadingsShown = 300;
constexpr absl::Duration kWaitForOneText = absl::Seconds(4);

// A long table of contents is shortened by leaving out its deepest levels first.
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

}  // namespace

void Library::RegisterTools(catalog::Catalog& catalog) {
  for (catalog::Tool& tool : catalog::Listed<Library>::MakeAll(*this)) {
    tool.toolset = "library";
    tool.access = catalog::Access::kView;
    catalog.Add(std::move(tool));
  }
}

Annotator Library::MakeAnnotator() {
  return [this](const catalog::ToolCall& call, const View& /*view*/, const Record& record,
                Json& description) {
    if (record.type() != model::RecordType::kMedia) return;
    const auto file = MediaFile::Of(call.tree, record);
    if (file.kind != FileKind::kPdf && file.kind != FileKind::kText) return;
    const FileText text = AwaitText(file, {}, call.call.deadline);
    if (text.document) {
      description["page_count"] = text.document->page_count;
      AddContents(json::Items(text.document->contents), description);
    } else {
      description["file_note"] = text.failure.ok()
                                     ? "Its file is still being read. Ask again for its contents."
                                     : text.failure.message();
    }
  };
}

absl::StatusOr<NamedFile> Library::Find(const catalog::ToolCall& call, const std::string& name) {
  if (uploads::IsUploadId(name) &&
      catalog::HasAccess(call.call.caller, call.tree, catalog::Access::kWrite)) {
    ASSIGN_OR_RETURN(const v1::Upload upload,
                     uploads_.Find({call.tree, call.call.caller.user()}, name));
    return NamedFile{MediaFile::Of(upload), upload.id(), upload.name()};
  }
  ASSIGN_OR_RETURN(const SharedView view, reader_.OpenView(call));
  ASSIGN_OR_RETURN(const Record* media, view->Find(name, model::RecordType::kMedia));
  const Phrases phrases(view->genealogy());
  NamedFile named{MediaFile::Of(call.tree, *media),
                  std::string(media->id().empty() ? media->handle() : media->id()),
                  phrases.Title(*media)};
  for (const Record* note : TranscriptsOf(view->records(), *media))
    named.transcripts.push_back(phrases.Label(*note));
  return named;
}

FileText Library::AwaitText(const MediaFile& file, PageRange range, const Deadline& deadline) {
  constexpr auto kPriority = ExtractionQueue::Priority::kRequested;
  const Deadline patience = deadline.Within(kWaitForOneText);
  while (true) {
    FileText text = texts_.Read(file, range, kPriority);
    if (text.waiting.empty() || !patience.Check().ok()) return text;
    texts_.Await(text.waiting, kPriority, patience);
  }
}

}  // namespace gramps_mcp::tree_service::library
