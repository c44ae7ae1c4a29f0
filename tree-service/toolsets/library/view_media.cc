#include "tree-service/toolsets/library/library.h"
#include "tree-service/toolsets/library/media_arguments.h"

namespace gramps_mcp::tree_service::library {
namespace {

struct ViewMediaArguments : catalog::Arguments {
  std::string media = Required("media", MediaSchema());
  int page = PageNumber(Optional<int64_t>("page", PageSchema("Default 1.")), 1);
  std::optional<std::vector<double>> region = Optional<std::vector<double>>(
      "region", schema::List(schema::Of("number"), "[left, top, right, bottom] in percent."));
};

absl::StatusOr<Region> RegionOf(const ViewMediaArguments& arguments) {
  if (!arguments.region) return Region();
  const std::vector<double>& edges = *arguments.region;
  const auto spans = [](double from, double to) { return from >= 0 && from < to && to <= 100; };
  if (edges.size() == 4 && spans(edges[0], edges[2]) && spans(edges[1], edges[3]))
    return Region{edges[0], edges[1], edges[2], edges[3]};
  return Invalid(
      "`region` must be [left, top, right, bottom] in percent, from 0 to 100, with left < right "
      "and top < bottom. The top right quarter is [50, 0, 100, 50].");
}

std::string Caption(std::string_view label, int page, const Picture& picture) {
  return absl::StrCat(label, ", page ", page, " of ", picture.page_count, ", shown at ",
                      picture.width, " × ", picture.height, " pixels.",
                      picture.reduced ? " Ask for a region to see more detail." : "",
                      picture.damaged ? " The file is damaged, so a part may be missing." : "");
}

absl::StatusOr<catalog::ToolResult> ViewMedia(Library& library, const catalog::ToolCall& call,
                                              const ViewMediaArguments& arguments) {
  ASSIGN_OR_RETURN(const Region region, RegionOf(arguments));
  ASSIGN_OR_RETURN(const NamedFile named, library.Find(call, arguments.media));
  const std::string label = named.Label();
  const MediaFile& file = named.file;
  if (file.kind == FileKind::kText) return Invalid(label, " is a text file. Use read_document.");

  absl::StatusOr<Picture> picture =
      library.files().Draw(file, arguments.page, region, call.call.deadline);
  RETURN_IF_ERROR(Prefixed(picture.status(), label, ": "));
  catalog::ToolResult result;
  result.set_text(Caption(label, arguments.page, *picture));
  result.mutable_image()->set_mime_type(picture->mime_type);
  result.mutable_image()->set_page_count(picture->page_count);
  result.mutable_image()->set_data(std::move(picture->bytes));
  return result;
}

catalog::Tool ViewMediaTool(Library& library) {
  return catalog::WithArguments<ViewMediaArguments>(
      {.name = "view_media",
       .title = "View a scan or photo",
       .description = "Shows a picture or a PDF page, upright and scaled. "
                      "For small writing, ask for a region."},
      std::bind_front(ViewMedia, std::ref(library)));
}

const catalog::Listed<Library> kViewMedia(3, ViewMediaTool);

}  // namespace

}  // namespace gramps_mcp::tree_service::library
