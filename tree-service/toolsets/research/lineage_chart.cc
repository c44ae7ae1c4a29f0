#include "tree-service/toolsets/research/lineage_chart.h"

#include "common/base/crypto.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr std::string_view kChartPage =
#include "chart.html.inc"
    ;

// Changes with the page, since clients cache it by this address.
const std::string& ChartUri() {
  static const std::string kUri =
      absl::StrCat("ui://gramps-mcp/lineage-", Sha256Hex(kChartPage).substr(0, 12), ".html");
  return kUri;
}

}  // namespace

Json ChartMeta() {
  // Some hosts read only the older, flat key.
  return {{"ui", {{"resourceUri", ChartUri()}}}, {"ui/resourceUri", ChartUri()}};
}

catalog::Resource LineageChart() {
  return {.uri = ChartUri(),
          .mime_type = std::string(catalog::kAppMimeType),
          .toolset = kToolset,
          .access = catalog::Access::kView,
          .listed = false,
          .meta = {{"ui", {{"prefersBorder", true}}}},
          .read = [](const catalog::Call& /*call*/, const catalog::Choices& /*choices*/) {
            return std::string(kChartPage);
          }};
}

}  // namespace gramps_mcp::tree_service::research
