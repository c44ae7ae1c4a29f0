#pragma once

#include <functional>

#include "tests/integration/support/live_tree.h"
#include "tests/support/write_client.h"
#include "write-service/writer.h"

namespace gramps_mcp {

// Hooks stand between a server and the real Gramps, or the real Store. `pass` lets the call
// through, and may be kept for later.
using GrampsCall = std::function<absl::StatusOr<gramps::GrampsReply>()>;
using GrampsHook = std::function<absl::StatusOr<gramps::GrampsReply>(const gramps::GrampsRequest&,
                                                                     const GrampsCall& pass)>;
using StoreHook = std::function<absl::Status(const std::function<absl::Status()>& pass)>;

// One replica of write-service, for the trees "empty" and "empty-2", without its background work.
class WriteServer final : public WriteClient {
 public:
  WriteServer(store::Store& store, Clock& clock, const std::string& role = "editor",
              const write_service::WriteOptions& options = {});

  const catalog::Catalog& tools() const override { return catalog_; }

  void Recover() {
    for (const std::string& tree : writer_.committer().UnsettledTrees())
      writer_.committer().Recover(tree);
  }
  write_service::Writer& writer() { return writer_; }

  GrampsHook on_gramps;
  StoreHook on_store;

 private:
  // What tree-service adds is tested end to end, with the real one.
  class NoInspector final : public write_service::Inspector {
    absl::StatusOr<std::vector<NamedPlace>> PlacesNamed(const catalog::Call& /*call*/,
                                                        const std::string& /*tree*/,
                                                        const std::string& /*name*/) override {
      return absl::UnimplementedError("There is no tree-service.");
    }
    absl::StatusOr<catalog::ToolResult> ViewMedia(const catalog::Call& /*call*/,
                                                  const std::string& /*tree*/,
                                                  Json /*arguments*/) override {
      return absl::UnimplementedError("There is no tree-service.");
    }
    // A rule reaches the records that its `handles` name.
    absl::StatusOr<write_service::AllRuleMatches> MatchRules(
        const catalog::Call& /*call*/, const std::string& /*tree*/,
        const std::vector<v1::Rule>& rules) override {
      write_service::AllRuleMatches matches;
      for (const v1::Rule& rule : rules) *matches.Add()->mutable_handles() = rule.handles();
      return matches;
    }
    absl::StatusOr<std::map<model::RecordKey, model::Visibility>> LookUpVisibility(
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

  // Changes one record without Gramps' checks, and without its keeping links in step.
  void Damage(model::RecordType type, const std::string& handle, const Json& patch);

  // Lets any lease expire, and the quiet period of any request in doubt pass.
  void WaitOutDoubt() { clock_.Sleep(absl::Minutes(4)); }

  TestClock clock_;
  std::unique_ptr<store::Store> store_;
  WriteServer server_{*store_, clock_};
};

}  // namespace gramps_mcp
