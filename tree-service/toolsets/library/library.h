#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/library/search.h"
#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::library {

// The toolset `library`: a tree's documents, to search, read and look at. Records are found only
// through the caller's view, so what is hidden stays so. Safe for concurrent use.
class Library {
 public:
  // `reader` must outlive this object. Extracted text is kept in `data_dir`, if there is one.
  Library(TreeReader& reader, const std::filesystem::path& data_dir)
      : reader_(reader), files_(reader.trees()), texts_(files_, data_dir), search_(texts_) {}

  // This object must outlive `catalog`.
  void RegisterTools(catalog::Catalog& catalog);

  // Gives a document's page count and table of contents. This object must outlive it.
  Annotator MakeAnnotator();

 private:
  absl::StatusOr<catalog::ToolResult> Search(const catalog::ToolCall& call);
  absl::StatusOr<catalog::ToolResult> Read(const catalog::ToolCall& call);
  absl::StatusOr<catalog::ToolResult> Show(const catalog::ToolCall& call);

  // Waits a few seconds for its extraction, and after that gives nothing.
  absl::StatusOr<std::optional<Document>> AwaitText(const catalog::ToolCall& call,
                                                    const Record& media, PageRange range);

  TreeReader& reader_;
  Files files_;
  ExtractionQueue texts_;
  LibrarySearch search_;
};

}  // namespace gramps_mcp::tree_service::library
