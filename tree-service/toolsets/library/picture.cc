#include "tree-service/toolsets/library/picture.h"

#include <cmath>

#include "common/base/text.h"

namespace gramps_mcp::tree_service::library {

PixelBox PixelBox::Of(const Region& region, int page_width, int page_height) {
  const auto pixels = [](double from, double to, int size) {
    const int first = std::min(static_cast<int>(from * size / 100), size - 1);
    return std::pair(
        first, std::clamp(static_cast<int>(std::ceil(to * size / 100)) - first, 1, size - first));
  };
  const auto [left, width] = pixels(region.left, region.right, page_width);
  const auto [top, height] = pixels(region.top, region.bottom, page_height);
  return {left, top, width, height};
}

absl::Status CheckPage(int page, int page_count) {
  if (page >= 1 && page <= page_count) return absl::OkStatus();
  return absl::OutOfRangeError(absl::StrCat("It has ", Counted(page_count, "page", "pages"),
                                            ", so there is no page ", page, "."));
}

}  // namespace gramps_mcp::tree_service::library
