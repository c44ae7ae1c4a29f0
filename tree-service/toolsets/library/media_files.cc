#include "tree-service/toolsets/library/media_files.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/uploads/file_type.h"
#include "re2/re2.h"
#include "tree-service/toolsets/library/image.h"
#include "tree-service/toolsets/library/pdf.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kMaxFileBytes = size_t{100} << 20;

FileKind KindOfType(std::string_view type, std::string_view path) {
  if (absl::StrContains(type, "pdf")) return FileKind::kPdf;
  if (type.starts_with("text/")) return FileKind::kText;
  if (type.starts_with("image/") && !absl::StrContains(type, "svg")) return FileKind::kImage;
  if (absl::StrContains(type, '/') && type != "application/octet-stream") return FileKind::kOther;
  static const LazyRE2 kText = {R"((?i)\.(txt|md|csv|ged)$)"},
                       kImage = {R"((?i)\.(jpe?g|png|tiff?|gif|bmp|webp|jp2|hei[cf])$)"};
  if (absl::EndsWithIgnoreCase(path, ".pdf")) return FileKind::kPdf;
  if (RE2::PartialMatch(path, *kText)) return FileKind::kText;
  return RE2::PartialMatch(path, *kImage) ? FileKind::kImage : FileKind::kOther;
}

}  // namespace

FileKind KindOf(const Record& media) {
  return KindOfType(absl::AsciiStrToLower(media.as<model::Media>().mime()),
                    media.as<model::Media>().path());
}

MediaFile MediaFile::Of(const v1::Upload& upload) {
  MediaFile file{.tree = upload.tree(),
                 .upload = upload,
                 .kind = KindOfType(upload.type(), ""),
                 .record_key = upload.id()};
  file.content_key = Dump(Json::array({file.tree, file.kind, upload.checksum()}));
  return file;
}

MediaFile MediaFile::Of(const std::string& tree, const Record& media) {
  MediaFile file{.tree = tree, .handle = std::string(media.handle()), .kind = KindOf(media)};
  const auto fields = media.as<model::Media>();
  const std::string_view checksum = fields.checksum();
  file.record_key =
      Dump(Json::array({tree, file.kind, checksum, file.handle, fields.path(), fields.change()}));
  file.content_key =
      checksum.empty() ? file.record_key : Dump(Json::array({tree, file.kind, checksum}));
  return file;
}

MediaFile MediaFiles::BatchWith(int page, MediaFile file) const {
  file.batch_start = page - (page - 1) % kPagesPerBatch;
  const std::string batch =
      absl::StrCat(" ", file.batch_start, " ", absl::StrJoin(ocr_.languages, "+"));
  file.whole_key = file.content_key;
  file.content_key += batch;
  file.record_key += batch;
  return file;
}

absl::StatusOr<std::string> MediaFiles::RecognisePage(FileKind kind, std::string_view bytes,
                                                      int page, const Deadline& deadline) {
  std::string pgm;
  {
    ASSIGN_OR_RETURN(const Semaphore::Permit permit, open_files_.Take(deadline));
    ASSIGN_OR_RETURN(
        pgm, (kind == FileKind::kPdf ? PdfPageForOcr : ImagePageForOcr)(bytes, page, deadline));
  }
  return pgm.empty() ? pgm : RecogniseText(pgm, ocr_, deadline);
}

absl::StatusOr<Document> MediaFiles::Recognise(const MediaFile& batch, HeldFile& held,
                                               const Deadline& deadline) {
  const bool is_pdf = batch.kind == FileKind::kPdf;
  RETURN_IF_ERROR(is_pdf ? CheckPoppler() : CheckImageMagick());
  RETURN_IF_ERROR(CheckTesseract(ocr_, deadline));
  if (held.content_key != batch.whole_key) {
    ASSIGN_OR_RETURN(held.bytes, Fetch(batch, deadline));
    held.content_key = batch.whole_key;
  }
  Document document;
  ASSIGN_OR_RETURN(document.page_count,
                   (is_pdf ? CountPdfPages : CountImagePages)(held.bytes, deadline));
  RETURN_IF_ERROR(CheckPageCount(document.page_count));
  for (int page = batch.batch_start;
       page < batch.batch_start + kPagesPerBatch && page <= document.page_count; ++page) {
    const absl::StatusOr<std::string> text = RecognisePage(batch.kind, held.bytes, page, deadline);
    // One bad page does not cost the others their text.
    const bool is_bad_page =
        absl::IsDataLoss(text.status()) || absl::IsResourceExhausted(text.status());
    if (!is_bad_page || document.page_count == 1) RETURN_IF_ERROR(text.status());
    document.pages.push_back(text.value_or(""));
  }
  return document;
}

absl::StatusOr<Document> MediaFiles::Extract(const MediaFile& file, HeldFile& held,
                                             const Deadline& deadline) {
  if (file.batch_start > 0) return Recognise(file, held, deadline);
  if (file.kind == FileKind::kPdf) RETURN_IF_ERROR(CheckPoppler());
  ASSIGN_OR_RETURN(const Semaphore::Permit permit, open_files_.Take(deadline));
  ASSIGN_OR_RETURN(const std::string bytes, Fetch(file, deadline));
  return file.kind == FileKind::kPdf ? DocumentOfPdf(bytes, deadline) : DocumentOfText(bytes);
}

absl::StatusOr<Picture> MediaFiles::Draw(const MediaFile& file, int page, const Region& region,
                                         const Deadline& deadline) {
  ASSIGN_OR_RETURN(const Semaphore::Permit permit, open_files_.Take(deadline));
  ASSIGN_OR_RETURN(const std::string bytes, Fetch(file, deadline));
  return uploads::LooksLikePdf(bytes) ? PictureOfPdf(bytes, page, region, deadline)
                                      : PictureOfImage(bytes, page, region, deadline);
}

absl::StatusOr<std::string> MediaFiles::FetchUpload(const v1::Upload& upload) {
  std::string bytes;
  bytes.reserve(upload.size());
  while (std::ssize(bytes) < upload.size()) {
    ASSIGN_OR_RETURN(const std::string part, uploads_.Read(upload, std::ssize(bytes)));
    bytes += part;
  }
  return bytes;
}

absl::StatusOr<std::string> MediaFiles::Fetch(const MediaFile& file, const Deadline& deadline) {
  if (file.upload) return FetchUpload(*file.upload);
  if (!model::FitsInPath(file.handle))
    return Invalid("Gramps Web cannot serve a file by its handle.");
  ASSIGN_OR_RETURN(const gramps::SharedTree tree, trees_.Find(file.tree));
  absl::StatusOr<gramps::GrampsReply> reply =
      tree->Send({.path = model::RecordPath({model::RecordType::kMedia, file.handle}) + "/file",
                  .max_reply_bytes = kMaxFileBytes},
                 deadline);
  if (absl::IsResourceExhausted(reply.status())) {
    return absl::ResourceExhaustedError(
        absl::StrCat("Its file is larger than ", kMaxFileBytes >> 20, " MB, which is the limit."));
  }
  RETURN_IF_ERROR(reply.status());
  // Gramps refuses a path outside its media folder.
  if (reply->status == 404 || reply->status == 403) {
    return absl::NotFoundError(
        "Its file is missing from Gramps Web's media folder. Someone must upload it there.");
  }
  if (!reply->ok()) return gramps::ErrorOf(*reply);
  return std::move(reply->body);
}

}  // namespace gramps_mcp::tree_service::library
