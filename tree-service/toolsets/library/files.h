#pragma once

#include "common/base/semaphore.h"
#include "common/gramps/trees.h"
#include "tree-service/snapshot/record.h"
#include "tree-service/toolsets/library/document.h"
#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

enum class FileKind { kPdf, kText, kOther };

// By its media type, or without a telling one, by its file's name.
FileKind KindOf(const Record& media);

// The file of a media record, named so that it outlives the record.
struct MediaFile {
  static MediaFile Of(const std::string& tree, const Record& media);

  std::string tree;
  std::string handle;
  FileKind kind = FileKind::kOther;
  std::string content_key;  // The same for equal files of one tree.
  std::string record_key;   // Changes with the record too, since its path may have been mended.
};

// Fetches files from Gramps and reads them, two at a time. Safe for concurrent use. Failures speak
// of the file as "it". Those that it would cause again are DATA_LOSS and RESOURCE_EXHAUSTED.
class Files {
 public:
  explicit Files(const gramps::Trees& trees)
      : trees_(trees) {}  // `trees` must outlive this object.

  absl::StatusOr<Document> Extract(const MediaFile& file, const Deadline& deadline);
  absl::StatusOr<Picture> Draw(const MediaFile& file, int page, const Region& region,
                               const Deadline& deadline);

 private:
  absl::StatusOr<std::string> Fetch(const MediaFile& file, const Deadline& deadline);

  const gramps::Trees& trees_;
  Semaphore in_memory_{2};
};

}  // namespace gramps_mcp::tree_service::library
