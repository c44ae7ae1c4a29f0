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
  absl::StatusOr<std::vector<Entry>> ListBackwards(const store::Collection& collection,
                                                   std::string_view before, int limit) override {
    return real_.ListBackwards(collection, before, limit);
  }
  absl::Status Apply(const store::Batch& batch) override {
    return Through([this, batch] { return real_.Apply(batch); });
  }
  absl::StatusOr<std::vector<std::string>> Risks() override { return real_.Risks(); }

 private:
  // A lease's heartbeat runs on real time and its own thread, so its calls bypass the hook, or
  // the calls could not be counted.
  absl::Status Through(const std::function<absl::Status()>& pass) {
    return hook_ && std::this_thread::get_id() == test_thread_ ? hook_(pass) : pass();
  }

  store::Store& real_;
  const StoreHook& hook_;
  const std::thread::id test_thread_ = std::this_thread::get_id();
};

}  // namespace

WriteServer::WriteServer(store::Store& store, Clock& clock, const std::string& role,
                         const write_service::WriteOptions& options)
    : store_(std::make_unique<HookedStore>(store, on_store)),
      trees_(
          {TestAccount("empty", role), TestAccount("empty-2", role)},
          [this](const gramps::TreeConfig& tree) {
            return std::make_unique<HookedApi>(tree.url, on_gramps);
          },
          *store_, Clock::Real()),
      writer_(trees_, *store_, inspector_, clock, options),
      catalog_([this] { return trees_.Ids(); }, {"write"}, Clock::Real()) {
  write_service::RegisterTools(write_service::Cards(writer_, "a secret for tests"), catalog_);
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
  const Contents current = gramps().Read();
  Contents tree = current;
  tree.at({type, handle}).update(patch, /*merge_objects=*/true);
  gramps().Restore(tree, current);
}

}  // namespace gramps_mcp
