#include "tree-service/privacy/tree_version.h"

namespace gramps_mcp::tree_service {
namespace {

// A view has a higher index than those that it is derived with.
size_t IndexOf(PrivacyPolicy policy) {
  return (policy.private_records ? 1 : 0) + (policy.living ? 2 : 0);
}

}  // namespace

TreeVersion::TreeVersion(const TreeVersion& before, std::shared_ptr<const Snapshot> snapshot,
                         int today)
    : TreeVersion(std::move(snapshot), today) {
  const Views views = before.MadeViews();
  if (today != before.today_ || views == Views()) return;
  const Changes changes = snapshot_->ChangesSince(before.snapshot_.get());
  for (size_t index = 0; index < kPolicies; ++index) {
    if (views[index]) std::call_once(made_[index], [&] { Derive(*views[index], changes); });
  }
}

SharedView TreeVersion::ViewFor(PrivacyPolicy policy) const {
  std::call_once(made_[IndexOf(policy)],
                 [&] { Derive(View(policy, today_), snapshot_->ChangesSince(nullptr)); });
  const MutexLock lock(mutex_);
  return views_[IndexOf(policy)];
}

void TreeVersion::Derive(const View& before, const Changes& changes) const {
  const PrivacyPolicy policy = before.policy();
  std::vector<const Population*> populations;
  if (policy.living) populations.push_back(&ViewFor({})->population());
  // A private death must not show by making somebody visible, so the public part is judged too.
  if (policy.living && policy.private_records)
    populations.push_back(&ViewFor({.private_records = true})->population());
  auto view = std::make_shared<const View>(before, snapshot_, changes, populations);
  const MutexLock lock(mutex_);
  views_[IndexOf(policy)] = std::move(view);
}

TreeVersion::Views TreeVersion::MadeViews() const {
  const MutexLock lock(mutex_);
  return views_;
}

size_t TreeVersion::Bytes() const {
  size_t bytes = snapshot_->bytes();
  for (const SharedView& view : MadeViews()) bytes += view ? view->Bytes() : 0;
  return bytes;
}

}  // namespace gramps_mcp::tree_service
