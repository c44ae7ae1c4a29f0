#pragma once

#include "tests/support/write_client.h"
#include "tests/unit/write-service/support/memory_tree.h"
#include "write-service/writer.h"

namespace gramps_mcp::write_service {

// write-service's tools for the trees "empty" and "other", which both reach `tree`.
//
// In place of Gramps stands a script that does to `tree` whatever the journal predicts of each
// write. So these tests say nothing about the predictions, which the integration tests check.
class MemoryService final : public WriteClient, public Inspector {
 public:
  static constexpr std::string_view kSecret = "a secret for tests, and for nothing else at all";

  explicit MemoryService(const WriteOptions& options = {});

  const catalog::Catalog& tools() const override { return catalog_; }
  store::Store& storage() { return *store_; }
  Writer& writer() { return writer_; }

  // Proposes a set in a client that shows cards. Returns the card, and keeps its id and token.
  Json ShowCard(std::string_view script);
  Json PressApply(std::string_view selection, std::string_view edits = "{}") const;

  // Calls `revise_card` with these arguments, and returns its result.
  Json Revise(std::string_view arguments) const;
  Json Tick(int change, bool ticked) const;
  // Applies what such a result shows, as the page does.
  Json ApplyAsShown(const Json& record) const;

  // The card's page, and the key in it.
  v1::ReadResourceResponse ReadPage() const;
  std::string PageKey() const;
  Json GetCard(const std::string& id) const;

  TestClock clock;
  MemoryTree tree{WrenFamily()};
  int requests = 0;       // To Gramps, apart from logging in.
  int writes = 0;         // Those of them that may write.
  int refused_write = 0;  // The number of a write that Gramps refuses, counting from 1.
  std::function<void()> before_write;
  std::string caution;                   // What tree-service says of every plan, if anything.
  std::vector<NamedPlace> places_named;  // What tree-service says that any name may mean.
  std::string card_id;
  std::string token;

 private:
  absl::StatusOr<gramps::GrampsReply> Answer(const gramps::GrampsRequest& request);
  Json AnswerRead(const gramps::GrampsRequest& request);

  absl::StatusOr<std::map<model::RecordKey, model::Visibility>> LookUpVisibility(
      const catalog::Call& from, const std::string& tree_id,
      const std::set<model::RecordKey>& keys) override;
  absl::StatusOr<catalog::ToolResult> ViewMedia(const catalog::Call& /*call*/,
                                                const std::string& /*tree*/,
                                                Json /*arguments*/) override {
    return absl::UnimplementedError("There is no tree-service.");
  }
  void AddCautions(const catalog::Call& from, const std::string& tree_id, v1::Plan& plan) override;
  absl::StatusOr<std::vector<NamedPlace>> PlacesNamed(const catalog::Call& /*from*/,
                                                      const std::string& /*tree_id*/,
                                                      const std::string& /*name*/) override {
    return places_named;
  }
  absl::StatusOr<AllRuleMatches> MatchRules(const catalog::Call& /*from*/,
                                            const std::string& /*tree_id*/,
                                            const std::vector<v1::Rule>& rules) override {
    return tree.MatchRules(rules);
  }

  std::unique_ptr<store::Store> store_;
  gramps::Trees trees_;
  Writer writer_;
  catalog::Catalog catalog_;
};

}  // namespace gramps_mcp::write_service
