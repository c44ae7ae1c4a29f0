#include "tree-service/toolsets/library/image.h"

#include <cmath>
#include <filesystem>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/base/crypto.h"
#include "common/port/child_process.h"
#include "common/uploads/file_type.h"
#include "re2/re2.h"
#include "tree-service/toolsets/library/subprocess.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr int64_t kMaxPixels = 120'000'000;
constexpr size_t kLargestPngBytes = 500'000;  // Beyond this, JPEG serves better.

// Version 6 calls it `convert`.
absl::StatusOr<std::string> FindImageMagick() {
  if (std::string program = FindInstalled({"magick", "convert"}); !program.empty()) return program;
  return absl::FailedPreconditionError(
      "Pictures cannot be shown or read, because the server lacks ImageMagick. Its operator must "
      "install imagemagick.");
}

// A page as it is seen, upright.
struct ImagePage {
  int width = 0;
  int height = 0;
  double stretch = 1;  // How much higher than wide a pixel is, as in a fax.
};

// The format is always named, so that ImageMagick never takes a file for one of its scripts.
class ImageFile {
 public:
  // `bytes` must outlive the result.
  static absl::StatusOr<ImageFile> Open(std::string_view bytes, const Deadline& deadline) {
    const std::optional<uploads::FileType> type = uploads::ImageTypeOf(bytes);
    if (!type) {
      return absl::UnimplementedError(absl::StrCat(
          "Its format cannot be shown. These can: ", uploads::kImageFormatsInWords, ", and PDF."));
    }
    ImageFile file(bytes, *type);
    RETURN_IF_ERROR(file.ListPages(deadline));
    return file;
  }

  const uploads::FileType& type() const { return type_; }
  int page_count() const { return static_cast<int>(pages_.size()); }

  // Gives the picture's size, and in `bytes` what ImageMagick writes with the options `output`.
  absl::StatusOr<Picture> Draw(int number, const Region& region, int longest_side,
                               std::string_view output, const Deadline& deadline) const {
    RETURN_IF_ERROR(CheckPage(number, page_count()));
    const ImagePage& page = pages_[number - 1];
    if (int64_t{page.width} * page.height > kMaxPixels) {
      return absl::ResourceExhaustedError(absl::StrCat("It has ", page.width, " × ", page.height,
                                                       " pixels, and the limit is ",
                                                       kMaxPixels / 1'000'000, " million."));
    }
    const PixelBox box = PixelBox::Of(region, page.width, page.height);
    const double width = box.width / std::min(page.stretch, 1.0),
                 height = box.height * std::max(page.stretch, 1.0);
    const double scale = std::min(1.0, longest_side / std::max(width, height));
    const auto scaled = [&](double size) {
      return std::max(1, static_cast<int>(std::lround(size * scale)));
    };
    Picture picture{.width = scaled(width),
                    .height = scaled(height),
                    .page_count = page_count(),
                    .reduced = scale < 1};
    // A JPEG that is wanted whole can be shrunk while it is decoded.
    const bool is_whole = box.width == page.width && box.height == page.height;
    const std::string before =
        is_whole && scale < 0.5 ? absl::StrFormat("-define jpeg:size=%1$dx%1$d", longest_side) : "";
    const std::string crop = is_whole ? ""
                                      : absl::StrFormat("-crop %dx%d+%d+%d +repage", box.width,
                                                        box.height, box.left, box.top);
    ASSIGN_OR_RETURN(
        ChildOutcome child,
        Run(absl::StrFormat("%s %s[%d] -auto-orient +repage %s -resize %dx%d! -colorspace sRGB "
                            "-background white -alpha remove -strip -depth 8 %s",
                            before, Input(), number - 1, crop, picture.width, picture.height,
                            output),
            deadline));
    picture.bytes = std::move(child.output);
    picture.damaged =
        !child.succeeded || RE2::PartialMatch(child.errors, "(?i)premature|corrupt|insufficient");
    return picture;
  }

 private:
  ImageFile(std::string_view bytes, uploads::FileType type) : bytes_(bytes), type_(type) {}

  std::string Input() const { return absl::StrCat(type_.format, ":", port::kChildsInput); }

