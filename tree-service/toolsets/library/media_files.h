#pragma once

#include "common/base/semaphore.h"
#include "common/gramps/trees.h"
#include "tree-service/snapshot/record.h"
#include "tree-service/toolsets/library/document.h"
#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

enum class FileKind { kPdf, kText, kOther };

// By the record's media type, or by its file's name if that type is missing or generic.
FileKind KindOf(const Record& media);

// Identifies the file of a media record. It does not refer to the record, so it may outlive it.
struct MediaFile {
  static MediaFile Of(const std::string& tree, const Record& media);

  std::string tree;
  std::string handle;
  FileKind kind = FileKind::kOther;
  std::string content_key;  // The same for equal files of one tree.
  std::string record_key;   // Changes with the record too, since its path may have been corrected.
};

// Fetches files from Gramps and reads them, two at a time. Safe for concurrent use. Messages call
// the file "it". The failures that a retry would meet again are DATA_LOSS and RESOURCE_EXHAUSTED.
class MediaFiles {
 public:
  // `trees` must outlive this object.
  explicit MediaFiles(const gramps::Trees& trees) : trees_(trees) {}

  absl::StatusOr<Document> Extract(const MediaFile& file, const Deadline& deadline);
  absl::StatusOr<Picture> Draw(const MediaFile& file, int page, const Region& region,
                               const Deadline& deadline);

 private:
  absl::StatusOr<std::string> Fetch(const MediaFile& file, const Deadline& deadline);

  const gramps::Trees& trees_;
  Semaphore open_files_{2};  // Limits how many files are in memory at once.
};

}  // namespace gramps_mcp::tree_service::library
