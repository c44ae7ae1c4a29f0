#pragma once

#include <functional>

#include "absl/strings/match.h"
#include "common/catalog/catalog.h"
#include "tests/integration/support/live_tree.h"
#include "write-service/writer.h"

namespace gramps_mcp {

// Stand between a server and the real Gramps, or the real Store. `pass` lets the call through, and
// may be kept for later.
using GrampsCall = std::function<absl::StatusOr<gramps::GrampsReply>()>;
using GrampsHook = std::function<absl::StatusOr<gramps::GrampsReply>(const gramps::GrampsRequest&,
                                                                     const GrampsCall& pass)>;
using StoreHook = std::function<absl::Status(const std::function<absl::Status()>& pass)>;

// One replica of write-service, for the trees "empty" and "empty-2", without its background work.
class WriteServer {
 public:
  WriteServer(store::Store& store, absl::Clock& clock, const std::string& role = "editor",
              const write_service::WriteOptions& options = {});

  // In the tree "empty", unless the arguments name another.
  absl::StatusOr<catalog::ToolResult> Call(const std::string& tool, Json arguments,
                                           const v1::Answer& answer = {});

  // Each takes a list of operations or all the arguments of `apply_changes`.
  catalog::ToolResult Propose(const Json& set) {
    return Must(Call("apply_changes", Arguments(set)));
  }
  catalog::ToolResult Confirm(const Json& set, const catalog::ToolResult& asked);
  Json Apply(const Json& set);  // Confirms if asked, and returns the outcome.

  void Recover() {
    for (const std::string& tree : writer_.committer().UnsettledTrees())
      writer_.committer().Recover(tree);
  }
  write_service::Writer& writer() { return writer_; }

  catalog::Call call;
  GrampsHook on_gramps;
  StoreHook on_store;

 private:
  static Json Arguments(const Json& set) {
    return set.is_array() ? Json{{"operations", set}} : set;
  }

  // What tree-service adds is tested end to end, with the real one.
  class NoInspector final : public write_service::Inspector {
    absl::StatusOr<std::map<model::RecordKey, model::Visibility>> Screen(
        const catalog::Call& /*call*/, const std::string& /*tree*/,
        const std::set<model::RecordKey>& /*keys*/) override {
      return absl::UnimplementedError("There is no tree-service.");
    }
    void AddCautions(const catalog::Call& /*call*/, const std::string& /*tree*/,
                     v1::Plan& /*plan*/) override {}
  };

  std::unique_ptr<store::Store> store_;
  gramps::Trees trees_;
  NoInspector inspector_;
  write_service::Writer writer_;
  catalog::Catalog catalog_;
};

inline Json OutcomeIn(const catalog::ToolResult& result) {
  return ParseOrNull(result.structured());
}

MATCHER_P2(Ends, status, text, "") {
  return json::At(arg, "status") == status &&
         absl::StrContains(json::Text(json::At(arg, "message")), text);
}

inline auto IsApplied() { return Ends("applied", ""); }
inline auto IsInvalid(const std::string& text) { return Ends("invalid", text); }

// Starts each test with the family of tests/data/family.json in the real Gramps, and an empty
// Store.
class WriteTest : public testing::Test {
 protected:
  WriteTest();

  static LiveTree& gramps();
  static const Contents& Start();

  Json Apply(const Json& set) { return server_.Apply(set); }
  std::string SummaryOf(const Json& set);
  std::string Changed() { return Difference(Start(), gramps().Read()); }
  Json Undo(const Json& outcome) {
    return Apply({{{"op", "undo"}, {"change_id", json::At(outcome, "change_id")}}});
  }

  // Changes one record of the starting tree behind Gramps' back.
  void Damage(model::RecordType type, const std::string& handle, const Json& patch);

  // Long enough for any lease and any doubt to end.
  void WaitOutDoubt() { clock_.Sleep(absl::Minutes(4)); }

  TestClock clock_;
  std::unique_ptr<store::Store> store_;
  WriteServer server_{*store_, clock_};
};

}  // namespace gramps_mcp
