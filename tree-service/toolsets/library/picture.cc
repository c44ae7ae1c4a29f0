#include "tree-service/toolsets/library/picture.h"

#include <unistd.h>

#include <cmath>
#include <iostream>
#include <sstream>

#include "common/base/json.h"
#include "common/base/text.h"
#include "common/port/child_process.h"
#include "tree-service/toolsets/library/raster.h"
#include "tree-service/toolsets/library/subprocess.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr size_t kLargestPngBytes = 500'000;  // Beyond this, JPEG serves better.

// The pixels of the original that one new pixel covers along one axis, each with its share.
using Coverage = std::vector<std::pair<int64_t, float>>;

// For `count` new pixels over `length` old ones from `first` on, which lie `step` bytes apart.
std::vector<Coverage> CoveragesAlong(int first, int length, int count, int64_t step) {
  const double span = static_cast<double>(length) / count;
  std::vector<Coverage> coverages(count);
  for (int i = 0; i < count; ++i) {
    const double from = i * span;
    const double to = std::min<double>(from + span, length);
    for (int old = static_cast<int>(from); old < to; ++old) {
      const double overlap = std::min<double>(to, old + 1) - std::max<double>(from, old);
      coverages[i].emplace_back((first + old) * step, static_cast<float>(overlap / span));
    }
  }
  return coverages;
}

// Turns, crops and shrinks in one pass. `box` is a part of the upright image.
Raster UprightPart(const DecodedImage& image, const PixelBox& box) {
  const Raster& stored = image.raster;
  const auto is_one_of = [&](std::initializer_list<int> orientations) {
    return std::ranges::count(orientations, image.orientation) > 0;
  };
  int64_t along_row = Raster::kPixelBytes;
  int64_t along_column = along_row * stored.width;
  const uint8_t* corner = stored.bytes.data();
  if (is_one_of({2, 3, 7, 8})) {
    corner += along_row * (stored.width - 1);
    along_row = -along_row;
  }
  if (is_one_of({3, 4, 6, 7})) {
    corner += along_column * (stored.height - 1);
    along_column = -along_column;
  }
  if (image.is_transposed()) std::swap(along_row, along_column);

  const double scale = std::min(1.0, double{kLongestSide} / std::max(box.width, box.height));
  const auto scaled = [&](int size) {
    return std::max(1, static_cast<int>(std::lround(size * scale)));
  };
  Raster part{scaled(box.width), scaled(box.height)};
  const std::vector<Coverage> columns = CoveragesAlong(box.left, box.width, part.width, along_row);
  for (const Coverage& row : CoveragesAlong(box.top, box.height, part.height, along_column)) {
    for (const Coverage& column : columns) {
      std::array<float, Raster::kPixelBytes> sums = {};
      for (const auto& [down, height] : row) {
        for (const auto& [across, width] : column) {
          const uint8_t* pixel = corner + down + across;
          for (float& sum : sums) sum += height * width * static_cast<float>(*pixel++);
        }
      }
      for (const float sum : sums)
        part.bytes.push_back(static_cast<uint8_t>(std::min(255L, std::lrint(sum))));
    }
  }
  return part;
}

std::string StandardInput() {
  std::string input;
  std::array<char, 65536> buffer;
  for (ssize_t size = 0; (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;)
    input.append(buffer.data(), size);
  return input;
}

}  // namespace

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

absl::StatusOr<Picture> RenderImage(std::string_view file, int page, const Region& region) {
  ASSIGN_OR_RETURN(const DecodedImage image, DecodeImage(file, page, region));
  const Raster& stored = image.raster;
  const PixelBox box = image.is_transposed() ? PixelBox::Of(region, stored.height, stored.width)
                                             : PixelBox::Of(region, stored.width, stored.height);
  const Raster part = UprightPart(image, box);
  Picture picture{.mime_type = "image/png",
                  .bytes = image.photograph ? "" : EncodePng(part),
                  .width = part.width,
                  .height = part.height,
                  .page_count = image.page_count,
                  .reduced = image.reduced || std::max(box.width, box.height) > kLongestSide,
                  .damaged = image.damaged};
  if (picture.bytes.empty() || picture.bytes.size() > kLargestPngBytes) {
    picture.mime_type = "image/jpeg";
    picture.bytes = EncodeJpeg(part);
  }
  return picture;
}

absl::StatusOr<Picture> PictureOfImage(std::string_view file, int page, const Region& region,
                                       const Deadline& deadline) {
  const ChildCommand command{.program = port::kOwnExecutable,
                             .arguments = {std::string(kPictureCommand),
                                           absl::StrCat(page, " ", region.left, " ", region.top,
                                                        " ", region.right, " ", region.bottom)}};
  ASSIGN_OR_RETURN(ChildOutcome child, RunChild(command, file, deadline));
  const size_t line_end = child.output.find('\n');
  const Json header = ParseOrNull(std::string_view(child.output).substr(0, line_end));
  if (header.contains("error")) return Invalid(json::Text(header["error"]));
  if (!child.succeeded || !header.is_object() || child.output.size() <= line_end + 1)
    return absl::DataLossError("It is damaged, or needs too much memory to decode.");
  const auto number = [&](const char* name) {
    return static_cast<int>(json::Integer(json::At(header, name)));
  };
  return Picture{.mime_type = json::Text(json::At(header, "mime_type")),
                 .bytes = child.output.substr(line_end + 1),
                 .width = number("width"),
                 .height = number("height"),
                 .page_count = number("page_count"),
                 .reduced = json::At(header, "reduced") == true,
                 .damaged = json::At(header, "damaged") == true};
}

int RunPictureChild(const std::string& request) {
  int page = 1;
  Region region;
  std::istringstream(request) >> page >> region.left >> region.top >> region.right >> region.bottom;
  const absl::StatusOr<Picture> picture = RenderImage(StandardInput(), page, region);
  if (!picture.ok()) {
    std::cout << Dump({{"error", picture.status().message()}}) << '\n';
    return 1;
  }
  std::cout << Dump({{"mime_type", picture->mime_type},
                     {"width", picture->width},
                     {"height", picture->height},
                     {"page_count", picture->page_count},
                     {"reduced", picture->reduced},
                     {"damaged", picture->damaged}})
            << '\n'
            << picture->bytes;
  return 0;
}

}  // namespace gramps_mcp::tree_service::library
