#pragma once

#include "common/catalog/catalog.h"
#include "tree-service/toolsets/library/index_pool.h"
#include "tree-service/toolsets/support/research_links.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service::library {

// A media record or an upload that a caller has named.
struct NamedFile {
  MediaFile file;
  std::string id;
  std::string title;
  std::vector<std::string> transcripts;  // The labels of the notes that transcribe it.

  std::string Label() const { return absl::StrCat(title, " (", id, ")"); }
};

// The toolset `library`: a tree's documents, to search, read and look at. Records are found only
// through the caller's view, so what is hidden stays so. Safe for concurrent use.
class Library {
 public:
  // `reader` must outlive this object. Extracted text is kept in `data_dir`, if there is one.
  Library(TreeReader& reader, const std::filesystem::path& data_dir, OcrOptions ocr = {})
      : reader_(reader),
        uploads_(reader.store(), reader.clock()),
        files_(reader.trees(), uploads_, std::move(ocr)),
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

  // NOT_FOUND unless the caller sees the record, or the upload is theirs.
  absl::StatusOr<NamedFile> Find(const catalog::ToolCall& call, const std::string& name);

  // As much of a file's text as can be had within a few seconds.
  FileText AwaitText(const MediaFile& file, PageRange range, const Deadline& deadline);

 private:
  TreeReader& reader_;
  const uploads::Uploads uploads_;
  MediaFiles files_;
  ExtractionQueue texts_;
  IndexPool indexes_;
};

}  // namespace gramps_mcp::tree_service::library
