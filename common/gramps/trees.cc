#include "common/gramps/trees.h"

#include "common/base/parallel.h"
#include "common/base/text.h"

namespace gramps_mcp::gramps {
namespace {

// Once one backend has answered, how long we wait for others, which may be newer.
constexpr absl::Duration kWaitForNewerDocuments = absl::Milliseconds(500);

const ApiDocument* NewestKnownDocument(const TreeList& list) {
  // One backend's untested version must not decide the tools of all the others.
  const auto rank = [](const ApiDocument* one) {
    return std::pair(one->caveat.empty(), one->version);
  };
  const ApiDocument* newest = nullptr;
  Backend* source = nullptr;
  for (const std::vector<SharedTree>& same_backend : list.by_backend) {
    const ApiDocument* document = same_backend.front()->backend().KnownDocument();
    if (document != nullptr && (newest == nullptr || rank(document) > rank(newest))) {
      newest = document;
      source = &same_backend.front()->backend();
    }
  }
  if (source != nullptr) source->NoteUse();
  return newest;
}

}  // namespace

Trees::Trees(const std::vector<TreeConfig>& configs, Connect connect, store::Store& store,
             Clock& clock, std::string secret)
    : connect_(std::move(connect)),
      store_(store),
      clock_(clock),
      logins_(store, clock, std::move(secret)) {
  Configure(configs);
}

void Trees::Configure(const std::vector<TreeConfig>& configs) {
  const MutexLock lock(mutex_);
  auto list = std::make_shared<TreeList>();
  std::map<const Backend*, size_t> backend_positions;
  std::erase_if(backends_, [](const auto& entry) { return entry.second.expired(); });
  for (const TreeConfig& config : configs) {
    const auto old = list_->positions.find(config.id);
    SharedTree tree = old == list_->positions.end() ? nullptr : list_->all[old->second];
    if (tree == nullptr || tree->config() != config) {
      std::weak_ptr<Backend>& known = backends_[{config.url, config.certificates}];
      std::shared_ptr<Backend> backend = known.lock();
      if (!backend)
        known = backend = std::make_shared<Backend>(config.url, connect_(config), clock_);
      tree = std::make_shared<Tree>(config, std::move(backend), logins_, store_, clock_);
    }
    list->positions[config.id] = list->all.size();
    list->all.push_back(tree);
    const auto [backend, is_new] =
        backend_positions.emplace(&tree->backend(), list->by_backend.size());
    if (is_new) list->by_backend.emplace_back();
    list->by_backend[backend->second].push_back(tree);
  }
  list_ = std::move(list);
}

std::shared_ptr<const TreeList> Trees::List() const {
  const MutexLock lock(mutex_);
  return list_;
}

std::shared_ptr<const std::map<std::string, size_t>> Trees::Ids() const {
  const std::shared_ptr<const TreeList> list = List();
  return {list, &list->positions};
}

absl::StatusOr<SharedTree> Trees::Find(const std::string& id) const {
  const std::shared_ptr<const TreeList> list = List();
  if (const auto found = list->positions.find(id); found != list->positions.end()) {
    return list->all[found->second];
  }
  return absl::NotFoundError(absl::StrCat("No tree ", Quote(id), " is configured."));
}

absl::StatusOr<const ApiDocument*> Trees::NewestDocument(const Deadline& deadline) const {
  const std::shared_ptr<const TreeList> list = List();
  if (const ApiDocument* known = NewestKnownDocument(*list)) return known;

  Mutex mutex;
  Condition finished;
  size_t pending = list->by_backend.size();
  bool one_answered = false;
  std::stop_source give_up;
  absl::Status failure = absl::FailedPreconditionError("No tree is configured.");
  const Deadline asking = deadline.Until(give_up.get_token());
  InParallel(list->by_backend, [&](const std::vector<SharedTree>& same_backend) {
    const absl::Status fetched = same_backend.front()->backend().Document(asking).status();
    const MutexLock lock(mutex);
    if (!absl::IsUnavailable(failure)) failure = fetched;  // Callers retry after UNAVAILABLE.
    if (--pending == 0) finished.NotifyAll();
    if (!fetched.ok() || std::exchange(one_answered, true)) return;
    const Deadline waiting = asking.Within(kWaitForNewerDocuments);
    while (pending > 0 && waiting.Check().ok()) finished.Wait(mutex, waiting);
    give_up.request_stop();
  });
  if (const ApiDocument* known = NewestKnownDocument(*list)) return known;
  return failure;
}

void Trees::LookForUpgrades(const Deadline& deadline) const {
  const std::shared_ptr<const TreeList> list = List();
  std::vector<Backend*> due;
  for (const std::vector<SharedTree>& same_backend : list->by_backend) {
    Backend& backend = same_backend.front()->backend();
    if (backend.MayHaveBeenUpgraded()) due.push_back(&backend);
  }
  InParallel(due, [&](Backend* backend) { backend->LookForUpgrade(deadline); });
}

}  // namespace gramps_mcp::gramps
