#pragma once

#include "common/catalog/caller.h"
#include "tree-service/notebook/notebook.h"
#include "tree-service/toolsets/support/tree_reader.h"

namespace gramps_mcp::tree_service {

// Gives one call a tree's notebook and the caller's view of that tree. The view is opened on first
// use, so the notebook can be used while the tree loads. All references must outlive it.
class NotebookContext {
 public:
  NotebookContext(TreeReader& reader, const catalog::Call& call, std::string tree,
                  absl::Duration patience = kPatienceOfTools)
      : reader_(reader),
        call_(call),
        tree_(std::move(tree)),
        patience_(patience),
        notebook_(reader.store(), reader.clock(), tree_, call.deadline) {}
  NotebookContext(TreeReader& reader, const catalog::ToolCall& call)
      : NotebookContext(reader, call.call, call.tree) {}

  const Notebook& notebook() const { return notebook_; }
  const catalog::Call& call() const { return call_; }
  const std::string& tree() const { return tree_; }
  const std::string& user() const { return call_.caller.user(); }
  const v1::Rights& rights() const { return catalog::RightsOn(call_.caller, tree_); }

  const absl::StatusOr<SharedView>& shared_view() {
    if (!view_) view_ = reader_.OpenView(call_, tree_, patience_);
    return *view_;
  }
  absl::StatusOr<const View*> view() {
    RETURN_IF_ERROR(shared_view().status());
    return shared_view()->get();
  }

  // Whether a link to this record hides `item` from the caller. It does if the caller cannot see
  // the record in full and the item's writer may have, since the item could repeat what is hidden.
  absl::StatusOr<bool> HidesLink(const NotebookItem& item, std::string_view class_name,
                                 std::string_view handle) {
    if (!WriterSawMore(item, rights())) return false;
    ASSIGN_OR_RETURN(const View* tree_view, view());
    const std::optional<model::RecordType> type = model::RecordTypeNamed(class_name);
    return !type || tree_view->VisibilityOf(*type, handle) != model::Visibility::kShown;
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
