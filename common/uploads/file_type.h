// The kinds of files that can be uploaded and shown.
#pragma once

#include <optional>
#include <string_view>

namespace gramps_mcp::uploads {

struct FileType {
  std::string_view mime;
  std::string_view format;  // In ImageMagick's words.
  bool is_photograph = false;
};

inline constexpr std::string_view kPdfType = "application/pdf";
inline constexpr std::string_view kTextType = "text/plain";
inline constexpr std::string_view kImageFormatsInWords =
    "JPEG, PNG, TIFF, GIF, BMP, WebP, JPEG 2000, HEIC or AVIF";

// Each goes by the first bytes of a file.
std::optional<FileType> ImageTypeOf(std::string_view file);
bool LooksLikePdf(std::string_view file);
bool LooksLikeText(std::string_view file);

}  // namespace gramps_mcp::uploads
