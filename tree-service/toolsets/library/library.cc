#include "tree-service/toolsets/library/library.h"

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

absl::StatusOr<std::optional<Document>> Library::AwaitText(const catalog::ToolCall& call,
                                                           const Record& media, PageRange range) {
  constexpr auto kPriority = ExtractionQueue::Priority::kRequested;
  const auto file = MediaFile::Of(call.tree, media);
  ASSIGN_OR_RETURN(std::optional<Document> document, texts_.Get(file, range, kPriority));
  if (document) return document;
  texts_.Await({file}, kPriority, call.call.deadline.Within(kWaitForOneText));
  return texts_.Get(file, range, kPriority);
}

}  // namespace gramps_mcp::tree_service::library
