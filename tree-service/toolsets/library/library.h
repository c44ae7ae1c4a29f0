#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/library/index_pool.h"
#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::library {

// The toolset `library`: a tree's documents, to search, read and look at. Records are found only
// through the caller's view, so what is hidden stays so. Safe for concurrent use.
class Library {
 public:
  // `reader` must outlive this object. Extracted text is kept in `data_dir`, if there is one.
  Library(TreeReader& reader, const std::filesystem::path& data_dir)
      : reader_(reader),
        files_(reader.trees()),
        texts_(files_, data_dir, reader.clock()),
        indexes_(texts_, reader.clock()) {}

  // This object must outlive `catalog`.
  void RegisterTools(catalog::Catalog& catalog);

  // Adds a document's page count and table of contents to `describe`. This object must outlive it.
  Annotator MakeAnnotator();

  // What the tools work with.
  TreeReader& reader() { return reader_; }
  MediaFiles& files() { return files_; }
  IndexPool& indexes() { return indexes_; }

  // The text of a media record's file, or nothing if extracting it takes more than a few seconds.
  absl::StatusOr<std::optional<Document>> AwaitText(const catalog::ToolCall& call,
                                                    const Record& media, PageRange range);

 private:
  TreeReader& reader_;
  MediaFiles files_;
  ExtractionQueue texts_;
  IndexPool indexes_;
};

}  // namespace gramps_mcp::tree_service::library
