#include "tests/integration/support/write_test.h"

#include <fstream>

#include "common/base/log.h"
#include "common/gramps/http_api.h"
#include "common/store/sqlite_store.h"
#include "write-service/service.h"

namespace gramps_mcp {
namespace {

class HookedApi final : public gramps::GrampsApi {
 public:
  HookedApi(const std::string& url, const GrampsHook& hook)
      : real_(gramps::MakeHttpApi(url, {})), hook_(hook) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request,
                                           const Deadline& deadline) override {
    if (!hook_) return real_->Send(request, deadline);
    return hook_(request, [this, request, time = deadline.time()] {
      return real_->Send(request, Deadline::Never().By(time));
    });
  }

 private:
  std::unique_ptr<gramps::GrampsApi> real_;
  const GrampsHook& hook_;
};

class HookedStore final : public store::Store {
 public:
  HookedStore(store::Store& real, const StoreHook& hook) : real_(real), hook_(hook) {}

  absl::StatusOr<std::optional<std::string>> Get(const store::StoreKey& key) override {
    RETURN_IF_ERROR(Through(absl::OkStatus));
    return real_.Get(key);
  }
  absl::StatusOr<std::vector<Entry>> List(const store::Collection& collection,
                                          std::string_view after, int limit) override {
    RETURN_IF_ERROR(Through(absl::OkStatus));
    return real_.List(collection, after, limit);
  }
  absl::Status Apply(const store::Batch& batch) override {
    return Through([this, batch] { return real_.Apply(batch); });
  }
  absl::StatusOr<std::vector<std::string>> Risks() override { return real_.Risks(); }

 private:
  // A lease's heartbeat runs on real time and its own thread, so it would make faults land
  // anywhere.
  absl::Status Through(const std::function<absl::Status()>& pass) {
    return hook_ && std::this_thread::get_id() == test_thread_ ? hook_(pass) : pass();
  }

  store::Store& real_;
  const StoreHook& hook_;
  const std::thread::id test_thread_ = std::this_thread::get_id();
};

}  // namespace

WriteServer::WriteServer(store::Store& store, absl::Clock& clock, const std::string& role,
                         const write_service::WriteOptions& options)
    : store_(std::make_unique<HookedStore>(store, on_store)),
      trees_(
          {TestAccount("empty", role), TestAccount("empty-2", role)},
          [this](const std::string& url) { return std::make_unique<HookedApi>(url, on_gramps); },
          *store_, absl::Clock::GetRealClock()),
      writer_(trees_, *store_, inspector_, clock, options),
      catalog_([this] { return trees_.Ids(); }, {"write"}, absl::Clock::GetRealClock()) {
  write_service::AddWriteOffer(writer_, "a secret for tests", catalog_);
  call.caller.set_user("ada");
  call.caller.mutable_everywhere()->set_read(true);
  call.caller.mutable_everywhere()->set_write(true);
  call.client.set_can_ask(true);
}

absl::StatusOr<catalog::ToolResult> WriteServer::Call(const std::string& tool, Json arguments,
                                                      const v1::Answer& answer) {
  if (tool == "apply_changes") arguments.emplace("tree", "empty");
  v1::CallToolRequest request;
  request.set_name(tool);
  request.set_arguments(Dump(arguments));
  *request.mutable_answer() = answer;
  return catalog_.CallTool(call, request);
}

catalog::ToolResult WriteServer::Confirm(const Json& set, const catalog::ToolResult& asked) {
  v1::Answer yes;
  yes.set_state(asked.question().state());
  yes.set_action(v1::Answer::ACTION_ACCEPT);
  yes.set_content(R"({"confirm":true})");
  return Must(Call("apply_changes", Arguments(set), yes));
}

Json WriteServer::Apply(const Json& set) {
  catalog::ToolResult result = Propose(set);
  if (result.has_question()) result = Confirm(set, result);
  return result.is_error() ? Json{{"status", "tool error"}, {"message", result.text()}}
                           : OutcomeIn(result);
}

WriteTest::WriteTest() : store_(Must(store::OpenSqliteStore(":memory:", clock_))) {
  SetLogLevel(static_cast<Level>(static_cast<int>(Level::kError) + 1));
  gramps().Restore(Start());
}

LiveTree& WriteTest::gramps() {
  static LiveTree tree("empty");
  return tree;
}

const Contents& WriteTest::Start() {
  static const Contents kStart = [] {
    gramps().Restore({});
    gramps().Send("POST", "/objects/", Json::parse(std::ifstream(TEST_DATA "/family.json")));
    return gramps().Read();
  }();
  return kStart;
}

std::string WriteTest::SummaryOf(const Json& set) {
  const catalog::ToolResult result = server_.Propose(set);
  return result.has_question() ? result.question().message() : result.text() + result.structured();
}

void WriteTest::Damage(model::RecordType type, const std::string& handle, const Json& patch) {
  Contents tree = gramps().Read();
  tree.at({type, handle}).update(patch, /*merge_objects=*/true);
  gramps().Restore(tree);
}

}  // namespace gramps_mcp
