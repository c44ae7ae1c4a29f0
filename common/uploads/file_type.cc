#include "common/uploads/file_type.h"

#include "absl/strings/match.h"
#include "re2/re2.h"

namespace gramps_mcp::uploads {
namespace {

constexpr size_t kBytesLookedAt = 1024;

bool BeginsWith(std::string_view file, std::string_view pattern) {
  return RE2::PartialMatch(file.substr(0, kBytesLookedAt),
                           RE2(absl::StrCat("(?s)^(?:", pattern, ")"), RE2::Latin1));
}

}  // namespace

std::optional<FileType> ImageTypeOf(std::string_view file) {
  constexpr std::pair<std::string_view, FileType> kSignatures[] = {
      {R"(\xff\xd8\xff)", {"image/jpeg", "jpeg", true}},
      {R"(\x89PNG\r\n\x1a\n)", {"image/png", "png"}},
      {R"(II[*+]\x00|MM\x00[*+])", {"image/tiff", "tiff"}},
      {"GIF8[79]a", {"image/gif", "gif"}},
      {R"(BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00)", {"image/bmp", "bmp"}},
      {"RIFF.{4}WEBP", {"image/webp", "webp", true}},
      {R"(\x00\x00\x00\x0cjP  )", {"image/jp2", "jp2", true}},
      {R"(\xff\x4f\xff\x51)", {"image/jp2", "j2k", true}},
      {".{4}ftypavi[fs]", {"image/avif", "heic", true}},
      {".{4}ftyp(?:hei[cxms]|hev[cx]|mif1)", {"image/heic", "heic", true}}};
  for (const auto& [signature, type] : kSignatures) {
    if (BeginsWith(file, signature)) return type;
  }
  return std::nullopt;
}

bool LooksLikePdf(std::string_view file) {
  return !ImageTypeOf(file) && absl::StrContains(file.substr(0, kBytesLookedAt), "%PDF-");
}

// UTF-16 by its mark, or any other encoding by having no control characters.
bool LooksLikeText(std::string_view file) {
  return BeginsWith(file, R"(\xff\xfe|\xfe\xff|[^\x00-\x08\x0e-\x19]*$)");
}

}  // namespace gramps_mcp::uploads
