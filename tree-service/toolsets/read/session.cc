#include "tree-service/toolsets/read/session.h"

#include "common/metrics/metrics.h"
#include "tree-service/toolsets/read/imitation/answers.h"

namespace gramps_mcp::tree_service::read {
namespace {

// Lets code that is written for a `GrampsApi` read through a session.
class SessionApi final : public gramps::GrampsApi {
 public:
  explicit SessionApi(Session& session) : session_(session) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request,
                                           const Deadline& /*deadline*/) override {
    return session_.Send(request);
  }

 private:
  Session& session_;
};

}  // namespace

const Replica::ReadState* Session::state() {
  if (!state_) state_ = source_();
  return state_->ok() ? &**state_ : nullptr;
}

void Session::CountAnswerFrom(const char* source) const {
  static auto& reads = metrics::Counters("gramps_mcp_reads_total", "Reads, by what answered them.");
  reads.Add({{"tree", tree_.id()}, {"source", source}}).Increment();
}

absl::StatusOr<gramps::GrampsReply> Session::AskGramps(const gramps::GrampsRequest& request) {
  CountAnswerFrom("gramps");
  ASSIGN_OR_RETURN(gramps::GrampsReply reply, tree_.Send(request, deadline_));
  reply.well_formed =
      reply.content_type.starts_with("application/json") && Json::accept(reply.body);
  // In JSON these are only ever white space.
  if (reply.well_formed) std::erase_if(reply.body, [](char c) { return c == '\n' || c == '\r'; });
  return reply;
}

absl::StatusOr<gramps::GrampsReply> Session::Send(const gramps::GrampsRequest& request) {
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
      cache_.Get(tree_.id(), known->state.version, request, deadline_, [&] {
        asked = true;
        return AskGramps(request);
      });
  if (!asked) CountAnswerFrom("cache");
  return reply;
}

absl::StatusOr<std::map<std::string, std::string>> Session::FindHandles(
    model::RecordType type, const std::vector<std::string>& names) {
  const Replica::ReadState* known = state();
  if (known == nullptr || !known->state.snapshot || known->off.contains(FastPath::kRecords)) {
    SessionApi api(*this);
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
