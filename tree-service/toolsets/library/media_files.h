#pragma once

#include "common/base/semaphore.h"
#include "common/gramps/trees.h"
#include "common/uploads/uploads.h"
#include "tree-service/snapshot/record.h"
#include "tree-service/toolsets/library/document.h"
#include "tree-service/toolsets/library/ocr.h"
#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

enum class FileKind {
  kPdf,
  kText,
  kOther,
  kImage
};  // The numbers are in the keys of cached texts.

// By the record's media type, or by its file's name if that type is missing or generic.
FileKind KindOf(const Record& media);

// A long scan is read by machine in batches of so many pages, between which other files get a turn.
inline constexpr int kPagesPerBatch = 4;

// Identifies the file of a media record, or an upload. It does not refer to the record, so it may
// outlive it.
struct MediaFile {
  static MediaFile Of(const std::string& tree, const Record& media);
  static MediaFile Of(const v1::Upload& upload);

  std::string tree;
  std::string handle;
  std::optional<v1::Upload> upload;
  FileKind kind = FileKind::kOther;
  std::string content_key;  // The same for equal files of one tree.
  std::string record_key;   // Changes with the record too, since its path may have been corrected.
  int batch_start = 0;    // If set, this stands for the machine's reading of a batch of its pages.
  std::string whole_key;  // For a batch: the `content_key` of the file.
};

// What a reader keeps from one batch to the next, so that a book is fetched once.
struct HeldFile {
  std::string content_key;
  std::string bytes;
};

// Fetches files and reads them. Safe for concurrent use. Messages call the file "it". The failures
// that a retry would meet again are DATA_LOSS, RESOURCE_EXHAUSTED and UNIMPLEMENTED.
class MediaFiles {
 public:
  // `trees` must outlive this object.
  MediaFiles(const gramps::Trees& trees, uploads::Uploads uploads, OcrOptions ocr)
      : trees_(trees), uploads_(uploads), ocr_(std::move(ocr)) {}

  bool reads_scans() const { return reads_scans_; }

  // The batch of `file` that has this page.
  MediaFile BatchWith(int page, MediaFile file) const;

  // For a batch, `pages` has only its own pages.
  absl::StatusOr<Document> Extract(const MediaFile& file, HeldFile& held, const Deadline& deadline);
  absl::StatusOr<Picture> Draw(const MediaFile& file, int page, const Region& region,
                               const Deadline& deadline);

 private:
  absl::StatusOr<Document> Recognise(const MediaFile& batch, HeldFile& held,
                                     const Deadline& deadline);
  absl::StatusOr<std::string> RecognisePage(FileKind kind, std::string_view bytes, int page,
                                            const Deadline& deadline);
  absl::StatusOr<std::string> Fetch(const MediaFile& file, const Deadline& deadline);
  absl::StatusOr<std::string> FetchUpload(const v1::Upload& upload);

  const gramps::Trees& trees_;
  const uploads::Uploads uploads_;
  const OcrOptions ocr_;
  const bool reads_scans_ = HasOcr(ocr_);
  Semaphore open_files_{2};  // Limits how many files are being decoded at once.
};

}  // namespace gramps_mcp::tree_service::library
