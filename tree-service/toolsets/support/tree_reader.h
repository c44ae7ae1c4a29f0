#pragma once

#include <functional>

#include "common/base/clock.h"
#include "common/catalog/caller.h"
#include "common/catalog/declare.h"
#include "common/gramps/trees.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service {

// How long a prompt or a resource, which cannot report progress, waits for a tree to load.
inline constexpr absl::Duration kPatienceWithoutProgress = absl::Seconds(20);

// The gateway calls a tool again while its tree loads, so a tool waits only a moment.
inline constexpr absl::Duration kPatienceOfTools = absl::Seconds(1);

inline PrivacyPolicy PolicyFor(const v1::Rights& rights) {
  return {rights.hide_private(), rights.hide_living()};
}

// What every toolset reads from. Safe for concurrent use. All references must outlive it.
class TreeReader {
 public:
  // Gives the current view of a tree, or fails as `Replica::AwaitView` does.
  using ViewSource = std::function<absl::StatusOr<SharedView>(
      const std::string& tree, PrivacyPolicy, absl::Duration patience, const Deadline&)>;

  TreeReader(const gramps::Trees& trees, store::Store& store, Clock& clock, ViewSource views)
      : trees_(trees), store_(store), clock_(clock), views_(std::move(views)) {}

  // The tree as this caller may see it.
  absl::StatusOr<SharedView> OpenView(const catalog::Call& call, const std::string& tree,
                                      absl::Duration patience) const;
  absl::StatusOr<SharedView> OpenView(const catalog::ToolCall& call) const {
    return OpenView(call.call, call.tree, kPatienceOfTools);
  }

  const gramps::Trees& trees() const { return trees_; }
  store::Store& store() const { return store_; }
  Clock& clock() const { return clock_; }

 private:
  const gramps::Trees& trees_;
  store::Store& store_;
  Clock& clock_;
  const ViewSource views_;
};

// `tool` as one that `answer(view, call, arguments)` works out, as JSON, from the caller's view.
// Such a tool needs no privacy rules of its own. `reader` must outlive it.
template <typename Declared, typename Answer>
catalog::Tool OnView(catalog::Tool tool, const TreeReader& reader, Answer answer) {
  tool.access = catalog::Access::kView;
  return catalog::WithArguments<Declared>(
      std::move(tool),
      [&reader, answer = std::move(answer)](
          const catalog::ToolCall& call,
          const Declared& arguments) -> absl::StatusOr<catalog::ToolResult> {
        ASSIGN_OR_RETURN(const SharedView view, reader.OpenView(call));
        ASSIGN_OR_RETURN(const Json result, absl::StatusOr<Json>(answer(*view, call, arguments)));
        return catalog::StructuredResult(result);
      });
}

}  // namespace gramps_mcp::tree_service
