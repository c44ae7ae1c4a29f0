#include "tree-service/toolsets/library/pdf.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "re2/re2.h"
#include "tree-service/toolsets/library/subprocess.h"

namespace gramps_mcp::tree_service::library {
namespace {

constexpr absl::Duration kTimeForText = absl::Seconds(60);
constexpr double kPointsPerInch = 72;
constexpr double kFinestDotsPerInch = 2400;  // Microfilm is scanned no finer.
constexpr size_t kMaxHeadings = 5000;
constexpr size_t kHeadingBytes = 200;

absl::StatusOr<std::string> FindPoppler(std::string_view program) {
  if (std::string file = FindInstalled({program}); !file.empty()) return file;
  return absl::FailedPreconditionError(
      absl::StrCat("PDF files cannot be read, because the server lacks Poppler's ", program,
                   ". Its operator must install poppler-utils."));
}

absl::StatusOr<std::string> RunPoppler(ChildCommand command, std::string_view file,
                                       const Deadline& deadline) {
  ASSIGN_OR_RETURN(command.program, FindPoppler(command.program));
  ASSIGN_OR_RETURN(ChildOutcome child, RunChild(command, file, deadline));
  if (child.succeeded) return std::move(child.output);
  return absl::DataLossError(absl::StrContains(child.errors, "Incorrect password")
                                 ? "It is a PDF that is locked with a password."
                                 : "It is a damaged PDF, or needs too much memory to read.");
}

// What follows `label` in pdfinfo's report. The last match counts, because the file's own metadata
// comes first and may contain the label.
std::string_view Reported(std::string_view report, std::string_view label) {
  const size_t at = report.rfind(label);
  if (at == std::string_view::npos) return "";
  report.remove_prefix(at + label.size());
  return report.substr(0, report.find('\n'));
}

// The width and height of the upright page, in points.
absl::StatusOr<std::pair<double, double>> SizeOfPage(std::string_view file, const std::string& page,
                                                     const Deadline& deadline) {
  ASSIGN_OR_RETURN(const std::string report,
                   RunPoppler({"pdfinfo", {"-f", page, "-l", page, "-"}}, file, deadline));
  static const LazyRE2 kSize = {R"((?s).*\nPage +\d+ size: +(\S+) x (\S+) pts.*? rot: +(\d+))"};
  double width = 0;
  double height = 0;
  int rotation = 0;
  if (!RE2::PartialMatch(report, *kSize, &width, &height, &rotation) || !(width >= 1) ||
      !(height >= 1) || width + height > 1e6) {
    return absl::DataLossError("That page of the PDF is damaged.");
  }
  return rotation % 180 == 0 ? std::pair(width, height) : std::pair(height, width);
}

Json HeadingsIn(std::string_view xml) {
  static const LazyRE2 kTag = {R"re(<(/?)outline>|<(item)(?: page="(\d{1,9})")?>([^<]*)</item>)re"};
  Json headings = Json::array();
  std::string closing;
  std::string item;
  std::string page;
  std::string title;
  for (int level = 0; headings.size() < kMaxHeadings &&
                      RE2::FindAndConsume(&xml, *kTag, &closing, &item, &page, &title);) {
    if (item.empty()) {
      level += closing.empty() ? 1 : -1;
      continue;
    }
    title = absl::StrReplaceAll(title, {{"&lt;", "<"},
                                        {"&gt;", ">"},
                                        {"&amp;", "&"},
                                        {"&quot;", "\""},
                                        {"&#34;", "\""},
                                        {"&#160;", " "}});
    absl::RemoveExtraAsciiWhitespace(&title);
    headings.push_back({{"title", Shorten(title, kHeadingBytes)}, {"level", level}});
    if (int number = 0; absl::SimpleAtoi(page, &number)) headings.back()["page"] = number;
  }
  return headings;
}

}  // namespace

absl::Status CheckPoppler() {
  for (const char* program : {"pdfinfo", "pdftotext", "pdftohtml", "pdftoppm"})
    RETURN_IF_ERROR(FindPoppler(program).status());
  return absl::OkStatus();
}

absl::StatusOr<int> CountPdfPages(std::string_view file, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const std::string report, RunPoppler({"pdfinfo", {"-"}}, file, deadline));
  int count = 0;
  if (absl::SimpleAtoi(Reported(report, "Pages:"), &count) && count > 0) return count;
  return absl::DataLossError("It is a PDF without pages.");
}

