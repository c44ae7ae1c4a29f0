#include "tree-service/toolsets/research/lineage_chart.h"

#include "common/base/crypto.h"
#include "tree-service/toolsets/research/toolset.h"

namespace gramps_mcp::tree_service::research {

constexpr std::string_view kChartPage =
#include "chart.html.inc"
    ;

const std::string& ChartUri() {
  static const std::string kUri =
      absl::StrCat("ui://gramps-mcp/lineage-", Sha256Hex(kChartPage).substr(0, 12), ".html");
  return kUri;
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
