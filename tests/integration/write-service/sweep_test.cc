// Fails each call that a set makes to Gramps and to the Store, in turn and in each way.
#include "absl/strings/match.h"
#include "common/catalog/page_paths.h"
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"
#include "tests/support/soak.h"
#include "write-service/commit/journal.h"

namespace gramps_mcp::write_service {
namespace {

enum class Fault { kRefused, kReplyLost, kDelayed, kKilled, kPaused };

class SweepTest : public WriteTest, public testing::WithParamInterface<Fault> {
 protected:
  // A batch of creates, a family update, a cascading delete and a merge.
  Json set_ = Create("events", R"({"handle":"e","gramps_id":"E9","type":"Birth"})") +
              Create("people", R"({"handle":"p","gramps_id":"I9","event_ref_list":["e"]})") +
              Update("families", "lone", R"({"child_ref_list":["p"]})", "add") +
              Delete("sources", "census") + Merge("people", "lou", "nora");

  // A filed upload is gone, so each run needs it anew. It has two parts.
  void UploadAnew() {
    if (!set_[0].contains("upload")) return;
    const uploads::Uploads waiting(*store_, clock_);
    v1::UploadPart part;
    part.set_name("letter.txt");
    part.set_data(std::string(catalog::kUploadPartBytes, 'a'));
    part.set_upload(Must(waiting.Add({"empty", "ada"}, part, 1 << 30)).id());
    part.set_offset(catalog::kUploadPartBytes);
    part.set_data("The end.");
    part.set_is_last(true);
    set_[0]["upload"] = Must(waiting.Add({"empty", "ada"}, part, 1 << 30)).id();
  }

  void UseSetWithFile() {
    set_ = Create("media", R"({"handle":"m","gramps_id":"O9"})") +
           Update("people", "nora", R"({"media_list":["m"]})", "add");
    set_[0]["upload"] = "";
  }

  void Prepare() {
    UploadAnew();
    ASSERT_THAT(server_.Apply(set_), IsApplied());
    after_ = gramps().Read();
    gramps().Restore(Start(), after_);
    UploadAnew();
    replica_.on_gramps = std::bind_front(&SweepTest::SendOrReplay, this);
    ASSERT_TRUE(replica_.Propose(set_).has_question());
    server_.on_store = [this](const std::function<absl::Status()>& pass) {
      return Intercept("Store", pass, absl::UnavailableError("Down."));
    };
    server_.on_gramps = [this](const gramps::GrampsRequest& request,
                               const GrampsCall& pass) -> absl::StatusOr<gramps::GrampsReply> {
      if (refuse_merge_ && absl::StrContains(request.path, "/merge/"))
        return counting_ = true, gramps::GrampsReply{.status = 409};
      const auto reply = std::make_shared<absl::StatusOr<gramps::GrampsReply>>();
      RETURN_IF_ERROR(Intercept(
          request.method + " " + request.path,
          [=, this] { return (*reply = SendOrReplay(request, pass)).status(); },
          absl::DeadlineExceededError("No reply.")));
      return *reply;
    };
  }

  // Every run starts from the same tree, so until its first write Gramps would answer each read of
  // records as it did before. Those answers are replayed to save time.
  absl::StatusOr<gramps::GrampsReply> SendOrReplay(const gramps::GrampsRequest& request,
                                                   const GrampsCall& pass) {
    wrote_ |= !request.IsRead() && !request.path.starts_with("/token/");
    if (wrote_ || !request.IsRead() || request.path.starts_with("/transactions/")) return pass();
    auto query = request.query;
    std::erase_if(query,
                  [](const auto& part) { return part.first == "pagesize"; });  // It is random.
    const std::string key = Dump({request.path, query, request.body});
    if (!replies_at_start_.contains(key)) {
      ASSIGN_OR_RETURN(replies_at_start_[key], pass());
    }
    return replies_at_start_.at(key);
  }

  absl::Status Intercept(const std::string& call, const std::function<absl::Status()>& pass,
                         const absl::Status& no_reply) {
    const bool fails = counting_ && --calls_until_fault_ == 0;
    if (killed_) return absl::UnavailableError("Dead.");
    if (!fails) {
      absl::Status status = pass();
      // A delayed batch tries to land after a newer one.
      if (late_ && call == "Store" && failed_call_ == "Store")
        std::exchange(late_, nullptr)().IgnoreError();
      return status;
    }
    failed_call_ = call;
    if (GetParam() == Fault::kRefused) return absl::UnavailableError("Refused.");
    if (GetParam() == Fault::kDelayed) return late_ = pass, no_reply;
    absl::Status status = pass();
    killed_ = GetParam() == Fault::kKilled;
    if (GetParam() != Fault::kPaused) return no_reply;
    clock_.Sleep(CommitOptions().lease + absl::Seconds(1));
    replica_.Recover();
    return status;
  }