  // Only a TIFF has pages. Further pictures in the others are frames or previews.
  absl::Status ListPages(const Deadline& deadline) {
    ASSIGN_OR_RETURN(const ChildOutcome child,
                     Run(absl::StrCat("-ping ", Input(), type_.format == "tiff" ? "" : "[0]",
                                      " -format %w,%h,%[orientation],%x,%y; info:-"),
                         deadline));
    std::string_view report = child.output;
    std::string orientation;
    double across = 0, down = 0;
    for (ImagePage page;
         RE2::FindAndConsume(&report, R"((\d+),(\d+),(\w*),([\d.e+]+)[^,]*,([\d.e+]+)[^;]*;)",
                             &page.width, &page.height, &orientation, &across, &down);) {
      // Only a fax has oblong pixels, and within this ratio. Elsewhere the resolution is a mistake.
      page.stretch =
          type_.format == "tiff" && across < 4.1 * down && down < 4.1 * across ? across / down : 1;
      if (std::abs(page.stretch - 1) < 0.01) page.stretch = 1;
      const bool is_on_its_side =
          orientation.starts_with("Left") || orientation.starts_with("Right");
      pages_.push_back(is_on_its_side ? ImagePage{page.height, page.width, 1 / page.stretch}
                                      : page);
    }
    return pages_.empty() || pages_[0].width == 0 || pages_[0].height == 0 ? Failure("")
                                                                           : absl::OkStatus();
  }

  // What does not fit in memory goes to a folder of its own, so that a killed child leaves nothing.
  absl::StatusOr<ChildOutcome> Run(const std::string& options, const Deadline& deadline) const {
    ChildCommand command{
        .arguments = absl::StrSplit(absl::StrCat("-limit memory 512MiB -limit map 0 ", options),
                                    ' ', absl::SkipEmpty()),
        .time_limit = absl::Seconds(40),
        .memory_bytes = uint64_t{2} << 30,
        .file_bytes = uint64_t{2} << 30};
    ASSIGN_OR_RETURN(command.program, FindImageMagick());
    std::error_code ignored;
    const std::filesystem::path scratch =
        std::filesystem::temp_directory_path(ignored) / ("gramps-mcp-" + RandomHex(8));
    std::filesystem::create_directory(scratch, ignored);
    const absl::Cleanup remove = [&] { std::filesystem::remove_all(scratch, ignored); };
    command.arguments.insert(command.arguments.begin(),
                             {"-define", "registry:temporary-path=" + scratch.string()});
    ASSIGN_OR_RETURN(ChildOutcome child, RunChild(command, bytes_, deadline));
    if (child.output.empty()) return Failure(child.errors);
    return child;
  }

  absl::Status Failure(std::string_view errors) const {
    const std::string format = absl::AsciiStrToUpper(type_.mime.substr(type_.mime.find('/') + 1));
    if (RE2::PartialMatch(errors,
                          "(?i)no decode delegate|unsupported (?:codec|feature)|not "
                          "configured|security policy|plugin")) {
      return absl::UnimplementedError(
          absl::StrCat("The server's ImageMagick cannot read this kind of ", format, " file."));
    }
    if (RE2::PartialMatch(
            errors,
            "(?i)resources exhausted|exceeds limit|memory allocation|pixel cache|extend cache"))
      return absl::ResourceExhaustedError("It has too many pixels for the server's ImageMagick.");
    return absl::DataLossError(absl::StrCat("It is a damaged ", format, " file."));
  }

  std::string_view bytes_;
  uploads::FileType type_;
  std::vector<ImagePage> pages_;
};

}  // namespace

absl::Status CheckImageMagick() { return FindImageMagick().status(); }

absl::StatusOr<int> CountImagePages(std::string_view file, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const ImageFile image, ImageFile::Open(file, deadline));
  return image.page_count();
}

absl::StatusOr<Picture> PictureOfImage(std::string_view file, int page, const Region& region,
                                       const Deadline& deadline) {
  constexpr std::string_view kAsJpeg = "-type TrueColor -interlace none -quality 85 jpeg:-";
  ASSIGN_OR_RETURN(const ImageFile image, ImageFile::Open(file, deadline));
  const bool is_photograph = image.type().is_photograph;
  ASSIGN_OR_RETURN(Picture picture,
                   image.Draw(page, region, kLongestSide,
                              is_photograph ? kAsJpeg : "-interlace none png24:-", deadline));
  picture.mime_type = is_photograph ? "image/jpeg" : "image/png";
  if (is_photograph || picture.bytes.size() <= kLargestPngBytes) return picture;
  ASSIGN_OR_RETURN(const ImageFile png, ImageFile::Open(picture.bytes, deadline));
  ASSIGN_OR_RETURN(Picture smaller, png.Draw(1, Region(), kLongestSide, kAsJpeg, deadline));
  picture.bytes = std::move(smaller.bytes);
  picture.mime_type = "image/jpeg";
  return picture;
}

absl::StatusOr<std::string> ImagePageForOcr(std::string_view file, int page,
                                            const Deadline& deadline) {
  ASSIGN_OR_RETURN(const ImageFile image, ImageFile::Open(file, deadline));
  ASSIGN_OR_RETURN(Picture picture,
                   image.Draw(page, Region(), kLongestOcrSide, "-colorspace Gray pgm:-", deadline));
  return std::move(picture.bytes);
}

}  // namespace gramps_mcp::tree_service::library
