#include "tree-service/toolsets/read/reading.h"

#include "common/metrics/metrics.h"
#include "tree-service/toolsets/read/imitation/answers.h"

namespace gramps_mcp::tree_service::read {
namespace {

constexpr size_t kReplyCacheBytes = 32 << 20;

class AsApi final : public gramps::GrampsApi {
 public:
  explicit AsApi(Reading& reading) : reading_(reading) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request,
                                           const Deadline& /*deadline*/) override {
    return reading_.Send(request);
  }

 private:
  Reading& reading_;
};

}  // namespace

Readings::Readings(Replicas& replicas, absl::Clock& clock)
    : replicas_(replicas), cache_(kReplyCacheBytes, clock) {}

absl::StatusOr<Reading> Readings::Open(const std::string& tree, const Deadline& deadline) {
  ASSIGN_OR_RETURN(std::shared_ptr<Replica> replica, replicas_.Of(tree));
  return Reading(std::move(replica), cache_, deadline);
}

const Replica::ReadState* Reading::state() {
  if (!state_) state_ = replica_->Use(deadline_);
  return state_->ok() ? &**state_ : nullptr;
}

void Reading::CountAnswerFrom(const char* source) const {
  static auto& reads = metrics::Counters("gramps_mcp_reads_total", "Reads, by what answered them.");
  reads.Add({{"tree", replica_->tree().id()}, {"source", source}}).Increment();
}

absl::StatusOr<gramps::GrampsReply> Reading::AskGramps(const gramps::GrampsRequest& request) {
  CountAnswerFrom("gramps");
  ASSIGN_OR_RETURN(gramps::GrampsReply reply, replica_->tree().Send(request, deadline_));
  reply.well_formed =
      reply.content_type.starts_with("application/json") && Json::accept(reply.body);
  // In JSON these are only ever white space.
  if (reply.well_formed) std::erase_if(reply.body, [](char c) { return c == '\n' || c == '\r'; });
  return reply;
}

absl::StatusOr<gramps::GrampsReply> Reading::Send(const gramps::GrampsRequest& request) {
  if (!request.IsRead()) return absl::FailedPreconditionError("This tool may only read.");
  const Replica::ReadState* known = ReplyCache::Covers(request) ? state() : nullptr;
  if (known == nullptr) return AskGramps(request);
  if (const auto& snapshot = known->state.snapshot) {
    if (std::optional<gramps::GrampsReply> reply =
            AnswerFromMemory(*snapshot, request, known->off)) {
      CountAnswerFrom("replica");
      return *std::move(reply);
    }
  }
  bool asked = false;
  absl::StatusOr<gramps::GrampsReply> reply =
      cache_.Get(replica_->tree().id(), known->state.version, request, deadline_, [&] {
        asked = true;
        return AskGramps(request);
      });
  if (!asked) CountAnswerFrom("cache");
  return reply;
}

absl::StatusOr<std::map<std::string, std::string>> Reading::FindHandles(
    model::RecordType type, const std::vector<std::string>& names) {
  const Replica::ReadState* known = state();
  if (known == nullptr || !known->state.snapshot || known->off.contains(FastPath::kRecords)) {
    AsApi api(*this);
    return gramps::FindHandles(api, type, names, deadline_);
  }
  const Snapshot& tree = *known->state.snapshot;
  std::map<std::string, std::string> ids_by_handle;
  for (const std::string& name : names) {
    if (const SharedRecord& record = tree.Find(type, name)) ids_by_handle[name] = record->id();
    for (const Record* record : tree.WithId(type, name)) {
      ids_by_handle[std::string(record->handle())] = name;
    }
  }
  return gramps::MatchNames(type, names, ids_by_handle);
}

}  // namespace gramps_mcp::tree_service::read
