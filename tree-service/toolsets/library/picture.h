// Pictures that a model can read.
#pragma once

#include <string>

#include "common/base/deadline.h"

namespace gramps_mcp::tree_service::library {

inline constexpr int kLongestSide = 1568;  // Models shrink anything larger.
inline constexpr int kLongestOcrSide = 4000;

// A part of an upright page, in percent of its width and height.
struct Region {
  double left = 0;
  double top = 0;
  double right = 100;
  double bottom = 100;
};

// Whole pixels, at least one.
struct PixelBox {
  static PixelBox Of(const Region& region, int page_width, int page_height);

  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

struct Picture {
  std::string mime_type;
  std::string bytes;
  int width = 0;
  int height = 0;
  int page_count = 1;    // Of the file.
  bool reduced = false;  // Whether a smaller region would show more detail.
  bool damaged = false;  // Whether some of it may be missing.
};

// OUT_OF_RANGE, in words, unless a file of `page_count` pages has this one. The first is 1.
absl::Status CheckPage(int page, int page_count);

}  // namespace gramps_mcp::tree_service::library
