#pragma once

#include "common/notebook/notebook.h"
#include "common/tools/caller.h"
#include "tree-service/reading.h"

namespace gramps_mcp {

// One call's way to one tree's notebook, and to the records that it links to. The tree is opened
// only when something needs it. All references must outlive it.
class Desk {
 public:
  Desk(Sources& sources, const Call& call, std::string tree,
       absl::Duration patience = absl::Seconds(1))
      : sources_(sources),
        call_(call),
        tree_(std::move(tree)),
        patience_(patience),
        notebook_(sources.store(), tree_) {}
  Desk(Sources& sources, const ToolCall& call) : Desk(sources, call.call, call.tree) {}

  const Notebook& notebook() const { return notebook_; }
  const Call& call() const { return call_; }
  const std::string& tree() const { return tree_; }
  const std::string& user() const { return call_.caller.user(); }
  const v1::Rights& rights() const { return RightsOn(call_.caller, tree_); }

  absl::StatusOr<const View*> view() {
    if (!view_) view_ = sources_.OpenView(call_, tree_, patience_);
    RETURN_IF_ERROR(view_->status());
    return (**view_).get();
  }

  // Whether an item that links to this record is hidden for that: if the caller cannot see the
  // record in full, and the item's writer may have.
  absl::StatusOr<bool> HidesLink(const NotebookItem& item, std::string_view class_name,
                                 std::string_view handle) {
    if (!WrittenWithMoreSight(item, rights())) return false;
    ASSIGN_OR_RETURN(const View* seen, view());
    const std::optional<RecordType> type = RecordTypeNamed(class_name);
    return !type || seen->SightOf(*type, handle) != Sight::kShown;
  }

 private:
  Sources& sources_;
  const Call& call_;
  const std::string tree_;
  const absl::Duration patience_;
  const Notebook notebook_;
  std::optional<absl::StatusOr<SharedView>> view_;
};

}  // namespace gramps_mcp
