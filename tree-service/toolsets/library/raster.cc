#include "tree-service/toolsets/library/raster.h"

#include <png.h>
#include <tiffio.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <bit>
#include <span>

#include "absl/cleanup/cleanup.h"

namespace gramps_mcp::tree_service::library {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kExifMark = "Exif\0\0"sv;

absl::Status Damaged(std::string_view format) {
  return absl::DataLossError(
      absl::StrCat("It is a damaged ", format, " file, or of a kind that cannot be decoded."));
}

const uint8_t* BytesOf(std::string_view file) {
  return reinterpret_cast<const uint8_t*>(file.data());
}

std::string_view Slice(std::string_view bytes, size_t at, size_t size = std::string_view::npos) {
  return bytes.substr(std::min(at, bytes.size()), size);
}

// 0 beyond the end.
size_t NumberAt(std::string_view bytes, size_t at, size_t size, bool big_endian) {
  if (at + size > bytes.size()) return 0;
  size_t number = 0;
  for (size_t i = 0; i < size; ++i)
    number = number << 8 | BytesOf(bytes)[at + (big_endian ? i : size - 1 - i)];
  return number;
}

int KnownOrientation(size_t value) {
  return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

int OrientationInExif(std::string_view exif) {
  constexpr size_t kEntryBytes = 12;
  if (exif.starts_with(kExifMark)) exif.remove_prefix(kExifMark.size());
  const auto number = [&](size_t at, size_t size) {
    return NumberAt(exif, at, size, exif.starts_with("MM"));
  };
  const size_t directory = number(4, 4);
  for (size_t i = 0; i < number(directory, 2); ++i) {
    const size_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) == TIFFTAG_ORIENTATION) return KnownOrientation(number(entry + 8, 2));
  }
  return 1;
}

std::string_view ExifOfJpeg(std::string_view file) {
  for (size_t at = 2; Slice(file, at).starts_with('\xFF');) {
    const size_t size = NumberAt(file, at + 2, 2, /*big_endian=*/true);
    const std::string_view content = Slice(Slice(file, at + 2, size), 2);
    if (Slice(file, at + 1, 1) == "\xE1" && content.starts_with(kExifMark)) return content;
    at += size + 2;
  }
  return "";
}

std::string_view ExifOfPng(std::string_view file) {
  for (size_t at = 8; at < file.size();) {
    const size_t size = NumberAt(file, at, 4, /*big_endian=*/true);
    if (Slice(file, at + 4, 4) == "eXIf") return Slice(file, at + 8, size);
    at += size + 12;
  }
  return "";
}

std::string_view ExifOfWebp(std::string_view file) {
  for (size_t at = 12; at < file.size();) {
    const size_t size = NumberAt(file, at + 4, 4, /*big_endian=*/false);
    if (Slice(file, at, 4) == "EXIF") return Slice(file, at + 8, size);
    at += size + size % 2 + 8;
  }
  return "";
}

absl::Status CheckPixelCount(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) return Damaged("image");
  if (width <= kMaxPixels / height) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat("It has ", width, " × ", height,
                                                   " pixels, and the limit is ",
                                                   kMaxPixels / 1'000'000, " million."));
}

absl::StatusOr<Raster> WhiteRaster(int64_t width, int64_t height) {
  RETURN_IF_ERROR(CheckPixelCount(width, height));
  return Raster{static_cast<int>(width), static_cast<int>(height),
                std::vector<uint8_t>(width * height * Raster::kPixelBytes, 255)};
}

// Replaces each colour by `blend` of it and its pixel's fourth byte.
template <typename Blend>
void BlendFourthByte(Raster& raster, const Blend& blend) {
  for (size_t at = 0; at < raster.bytes.size(); at += Raster::kPixelBytes) {
    const int fourth = raster.bytes[at + 3];
    if (fourth == 255) continue;
    for (uint8_t& colour : std::span(&raster.bytes[at], 3))
      colour = static_cast<uint8_t>(blend(colour, fourth));
  }
}