  // Each kind of fault starts at another call, so that between them they reach every one.
  static int Stride() { return IsSoak() ? 1 : 3; }
  void Sweep(int stride = Stride(), int spread = 1) {
    Prepare();
    for (int call = 1 + spread * static_cast<int>(GetParam()) % stride;
         !HasFailure() && RunWithFaultAt(call);)
      call += stride;
  }

  // False once `call` is past the last.
  bool RunWithFaultAt(int call) {
    killed_ = wrote_ = false;
    UploadAnew();
    const catalog::ToolResult asked = replica_.Propose(set_);
    calls_until_fault_ = call;
    counting_ = !refuse_merge_;
    const Json first = OutcomeIn(server_.Confirm(set_, asked));
    if (calls_until_fault_ > 0) return false;
    SCOPED_TRACE(absl::StrCat("call ", call, ", ", failed_call_, ": ", Dump(first)));

    replica_.Recover();
    if (late_) std::exchange(late_, nullptr)().IgnoreError();
    WaitOutDoubt();
    replica_.Recover();
    EXPECT_THAT(Must(store::ListAll(*store_, OpenJournals())), IsEmpty());
    const Contents tree = wrote_ ? gramps().Read() : Start();
    const bool applied = tree == after_;
    EXPECT_EQ(Difference(applied ? after_ : Start(), tree), "");
    ++endings_[applied];

    // "partly_applied" promises that the set will be settled, and a repeat then tells how.
    const bool final = !killed_ && json::At(first, "status") != "partly_applied";
    const Json last = final || !wrote_ ? first : OutcomeIn(replica_.Confirm(set_, asked));
    if (final || wrote_) {
      EXPECT_THAT(last, testing::Conditional(
                            applied, IsApplied(),
                            testing::AnyOf(Ends("rolled_back", ""), Ends("not_applied", ""))));
    }
    gramps().Restore(Start(), tree);
    return !HasFailure();
  }

  WriteServer replica_{*store_, clock_};
  Contents after_;
  bool refuse_merge_ = false;
  std::map<bool, int> endings_;

 private:
  int calls_until_fault_ = 0;
  bool counting_ = false;
  bool killed_ = false;
  bool wrote_ = false;
  std::string failed_call_;
  std::map<std::string, gramps::GrampsReply> replies_at_start_;
  std::function<absl::Status()> late_;
};

TEST_P(SweepTest, CommitEndsAsBeforeOrAsAfterAndSaysWhich) {
  Sweep();
  EXPECT_GT(endings_[false], 0);
  EXPECT_GT(endings_[true], 0);
  EXPECT_GT(endings_[false] + endings_[true], 40 / Stride());
}

// Enough updates for one look at the tree to cover several.
TEST_P(SweepTest, RulesEndAsBeforeOrAsAfterAndSayWhich) {
  set_ = Json::array();
  for (const char* field : {"first_name", "nick", "suffix", "title"}) {
    set_.push_back({{"op", "replace"},
                    {"type", "people"},
                    {"field", absl::StrCat("primary_name.", field)},
                    {"find", "$"},
                    {"with", "x"},
                    {"regex", true},
                    {"handles", {"I1", "I2", "I3", "I4", "I5", "I6", "I7"}}});
  }
  Sweep(IsSoak() ? 1 : 50, 10);
  EXPECT_GT(endings_[false] + endings_[true], IsSoak() ? 100 : 1);
}

TEST_P(SweepTest, FileIsWholeInItsRecordOrNeitherIsThere) {
  UseSetWithFile();
  Sweep();
  EXPECT_EQ(after_.at({model::RecordType::kMedia, "m"})["checksum"],
            "6d16b795c97dcbb530766c132b53d9df");
  EXPECT_GT(endings_[false] + endings_[true], 20 / Stride());
  EXPECT_GT(endings_[true], 0);
}

TEST_P(SweepTest, RollbackOfFileEndsAsBefore) {
  UseSetWithFile();
  set_ = set_ + Merge("people", "lou", "nora");
  refuse_merge_ = true;
  Sweep();
  EXPECT_GT(endings_[false], 8 / Stride());
  EXPECT_EQ(endings_[true], 0);
}

TEST_P(SweepTest, RollbackEndsAsBefore) {
  refuse_merge_ = true;
  Sweep();
  EXPECT_GT(endings_[false], 8 / Stride());
  EXPECT_EQ(endings_[true], 0);
}

constexpr std::array kFaultNames = {"Refused", "ReplyLost", "Delayed", "Killed", "Paused"};

INSTANTIATE_TEST_SUITE_P(Faults, SweepTest,
                         testing::Values(Fault::kRefused, Fault::kReplyLost, Fault::kDelayed,
                                         Fault::kKilled, Fault::kPaused),
                         [](const auto& fault) { return kFaultNames[fault.index]; });

}  // namespace
}  // namespace gramps_mcp::write_service
