#include "tests/unit/tree-service/support/served_tree.h"

#include "common/store/sqlite_store.h"
#include "tests/support/scripted_gramps.h"

namespace gramps_mcp::tree_service {

std::shared_ptr<const Snapshot> SnapshotOf(const TreeBuilder& tree, const Snapshot* earlier) {
  std::vector<SharedRecord> records;
  for (const auto& [key, stored] : tree.records()) {
    const auto record = std::make_shared<const Record>(key.type, stored, BuiltInTypes());
    const SharedRecord old = earlier != nullptr ? earlier->Find(key.type, key.handle) : nullptr;
    records.push_back(old && *old == *record ? old : record);
  }
  return std::make_shared<const Snapshot>(std::move(records),
                                          Dialect{Collation("en", true), true, true});
}

ServedTree::ServedTree(const TreeBuilder& tree)
    : store_(Must(store::OpenSqliteStore(":memory:", clock_))),
      trees_({{.id = "test",
               .name = "Test",
               .url = "https://gramps.example.org",
               .username = "owner"}},
             ConnectToScript([this](const gramps::GrampsRequest& request) {
               return on_gramps ? on_gramps(request)
                                : absl::UnavailableError("There is no Gramps.");
             }),
             *store_, clock_),
      version_(std::make_shared<const TreeVersion>(SnapshotOf(tree), DayOf(clock_.TimeNow()))),
      reader_(trees_, *store_, clock_,
              [this](const std::string& /*tree*/, PrivacyPolicy policy, absl::Duration /*patience*/,
                     const Deadline& /*deadline*/) { return view(policy); }),
      catalog_([this] { return trees_.Ids(); },
               {catalog::kToolsets.begin(), catalog::kToolsets.end()}, clock_) {
  call.caller.set_user("ann");
  for (const auto grant :
       {&v1::Rights::set_read, &v1::Rights::set_write, &v1::Rights::set_create,
        &v1::Rights::set_extend, &v1::Rights::set_notebook, &v1::Rights::set_records})
    (rights().*grant)(true);
}

void ServedTree::Update(const TreeBuilder& tree) {
  version_ = std::make_shared<const TreeVersion>(
      *version_, SnapshotOf(tree, version_->snapshot().get()), DayOf(clock_.TimeNow()));
}

SharedView ServedTree::view(PrivacyPolicy policy) const { return version_->ViewFor(policy); }

absl::StatusOr<catalog::ToolResult> ServedTree::CallForResult(const std::string& tool,
                                                              const Json& arguments) {
  v1::CallToolRequest request;
  request.set_name(tool);
  request.set_arguments(Dump(arguments));
  return catalog_.CallTool(call, request);
}

Json ServedTree::Call(const std::string& tool, const Json& arguments) {
  const absl::StatusOr<catalog::ToolResult> result = CallForResult(tool, arguments);
  if (!result.ok()) return {{"error", result.status().message()}};
  if (result->structured().empty())
    return {{result->is_error() ? "error" : "text", result->text()}};
  return ParseOrNull(result->structured());
}

}  // namespace gramps_mcp::tree_service