int OverWhite(int colour, int alpha) { return colour * alpha / 255 + 255 - alpha; }

absl::StatusOr<DecodedImage> DecodeJpeg(std::string_view file, const Region& region) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  void* jpeg = owner.get();
  const auto is_fatal = [&](int result) {
    return result != 0 && tj3GetErrorCode(jpeg) == TJERR_FATAL;
  };
  if (is_fatal(tj3DecompressHeader(jpeg, BytesOf(file), file.size()))) return Damaged("JPEG");
  const int width = tj3Get(jpeg, TJPARAM_JPEGWIDTH);
  const int height = tj3Get(jpeg, TJPARAM_JPEGHEIGHT);
  RETURN_IF_ERROR(CheckPixelCount(width, height));
  DecodedImage image{.orientation = OrientationInExif(ExifOfJpeg(file)), .photograph = true};

  // Halving while decoding saves most of the time and memory.
  const PixelBox box = image.is_transposed() ? PixelBox::Of(region, height, width)
                                             : PixelBox::Of(region, width, height);
  tjscalingfactor scale = {1, 1};
  while (scale.denom < 8 && tj3Get(jpeg, TJPARAM_LOSSLESS) == 0 &&
         std::max(box.width, box.height) / scale.denom >= 2 * kLongestSide) {
    scale.denom *= 2;
  }
  tj3SetScalingFactor(jpeg, scale);
  image.reduced = scale.denom > 1;
  ASSIGN_OR_RETURN(image.raster, WhiteRaster(TJSCALED(width, scale), TJSCALED(height, scale)));

  const int space = tj3Get(jpeg, TJPARAM_COLORSPACE);
  const bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
  const int result = tj3Decompress8(jpeg, BytesOf(file), file.size(), image.raster.bytes.data(), 0,
                                    inks ? TJPF_CMYK : TJPF_RGBA);
  if (is_fatal(result)) return Damaged("JPEG");
  image.damaged = result != 0;
  // JPEG stores inks inverted.
  if (inks) BlendFourthByte(image.raster, [](int ink, int black) { return ink * black / 255; });
  return image;
}

absl::StatusOr<DecodedImage> DecodePng(std::string_view file) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const absl::Cleanup release = [&png] { png_image_free(&png); };
  if (png_image_begin_read_from_memory(&png, file.data(), file.size()) == 0) return Damaged("PNG");
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  DecodedImage image{.orientation = OrientationInExif(ExifOfPng(file))};
  ASSIGN_OR_RETURN(image.raster, WhiteRaster(png.width, png.height));
  if (png_image_finish_read(&png, nullptr, image.raster.bytes.data(), 0, nullptr) == 0)
    return Damaged("PNG");
  BlendFourthByte(image.raster, OverWhite);
  return image;
}

absl::StatusOr<DecodedImage> DecodeWebp(std::string_view file) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(BytesOf(file), file.size(), &width, &height) == 0) return Damaged("WebP");
  DecodedImage image{.orientation = OrientationInExif(ExifOfWebp(file)), .photograph = true};
  ASSIGN_OR_RETURN(image.raster, WhiteRaster(width, height));
  std::vector<uint8_t>& bytes = image.raster.bytes;
  if (WebPDecodeRGBAInto(BytesOf(file), file.size(), bytes.data(), bytes.size(),
                         width * static_cast<int>(Raster::kPixelBytes)) == nullptr) {
    return Damaged("WebP");
  }
  BlendFourthByte(image.raster, OverWhite);
  return image;
}

// What libtiff needs to read from memory.
class TiffInMemory {
 public:
  explicit TiffInMemory(std::string_view file) : file_(file) {}

  TIFF* Open() {
    return TIFFClientOpen(
        "image", "rm", this, Read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, Seek,
        [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return Of(self).file_.size(); },
        nullptr, nullptr);
  }

 private:
  static TiffInMemory& Of(thandle_t self) { return *static_cast<TiffInMemory*>(self); }

