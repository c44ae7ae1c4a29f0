// The image codecs. They parse untrusted files, so only a child process may decode.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

inline constexpr int64_t kMaxPixels = 120'000'000;

// Rows of red, green, blue and an unused fourth byte. What was transparent is white.
struct Raster {
  static constexpr size_t kPixelBytes = 4;

  int width = 0;
  int height = 0;
  std::vector<uint8_t> bytes;
};

struct DecodedImage {
  bool is_transposed() const {
    return orientation >= 5;
  }  // Whether its rows are the upright columns.

  Raster raster;        // As stored, which may not be upright.
  int orientation = 1;  // From 1 to 8, as in EXIF and TIFF.
  int page_count = 1;
  bool photograph = false;  // Whether its format is one for photographs.
  bool reduced = false;     // Whether it was shrunk already, though not below what `region` needs.
  bool damaged = false;
};

// Tells the format by the content, and checks the size before it decodes.
absl::StatusOr<DecodedImage> DecodeImage(std::string_view file, int page, const Region& region);

// Both are empty on failure.
std::string EncodeJpeg(const Raster& raster);
std::string EncodePng(const Raster& raster);

}  // namespace gramps_mcp::tree_service::library
