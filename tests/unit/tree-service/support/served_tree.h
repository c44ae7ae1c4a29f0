#pragma once

#include "common/catalog/catalog.h"
#include "tests/support/test_support.h"
#include "tests/support/tree_builder.h"
#include "tree-service/privacy/tree_version.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service {

// Records that equal those of `earlier` are shared with it, as in a replica.
std::shared_ptr<const Snapshot> SnapshotOf(const TreeBuilder& tree,
                                           const Snapshot* earlier = nullptr);

// One tree, "test", behind a catalog as tree-service serves it, with no backend. A test adds the
// toolset that it is about to `catalog()`.
class ServedTree {
 public:
  explicit ServedTree(const TreeBuilder& tree = {});

  // Makes the tree hold these records, as if it had been edited in Gramps.
  void Update(const TreeBuilder& tree);

  // The result's JSON. For an error it is {"error": message}, and for mere text {"text": text}.
  Json Call(const std::string& tool, const Json& arguments = Json::object());
  absl::StatusOr<catalog::ToolResult> CallForResult(const std::string& tool, const Json& arguments);

  SharedView view(PrivacyPolicy policy = {}) const;
  v1::Rights& rights() { return (*call.caller.mutable_trees())["test"]; }
  TestClock& clock() { return clock_; }
  TreeReader& reader() { return reader_; }
  catalog::Catalog& catalog() { return catalog_; }

  catalog::Call call;  // At first by "ann", who has every right and from whom nothing is hidden.

  // Answers what a tool asks of Gramps besides a login and the types. Unset, Gramps is unavailable.
  std::function<absl::StatusOr<gramps::GrampsReply>(const gramps::GrampsRequest&)> on_gramps;

 private:
  TestClock clock_;
  std::unique_ptr<store::Store> store_;
  gramps::Trees trees_;
  std::shared_ptr<const TreeVersion> version_;
  TreeReader reader_;
  catalog::Catalog catalog_;
};

}  // namespace gramps_mcp::tree_service
