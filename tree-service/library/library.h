#pragma once

#include "common/tools/catalog.h"
#include "tree-service/library/search.h"
#include "tree-service/research/tools.h"

namespace gramps_mcp {

// The toolset `library`: a tree's documents, to search, read and look at. Records are found only
// through the caller's view, so what is hidden stays so. Safe for concurrent use.
class Library {
 public:
  // `sources` must outlive this object. Extracted text is kept in `data_dir`, if there is one.
  Library(Sources& sources, const std::filesystem::path& data_dir)
      : sources_(sources), files_(sources.trees()), texts_(files_, data_dir), search_(texts_) {}

  // This object must outlive `catalog`.
  void AddTools(Catalog& catalog);

  // Gives a document's page count and table of contents. This object must outlive it.
  Annotator MakeAnnotator();

 private:
  absl::StatusOr<ToolResult> Search(const ToolCall& call);
  absl::StatusOr<ToolResult> Read(const ToolCall& call);
  absl::StatusOr<ToolResult> Show(const ToolCall& call);

  // Waits a few seconds for its extraction, and after that gives nothing.
  absl::StatusOr<std::optional<library::Document>> AwaitText(const ToolCall& call,
                                                             const Record& media,
                                                             library::PageRange range);

  Sources& sources_;
  library::Files files_;
  library::Texts texts_;
  library::LibrarySearch search_;
};

}  // namespace gramps_mcp
