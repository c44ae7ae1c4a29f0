#include "tree-service/reading.h"

#include "common/metrics/metrics.h"
#include "common/tools/caller.h"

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
    : trees_(trees),
      store_(store),
      replicas_(trees, store, clock, options),
      cache_(kReplyCacheBytes, clock) {}

absl::StatusOr<Reading> Sources::Open(const std::string& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(std::shared_ptr<Replica> replica, replicas_.Of(tree));
  return Reading(std::move(replica), cache_, deadline);
}

absl::StatusOr<SharedView> Sources::OpenView(const Call& call, const std::string& tree,
                                             absl::Duration patience) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Replica> replica, replicas_.Of(tree));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Snapshot> snapshot,
                   replica->AwaitSnapshot(patience, call.deadline));
  const size_t bytes = snapshot->bytes();
  SharedView view = View::Of(snapshot, HidingFor(RightsOn(call.caller, tree)));
  if (snapshot->bytes() != bytes) replica->NoteGrowth();
  return view;
}

const Replica::Footing* Reading::footing() {
  if (!footing_) footing_ = replica_->Use(deadline_);
  return footing_->ok() ? &**footing_ : nullptr;
}

void Reading::CountAnswerFrom(const char* source) const {
  static auto& reads = Counters("gramps_mcp_reads_total", "Reads, by what answered them.");
  reads.Add({{"tree", replica_->tree().id()}, {"source", source}}).Increment();
}

absl::StatusOr<GrampsReply> Reading::AskGramps(const GrampsRequest& request) {
  CountAnswerFrom("gramps");
  ASSIGN_OR_RETURN(GrampsReply reply, replica_->tree().Send(request, deadline_));
  reply.well_formed =
      reply.content_type.starts_with("application/json") && Json::accept(reply.body);
  // In JSON these are only ever white space.
  if (reply.well_formed) std::erase_if(reply.body, [](char c) { return c == '\n' || c == '\r'; });
  return reply;
}

absl::StatusOr<GrampsReply> Reading::Send(const GrampsRequest& request) {
  if (!request.IsRead()) return absl::FailedPreconditionError("This tool may only read.");
  const Replica::Footing* known = ReplyCache::Covers(request) ? footing() : nullptr;
  if (known == nullptr) return AskGramps(request);
  if (const auto& snapshot = known->state.snapshot) {
    if (std::optional<GrampsReply> reply = AnswerFromMemory(*snapshot, request, known->off)) {
      CountAnswerFrom("replica");
      return *std::move(reply);
    }
  }
  bool asked = false;
  absl::StatusOr<GrampsReply> reply =
      cache_.Get(replica_->tree().id(), known->state.version, request, deadline_, [&] {
        asked = true;
        return AskGramps(request);
      });
  if (!asked) CountAnswerFrom("cache");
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
