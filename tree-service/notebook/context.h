#pragma once

#include "common/catalog/caller.h"
#include "common/notebook/notebook.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service {

// One call's way to one tree's notebook, and to the records that it links to. The tree is opened
// only when something needs it. All references must outlive it.
class NotebookContext {
 public:
  NotebookContext(TreeReader& reader, const catalog::Call& call, std::string tree,
                  absl::Duration patience = absl::Seconds(1))
      : reader_(reader),
        call_(call),
        tree_(std::move(tree)),
        patience_(patience),
        notebook_(reader.store(), tree_) {}
  NotebookContext(TreeReader& reader, const catalog::ToolCall& call)
      : NotebookContext(reader, call.call, call.tree) {}

  const Notebook& notebook() const { return notebook_; }
  const catalog::Call& call() const { return call_; }
  const std::string& tree() const { return tree_; }
  const std::string& user() const { return call_.caller.user(); }
  const v1::Rights& rights() const { return catalog::RightsOn(call_.caller, tree_); }

  absl::StatusOr<const View*> view() {
    if (!view_) view_ = reader_.OpenView(call_, tree_, patience_);
    RETURN_IF_ERROR(view_->status());
    return (**view_).get();
  }

  // Whether an item that links to this record is hidden for that: if the caller cannot see the
  // record in full, and the item's writer may have.
  absl::StatusOr<bool> HidesLink(const NotebookItem& item, std::string_view class_name,
                                 std::string_view handle) {
    if (!WriterSawMore(item, rights())) return false;
    ASSIGN_OR_RETURN(const View* seen, view());
    const std::optional<model::RecordType> type = model::RecordTypeNamed(class_name);
    return !type || seen->VisibilityOf(*type, handle) != model::Visibility::kShown;
  }

 private:
  TreeReader& reader_;
  const catalog::Call& call_;
  const std::string tree_;
  const absl::Duration patience_;
  const Notebook notebook_;
  std::optional<absl::StatusOr<SharedView>> view_;
};

}  // namespace gramps_mcp::tree_service
