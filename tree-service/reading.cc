#include "tree-service/reading.h"

namespace gramps_mcp {
namespace {

constexpr size_t kReplyCacheBytes = 32 << 20;

class AsApi final : public GrampsApi {
 public:
  explicit AsApi(Reading& reading) : reading_(reading) {}

  absl::StatusOr<GrampsReply> Send(const GrampsRequest& request,
                                   const Deadline& /*deadline*/) override {
    return reading_.Send(request);
  }

 private:
  Reading& reading_;
};

}  // namespace

Sources::Sources(const Trees& trees, Store& store, absl::Clock& clock,
                 const ReplicaOptions& options)
    : replicas_(trees, store, clock, options), cache_(kReplyCacheBytes, clock) {
  for (const std::string& tree : trees.Ids()) {
    const auto counter = [&](const char* source) -> prometheus::Counter& {
      return CounterNamed("gramps_mcp_reads_total", "Reads, by what answered them.",
                          {{"tree", tree}, {"source", source}});
    };
    counters_.try_emplace(tree, counter("replica"), counter("cache"), counter("gramps"));
  }
}

const Replica::Footing* Reading::footing() {
  if (!footing_) footing_ = sources_.replicas_.Of(tree_).Use(deadline_);
  return footing_->ok() ? &**footing_ : nullptr;
}

absl::StatusOr<GrampsReply> Reading::Send(const GrampsRequest& request) {
  if (!request.IsRead()) return absl::FailedPreconditionError("This tool may only read.");
  const Sources::Counters& counters = sources_.counters_.at(tree_);
  bool asked = false;
  const auto ask = [&] {
    asked = true;
    counters.gramps.Increment();
    return sources_.replicas_.Of(tree_).tree().Send(request, deadline_);
  };
  const Replica::Footing* known = ReplyCache::Covers(request) ? footing() : nullptr;
  if (known == nullptr) return ask();
  if (const auto& snapshot = known->state.snapshot) {
    if (std::optional<GrampsReply> reply = AnswerFromMemory(*snapshot, request, known->off)) {
      counters.replica.Increment();
      return *std::move(reply);
    }
  }
  absl::StatusOr<GrampsReply> reply =
      sources_.cache_.Get(tree_, known->state.version, request, deadline_, ask);
  if (!asked) counters.cache.Increment();
  return reply;
}

absl::StatusOr<std::map<std::string, std::string>> Reading::FindHandles(
    RecordType type, const std::vector<std::string>& names) {
  const Replica::Footing* known = footing();
  if (known == nullptr || !known->state.snapshot || known->off.contains(FastPath::kRecords)) {
    AsApi api(*this);
    return gramps_mcp::FindHandles(api, type, names, deadline_);
  }
  const Snapshot& tree = *known->state.snapshot;
  std::map<std::string, std::string> ids_by_handle;
  for (const std::string& name : names) {
    if (const SharedRecord& record = tree.Find(type, name)) ids_by_handle[name] = record->id();
    for (const Record* record : tree.WithId(type, name)) {
      ids_by_handle[std::string(record->handle())] = name;
    }
  }
  return MatchNames(type, names, ids_by_handle);
}

}  // namespace gramps_mcp
