#include "common/base/text.h"
#include "common/store/sqlite_store.h"
#include "tests/integration/support/random_sets.h"
#include "tests/integration/support/write_test.h"
#include "tree-service/replica/fetching.h"
#include "tree-service/replica/replicas.h"
#include "tree-service/toolsets/read/imitation/self_check.h"

namespace gramps_mcp::tree_service {
namespace {

class ReplicaTest : public WriteTest {
 protected:
  absl::StatusOr<gramps::GrampsReply> Relay(gramps::GrampsApi& real,
                                            const gramps::GrampsRequest& request,
                                            const Deadline& deadline) {
    ++requests_;
    if (request.path == "/metadata/") ++loads_;
    ASSIGN_OR_RETURN(gramps::GrampsReply reply, real.Send(request, deadline));
    if (request.path != "/transactions/history/" || !history_is_frozen_) return reply;
    reply.total = frozen_count_ = frozen_count_.value_or(reply.total.value_or(0));
    return reply;
  }

  Replica& Loaded(absl::Duration staleness) {
    options_.max_staleness = staleness;
    replica_.emplace(
        trees_.All().front(),
        Replica::Context{options_, *store_, clock_, loading_,
                         [](const Replica&, bool) { return true; }, read::CheckAgainstGramps});
    CHECK_OK(replica_->Preload(Deadline::Never()));
    return *replica_;
  }

  std::shared_ptr<const Snapshot> Now() {
    const Replica::ReadState read = Must(replica_->Use(Deadline::Never()));
    EXPECT_THAT(read.off, IsEmpty());
    return read.state.snapshot;
  }

  // All that the replica can say, through every index and several orders.
  static Json Answers(const Snapshot& tree) {
    Json answers;
    for (const model::RecordTypeNames& names : model::kRecordTypes) {
      for (const char* sort : {"", "-gramps_id", "birth", "surname", "change,-death"}) {
        Fields query = {{"page", "1"}, {"pagesize", "1000"}, {"backlinks", "true"}};
        if (*sort != '\0') query.emplace_back("sort", sort);
        const auto reply =
            read::AnswerFromMemory(tree, {.path = model::ListPath(names.type), .query = query}, {});
        if (reply) answers[names.plural][sort] = ParseOrNull(reply->body);
      }
      for (size_t at = 0; at < tree.All(names.type).size(); ++at) {
        answers["ids"].push_back(tree.WithId(names.type, tree.All(names.type)[at]->id()).size());
      }
    }
    answers["bytes"] = tree.bytes();
    return answers;
  }

  std::string NoteText() {
    return std::string(
        Now()->FieldsOf(model::RecordType::kNote, "remark")["text"]["string"].text());
  }

  static void Await(const std::function<bool()>& done) {
    const Deadline patience = Deadline::In(absl::Seconds(60));
    while (!done()) ASSERT_THAT(patience.Sleep(absl::Milliseconds(20)), IsOk());
  }

  std::atomic<int> requests_ = 0;
  std::atomic<int> loads_ = 0;
  bool history_is_frozen_ = false;
  std::optional<int64_t> frozen_count_;
  const gramps::Trees::Connect through_relay_ =
      ConnectThrough(std::bind_front(&ReplicaTest::Relay, this));
  gramps::Trees trees_{{TestAccount("empty", "member")}, through_relay_, *store_, Clock::Real()};
  gramps::Tree& tree_ = *trees_.All().front();
  ReplicaOptions options_;
  Semaphore loading_{1};
  std::optional<Replica> replica_;
};

TEST_F(ReplicaTest, RandomEditsThroughUsAndBehindOurBackLeaveItEqualToAFreshLoad) {
  // Its writes reach Gramps, but not our Store.
  const std::unique_ptr<store::Store> elsewhere = Must(store::OpenSqliteStore(":memory:", clock_));
  WriteServer stranger(*elsewhere, clock_, "owner");
  Loaded(absl::Hours(1));
  options_.rescan_after = absl::InfiniteDuration();
  Answers(*Now());  // Makes the orders that must then be kept up.
  RandomSets sets(2026);
  int applied = 0;
  for (int round = 0; round < 10; ++round) {
    const bool ours = round % 2 == 0;
    applied += (ours ? server_ : stranger).Apply(sets.Next(gramps().Read()))["status"] == "applied";
    if (!ours) clock_.Sleep(absl::Hours(1));
    const std::shared_ptr<const Snapshot> followed = Now();
    ASSERT_NE(followed, nullptr);
    const auto fresh = Must(FetchSnapshot(
        tree_, Must(FetchFacts(tree_, Deadline::Never())), nullptr,
        [](size_t /*bytes*/, double /*share_done*/) { return absl::OkStatus(); },
        Deadline::Never()));
    ASSERT_EQ(Json::diff(Answers(*fresh), Answers(*followed)), Json::array()) << "round " << round;
  }
  EXPECT_GE(applied, 6);
  EXPECT_EQ(loads_, 1 + 10) << "The replica itself must have loaded only once.";
}

TEST_F(ReplicaTest, HourlyRescanFindsWhatLeftNoHistory) {
  history_is_frozen_ = true;
  Loaded(absl::ZeroDuration());
  const std::shared_ptr<const Snapshot> before = Now();
  gramps().Edit(model::RecordType::kNote, "remark", {{"text", {{"string", "A baker."}}}});
  clock_.Sleep(absl::Minutes(59));
  EXPECT_EQ(NoteText(), "A miller.");
  clock_.Sleep(absl::Minutes(1));
  Await([&] { return NoteText() == "A baker."; });
  EXPECT_EQ(Now()->Find(model::RecordType::kPerson, "ada"),
            before->Find(model::RecordType::kPerson, "ada"));
}

TEST_F(ReplicaTest, ProbesOnlyWhileItIsInUse) {
  Loaded(absl::Milliseconds(200));
  Now();
  const int before = requests_;
  clock_.Sleep(absl::Seconds(1));
  Await([&] { return requests_ > before; });
  clock_.Sleep(options_.idle_after);
  const int when_idle = requests_;
  for (int pause = 0; pause < 8; ++pause) {
    absl::SleepFor(absl::Milliseconds(130));
    clock_.Sleep(absl::Hours(1));
  }
  EXPECT_LE(requests_, when_idle + 1);  // One may have been on its way.
  EXPECT_EQ(loads_, 1);
}

}  // namespace
}  // namespace gramps_mcp::tree_service