  static tmsize_t Read(thandle_t self, void* into, tmsize_t size) {
    const size_t read = Slice(Of(self).file_, Of(self).at_).copy(static_cast<char*>(into), size);
    Of(self).at_ += read;
    return static_cast<tmsize_t>(read);
  }

  static toff_t Seek(thandle_t self, toff_t offset, int whence) {
    TiffInMemory& tiff = Of(self);
    if (whence != SEEK_SET) offset += whence == SEEK_CUR ? tiff.at_ : tiff.file_.size();
    tiff.at_ = offset;
    return offset;
  }

  std::string_view file_;
  size_t at_ = 0;
};

absl::StatusOr<DecodedImage> DecodeTiff(std::string_view file, int page) {
  TiffInMemory source(file);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> owner(source.Open(), TIFFClose);
  TIFF* tiff = owner.get();
  if (tiff == nullptr) return Damaged("TIFF");
  DecodedImage image{.page_count = static_cast<int>(TIFFNumberOfDirectories(tiff))};
  RETURN_IF_ERROR(CheckPage(page, image.page_count));
  if (TIFFSetDirectory(tiff, page - 1) == 0) return Damaged("TIFF");
  uint32_t width = 0;
  uint32_t height = 0;
  uint16_t orientation = ORIENTATION_TOPLEFT;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
  image.orientation = KnownOrientation(orientation);
  ASSIGN_OR_RETURN(image.raster, WhiteRaster(width, height));
  static_assert(std::endian::native == std::endian::little, "libtiff packs red lowest.");
  // libtiff mirrors but cannot turn, so it is asked for the rows as they are stored.
  if (TIFFReadRGBAImageOriented(tiff, width, height,
                                reinterpret_cast<uint32_t*>(image.raster.bytes.data()),
                                image.orientation, /*stop_on_error=*/1) == 0) {
    return Damaged("TIFF");
  }
  // Its colours are multiplied by alpha already.
  BlendFourthByte(image.raster,
                  [](int colour, int alpha) { return std::min(255, colour + 255 - alpha); });
  return image;
}

}  // namespace

absl::StatusOr<DecodedImage> DecodeImage(std::string_view file, int page, const Region& region) {
  for (const std::string_view mark : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (file.starts_with(mark)) return DecodeTiff(file, page);
  }
  RETURN_IF_ERROR(CheckPage(page, 1));
  if (file.starts_with("\xFF\xD8\xFF")) return DecodeJpeg(file, region);
  if (file.starts_with("\x89PNG")) return DecodePng(file);
  if (file.starts_with("RIFF") && Slice(file, 8, 4) == "WEBP") return DecodeWebp(file);
  return Invalid("It is damaged, or not a JPEG, PNG, TIFF, WebP or PDF file.");
}

std::string EncodeJpeg(const Raster& raster) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  tj3Set(jpeg.get(), TJPARAM_QUALITY, 85);
  tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_420);
  uint8_t* bytes = nullptr;
  size_t size = 0;
  const absl::Cleanup release = [&bytes] { tj3Free(bytes); };
  if (tj3Compress8(jpeg.get(), raster.bytes.data(), raster.width, 0, raster.height, TJPF_RGBX,
                   &bytes, &size) != 0) {
    return "";
  }
  return {bytes, bytes + size};
}

std::string EncodePng(const Raster& raster) {
  std::vector<uint8_t> colours;
  colours.reserve(raster.bytes.size());
  for (size_t at = 0; at < raster.bytes.size(); ++at) {
    if (at % Raster::kPixelBytes != 3) colours.push_back(raster.bytes[at]);
  }
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<uint32_t>(raster.width),
                .height = static_cast<uint32_t>(raster.height),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  size_t size = 2 * raster.bytes.size() + 1024;
  std::string file(size, '\0');
  if (png_image_write_to_memory(&png, file.data(), &size, 0, colours.data(), 0, nullptr) == 0)
    return "";
  file.resize(size);
  return file;
}

}  // namespace gramps_mcp::tree_service::library
