// tests/data/legacy_store.json holds bytes that the released build 8d8dcb2 stored, with the
// records that Gramps then had and the answers that it gave.
#include <fstream>

#include "absl/strings/escaping.h"
#include "tests/unit/write-service/support/memory_service.h"

namespace gramps_mcp::write_service {
namespace {

class MigrationTest : public testing::Test {
 protected:
  MigrationTest() {
    service_.tree.records.clear();
    for (const Json& record : old_["records"]) {
      const model::RecordType type = model::RecordTypeNamed(json::Text(record["_class"])).value();
      service_.tree.records[KeyOf(type, record)] = record;
    }
    store::Batch batch;
    for (const Json& entry : old_["entries"]) {
      std::string bytes;
      CHECK(absl::Base64Unescape(json::Text(entry["value"]), &bytes));
      batch.Put({store::Collection::OfTree("empty", json::Text(entry["collection"])),
                 json::Text(entry["name"])},
                bytes);
    }
    CHECK_OK(service_.storage().Apply(batch));
    service_.clock.SleepUntil(absl::FromUnixMillis(json::Integer(old_["time_ms"])), {});
    service_.call.caller.set_user(json::Text(old_["user"]));
    service_.call.client.set_shows_apps(true);
  }

  Json old_ = Json::parse(std::ifstream(TEST_DATA "/legacy_store.json"));
  MemoryService service_;
};

TEST_F(MigrationTest, CardsAreShownAsTheyWere) {
  for (const char* card : {"pending", "applied"})
    EXPECT_EQ(service_.GetCard(json::Text(old_[card]["card_id"])), old_[card]["shown"]);
}

TEST_F(MigrationTest, PendingCardCanBeApplied) {
  service_.token = json::Text(old_["pending"]["shown"]["token"]);
  Json outcome = service_.PressApply(R"({"0":true,"1":true,"2":true})");
  EXPECT_THAT(outcome, Ends("applied", "Applied 3 changes."));
  EXPECT_EQ(service_.GetCard(json::Text(old_["pending"]["card_id"]))["card"],
            old_["pending"]["shown"]["card"]);
}

TEST_F(MigrationTest, PendingCardCanBeCancelled) {
  Json outcome = OutcomeIn(Must(service_.Call(
      "confirm_changes", {{"token", old_["pending"]["shown"]["token"]}, {"cancel", true}})));
  EXPECT_EQ(Dump({outcome["not_applied"][0]["op"], outcome["not_applied"][2]["op"]}),
            R"(["create","update"])");
}

TEST_F(MigrationTest, PendingQuestionCanBeConfirmed) {
  service_.call.client.set_shows_apps(false);
  catalog::ToolResult asked;
  asked.mutable_question()->set_state(json::Text(old_["question"]["state"]));
  EXPECT_THAT(OutcomeIn(service_.Confirm(old_["question"]["arguments"], asked)), IsApplied());
  ExpectValues(service_.tree, R"({"people/hI1/gender":2})");
}

TEST_F(MigrationTest, JournalHasItsKindsAndCanBeUndone) {
  const std::string change_id = json::Text(old_["applied"]["shown"]["outcome"]["change_id"]);
  EXPECT_EQ(Must(LoadJournal(service_.storage(), "empty", change_id)).plan().previews(0).kind(),
            v1::OPERATION_KIND_CREATE);
  service_.call.client.set_shows_apps(false);
  EXPECT_THAT(service_.Apply(SetOf("undo " + change_id)), IsApplied());
  EXPECT_EQ(service_.tree.records.size(), old_["records"].size() - 1);
}

TEST_F(MigrationTest, NewProposalsStillHaveTheLegacyFields) {
  const Json card = service_.ShowCard(R"(create notes {"text":"Seen"})");
  service_.PressApply(R"({"0":true})");
  const v1::Proposal stored = Must(store::Load<v1::Proposal>(
      service_.storage(),
      {store::Collection::OfTree("empty", "proposals"), Sha256Hex(service_.token)}));
  EXPECT_EQ(stored.previews(0).op(), "create");
  EXPECT_EQ(stored.card(), Dump(card));
  EXPECT_EQ(stored.choices(), R"({"edits":{},"selection":{"0":true}})");
}

}  // namespace
}  // namespace gramps_mcp::write_service
