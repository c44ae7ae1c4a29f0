#include "tests/support/test_support.h"
#include "tree-service/toolsets/library/raster.h"

namespace gramps_mcp::tree_service::library {
namespace {

// Red, green, blue and white quarters, in reading order.
Raster FlagRaster(int width, int height) {
  Raster flag{width, height};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int quarter = (y < height / 2 ? 0 : 2) + (x < width / 2 ? 0 : 1);
      for (int part = 0; part < 4; ++part)
        flag.bytes.push_back(quarter == part || quarter == 3 ? 255 : 0);
    }
  }
  return flag;
}

// "32×16 RGBW": the size, and the colours at the middles of the quarters.
std::string SizeAndQuarters(const Picture& picture) {
  const Raster raster = Must(DecodeImage(picture.bytes, 1, {})).raster;
  std::string text = absl::StrCat(picture.width, "×", picture.height, " ");
  for (const int y : {raster.height / 4, raster.height * 3 / 4}) {
    for (const int x : {raster.width / 4, raster.width * 3 / 4}) {
      const uint8_t* pixel = &raster.bytes[(y * raster.width + x) * Raster::kPixelBytes];
      text += "KBG?R??W"[pixel[0] / 128 * 4 + pixel[1] / 128 * 2 + pixel[2] / 128];
    }
  }
  return text;
}

TEST(PictureTest, EveryExifOrientationIsShownUpright) {
  using std::string_literals::operator""s;
  for (char orientation = 1;
       const char* upright : {"32×16 RGBW", "32×16 GRWB", "32×16 WBGR", "32×16 BWRG", "16×32 RBGW",
                              "16×32 BRWG", "16×32 WGBR", "16×32 GWRB"}) {
    const std::string exif =
        "\xFF\xE1\0\036Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + orientation++ +
        "\0\0"s;
    EXPECT_EQ(
        SizeAndQuarters(Must(RenderImage(EncodeJpeg(FlagRaster(32, 16)).insert(2, exif), 1, {}))),
        upright);
  }
}

TEST(PictureTest, LargeScanIsScaledButARegionOfItIsNot) {
  const std::string scan = EncodePng(FlagRaster(3136, 4));
  const Picture whole = Must(RenderImage(scan, 1, {}));
  EXPECT_EQ(SizeAndQuarters(whole), "1568×2 RGBW");
  EXPECT_TRUE(whole.reduced);
  const Picture part = Must(RenderImage(scan, 1, {50, 0, 75, 50}));
  EXPECT_EQ(SizeAndQuarters(part), "784×2 GGGG");
  EXPECT_FALSE(part.reduced);
}

TEST(PictureTest, ImageHasOnePage) {
  EXPECT_THAT(RenderImage(EncodePng(FlagRaster(2, 2)), 2, {}),
              FailsWith("1 page, so there is no page 2"));
}

TEST(PictureTest, DamagedOrUnknownFileIsAnError) {
  EXPECT_THAT(RenderImage(EncodePng(FlagRaster(32, 16)).substr(0, 70), 1, {}),
              FailsWith("damaged PNG"));
  EXPECT_THAT(RenderImage("RIFF....WEBPVP8 rubbish", 1, {}), FailsWith("damaged WebP"));
  EXPECT_THAT(RenderImage("GIF89a", 1, {}), FailsWith("not a JPEG, PNG, TIFF, WebP or PDF"));
}

}  // namespace
}  // namespace gramps_mcp::tree_service::library