absl::StatusOr<Document> DocumentOfPdf(std::string_view file, const Deadline& deadline) {
  Document document;
  ASSIGN_OR_RETURN(document.page_count, CountPdfPages(file, deadline));
  RETURN_IF_ERROR(CheckPageCount(document.page_count));
  ASSIGN_OR_RETURN(
      const std::string text,
      RunPoppler({"pdftotext", {"-enc", "UTF-8", "-", "-"}, kTimeForText, kMaxTextBytes}, file,
                 deadline));
  for (const std::string_view page :
       absl::StrSplit(text, absl::MaxSplits('\f', document.page_count)))
    document.pages.emplace_back(absl::StripAsciiWhitespace(page));
  document.pages.resize(document.page_count);

  // pdftohtml gives the whole outline even for one page. If it fails, the text is still returned.
  const absl::StatusOr<std::string> xml = RunPoppler(
      {"pdftohtml", {"-xml", "-i", "-nodrm", "-stdout", "-f", "1", "-l", "1", "-", "unused"}}, file,
      deadline);
  RETURN_IF_ERROR(deadline.Check());
  if (xml.ok()) document.contents = HeadingsIn(*xml);
  return document;
}

absl::StatusOr<std::string> PdfPageForOcr(std::string_view file, int page,
                                          const Deadline& deadline) {
  const std::string number = absl::StrCat(page);
  ASSIGN_OR_RETURN(
      const std::string own,
      RunPoppler({"pdftotext", {"-f", number, "-l", number, "-", "-"}}, file, deadline));
  if (!absl::StripAsciiWhitespace(own).empty()) return "";
  ASSIGN_OR_RETURN(const auto size, SizeOfPage(file, number, deadline));
  // Scanners give a page any size, so a small one is drawn larger than its 300 dots an inch.
  const double side = std::clamp<double>(std::max(size.first, size.second) / kPointsPerInch * 300,
                                         kLongestOcrSide * 0.6, kLongestOcrSide);
  return RunPoppler({"pdftoppm",
                     {"-gray", "-cropbox", "-singlefile", "-f", number, "-l", number, "-scale-to",
                      absl::StrCat(std::lround(side)), "-"}},
                    file, deadline);
}

absl::StatusOr<Picture> PictureOfPdf(std::string_view file, int page, const Region& region,
                                     const Deadline& deadline) {
  ASSIGN_OR_RETURN(const int page_count, CountPdfPages(file, deadline));
  RETURN_IF_ERROR(CheckPage(page, page_count));
  const std::string number = absl::StrCat(page);
  ASSIGN_OR_RETURN(const auto size, SizeOfPage(file, number, deadline));
  const auto [width, height] = size;
  const double longest_points =
      std::max(width * (region.right - region.left), height * (region.bottom - region.top)) / 100;
  const double dots_per_point =
      std::min(kLongestSide / longest_points, kFinestDotsPerInch / kPointsPerInch);
  const auto dots = [&](double points) {
    return std::max(1, static_cast<int>(std::lround(points * dots_per_point)));
  };
  const PixelBox box = PixelBox::Of(region, dots(width), dots(height));
  Picture picture{.mime_type = "image/jpeg",
                  .width = std::min(box.width, kLongestSide),
                  .height = std::min(box.height, kLongestSide),
                  .page_count = page_count,
                  .reduced = longest_points >= std::max(width, height)};
  const std::vector<std::string> arguments = absl::StrSplit(
      absl::StrCat("-jpeg -jpegopt quality=85 -cropbox -singlefile -f ", page, " -l ", page, " -r ",
                   dots_per_point * kPointsPerInch, " -x ", box.left, " -y ", box.top, " -W ",
                   picture.width, " -H ", picture.height, " -"),
      ' ');
  ASSIGN_OR_RETURN(picture.bytes, RunPoppler({"pdftoppm", arguments}, file, deadline));
  if (picture.bytes.empty()) return absl::DataLossError("That page of the PDF is damaged.");
  return picture;
}

}  // namespace gramps_mcp::tree_service::library
