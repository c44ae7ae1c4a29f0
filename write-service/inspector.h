#pragma once

#include <map>
#include <memory>
#include <set>

#include "common/catalog/tool.h"
#include "common/model/redaction.h"
#include "write-service/plan/rules.h"

namespace grpc {
class Channel;
}

namespace gramps_mcp::write_service {

// What only tree-service, which holds the whole tree, can tell about a plan. Safe for concurrent
// use.
class Inspector {
 public:
  virtual ~Inspector() = default;

  // How much of each record is seen where the living are hidden. Those left out are hidden.
  virtual absl::StatusOr<std::map<model::RecordKey, model::Visibility>> LookUpVisibility(
      const catalog::Call& call, const std::string& tree,
      const std::set<model::RecordKey>& keys) = 0;

  // Adds the cautions about look-alikes and dates to the previews, or one saying that the
  // check was skipped.
  virtual void AddCautions(const catalog::Call& call, const std::string& tree, v1::Plan& plan) = 0;

  struct NamedPlace {
    std::string handle;
    std::string label;  // With its id.
  };
  // The places that `name` may mean.
  virtual absl::StatusOr<std::vector<NamedPlace>> PlacesNamed(const catalog::Call& call,
                                                              const std::string& tree,
                                                              const std::string& name) = 0;

  // What each rule reaches among the records that the caller sees.
  virtual absl::StatusOr<AllRuleMatches> MatchRules(const catalog::Call& call,
                                                    const std::string& tree,
                                                    const std::vector<v1::Rule>& rules) = 0;

  // The result of the tool `view_media`.
  virtual absl::StatusOr<catalog::ToolResult> ViewMedia(const catalog::Call& call,
                                                        const std::string& tree,
                                                        Json arguments) = 0;
};

// `channel` is null if no tree-service is configured.
std::unique_ptr<Inspector> MakeInspector(const std::shared_ptr<grpc::Channel>& channel);

}  // namespace gramps_mcp::write_service
