// Commits against a real Gramps, with other people and with faults in the way.
#include <thread>

#include "absl/strings/str_replace.h"
#include "tests/integration/support/sets.h"
#include "tests/integration/support/write_test.h"
#include "write-service/commit/journal.h"

namespace gramps_mcp::write_service {
namespace {

using enum model::RecordType;

class CommitTest : public WriteTest {
 protected:
  // Three requests: a create, a PUT and a DELETE.
  const Json set_ = Create("events", R"({"handle":"new","type":"Burial"})") +
                    Update("events", "E2", R"({"description":"At home"})") + Delete("notes", "N1");

  // Has `hook` handle the first request with this method and a path that starts so.
  void OnFirst(const std::string& method, const std::string& path,
               const std::function<absl::StatusOr<gramps::GrampsReply>(const GrampsCall&)>& hook) {
    server_.on_gramps = [=, next = server_.on_gramps, fired = std::make_shared<bool>()](
                            const gramps::GrampsRequest& request, const GrampsCall& pass) {
      if (request.method == method && request.path.starts_with(path) &&
          !std::exchange(*fired, true))
        return hook(pass);
      return next ? next(request, pass) : pass();
    };
  }

  static auto Answering(int status, const std::string& body = "") {
    return [=](const GrampsCall& /*pass*/) {
      return gramps::GrampsReply{.status = status, .body = body};
    };
  }

  static void MoveTheDeath() {
    gramps().Edit(kEvent, "abel-died", R"({"date":{"dateval":[0,0,1861,false]}})"_json);
  }
};

TEST_F(CommitTest, FailureRollsBackAndSortsTheOperations) {
  OnFirst("PUT", "/", Answering(400, R"({"error":{"message":"No room"}})"));
  Json outcome = Apply(set_);
  EXPECT_THAT(outcome, Ends("rolled_back", "No room"));
  EXPECT_EQ(outcome["rolled_back"][0]["description"], "Add event: Burial");
  EXPECT_EQ(outcome["failed"]["change"]["handle"], "abel-died");
  EXPECT_THAT(json::Text(outcome["failed"]["error"]), HasSubstr("No room"));
  EXPECT_EQ(outcome["not_applied"][0]["op"], "delete");
  EXPECT_EQ(outcome["applied"], Json::array());
  EXPECT_EQ(Changed(), "");
}

TEST_F(CommitTest, RedirectOrWebPageIsNoSuccess) {
  for (const int status : {302, 200, 500}) {
    OnFirst("POST", "/objects/", Answering(status, "<html>Sign in</html>"));
    Json outcome = Apply(set_);
    EXPECT_THAT(outcome, Ends("not_applied", "Nothing was written")) << status;
    EXPECT_TRUE(outcome["failed"]["change"]["handle"].is_null());
  }
  EXPECT_EQ(Changed(), "");
}

TEST_F(CommitTest, ErrorAfterGrampsCommittedCountsAsWrittenEvenWithoutHistory) {
  server_.on_gramps = [](const gramps::GrampsRequest& request,
                         const GrampsCall& pass) -> absl::StatusOr<gramps::GrampsReply> {
    if (request.path == "/transactions/history/")
      return gramps::GrampsReply{.status = 200, .body = "[]", .total = 0};
    absl::StatusOr<gramps::GrampsReply> reply = pass();
    return request.IsRead() || request.path.starts_with("/token/")
               ? reply
               : gramps::GrampsReply{.status = 500};
  };
  const Json outcome = Apply(set_ + Merge("people", "I1", "I6"));
  EXPECT_THAT(outcome, IsApplied());
  EXPECT_THAT(Undo(outcome), IsApplied());
  EXPECT_EQ(Changed(), "");
}

TEST_F(CommitTest, EditBetweenStepsIsNotOverwritten) {
  OnFirst("POST", "/objects/", [](const GrampsCall& pass) { return MoveTheDeath(), pass(); });
  EXPECT_THAT(Apply(set_), Ends("rolled_back", "(E2) has been edited"));
  EXPECT_EQ(gramps().Get(kEvent, "abel-died")["date"]["year"], 1861);
}

TEST_F(CommitTest, EditBetweenOurCheckAndOurWriteIsPutBack) {
  OnFirst("PUT", "/", [](const GrampsCall& pass) { return MoveTheDeath(), pass(); });
  EXPECT_THAT(Apply(set_), Ends("rolled_back", "Someone edited event E2"));
  EXPECT_EQ(gramps().Get(kEvent, "abel-died")["date"]["year"], 1861);
  EXPECT_EQ(gramps().Get(kEvent, "abel-died")["description"], "");
}

TEST_F(CommitTest, ChangeThatThePreviewDidNotNameIsRolledBack) {
  OnFirst("DELETE", "/", [](const GrampsCall& pass) {
    return gramps().Edit(kPerson, "nora", {{"note_list", {"remark"}}}), pass();
  });
  EXPECT_THAT(Apply(set_), Ends("rolled_back", "person I5, which the preview did not name"));
  EXPECT_EQ(gramps().Get(kPerson, "nora")["note_list"], Json({"remark"}));
  EXPECT_THAT(FaultsIn(gramps().Read()), IsEmpty());
}

TEST_F(CommitTest, EditThatBlocksTheRollbackIsKeptAndTheTreeIsFreed) {
  OnFirst("DELETE", "/", [](const GrampsCall& /*pass*/) {
    return MoveTheDeath(), gramps::GrampsReply{.status = 400};
  });
  Json outcome = Apply(set_);
  EXPECT_THAT(outcome, AllOf(Ends("partly_applied", "event E2 edited"),
                             Ends("partly_applied", "(E2) has been edited")));
  EXPECT_EQ(outcome["applied"].size(), 2);
  EXPECT_EQ(gramps().Get(kEvent, "abel-died")["date"]["year"], 1861);
  EXPECT_THAT(Apply(Delete("notes", "N1")), IsApplied());
}

TEST_F(CommitTest, WhatSomebodyDeletedMeanwhileIsNotSaidToRemain) {
  const Json set = Create("families", R"({"handle":"new","mother_handle":"nora"})") +
                   Update("people", "nora", R"({"gender":2})");
  OnFirst("POST", "/objects/", [](const GrampsCall& pass) {
    const auto reply = pass();
    gramps().Send("DELETE", "/people/nora", nullptr);
    return reply;
  });
  Json outcome = Apply(set);
  EXPECT_THAT(outcome, Ends("rolled_back", "has been deleted"));
  EXPECT_EQ(outcome["applied"], Json::array());
  EXPECT_FALSE(gramps().Read().contains({kFamily, "new"}));
}

TEST_F(CommitTest, ABlockedRollbackListsOnlyWhatRemains) {
  OnFirst("DELETE", "/", [](const GrampsCall& /*pass*/) {
    gramps().Send("DELETE", "/events/new", nullptr);
    return MoveTheDeath(), gramps::GrampsReply{.status = 400};
  });
  Json outcome = Apply(set_);
  EXPECT_THAT(outcome, Ends("partly_applied", "In the tree: event E2 edited. "));
  EXPECT_EQ(outcome["applied"].size(), 1);
}

TEST_F(CommitTest, AMergeThatDiffersFromItsPreviewDoesNotCountAsApplied) {
  server_.on_gramps = [](const gramps::GrampsRequest& request, const GrampsCall& pass) {
    absl::StatusOr<gramps::GrampsReply> reply = pass();
    if (request.path == "/transactions/history/")
      absl::StrReplaceAll({{"Abell", "Able"}}, &reply->body);
    return reply;
  };
  const Json outcome = Apply(Merge("people", "I1", "I6"));
  EXPECT_THAT(outcome, Ends("partly_applied", "person I1 otherwise than the preview said"));
}

TEST_F(CommitTest, ARecordWhosePrivateFlagsAreNumbersCanBeEdited) {
  Json name = gramps().Read().at({kPerson, "nora"})["primary_name"];
  name["private"] = 1;
  Damage(kPerson, "nora", {{"primary_name", name}});
  EXPECT_THAT(Apply(Update("people", "nora", R"({"gender":2})")), IsApplied());
  EXPECT_EQ(gramps().Get(kPerson, "nora")["primary_name"]["private"], true);
}

// Gramps' own check does not notice a changed date.
TEST_F(CommitTest, EditBetweenOurCheckAndOurRollbackIsPutBack) {
  OnFirst("DELETE", "/", Answering(400));
  OnFirst("POST", "/transactions/", [](const GrampsCall& pass) { return MoveTheDeath(), pass(); });
  EXPECT_THAT(Apply(set_), Ends("partly_applied", "(E2) has been edited"));
  EXPECT_EQ(gramps().Get(kEvent, "abel-died")["date"]["year"], 1861);
}

TEST_F(CommitTest, SetInDoubtBlocksTheTreeUntilItIsSettled) {
  GrampsCall late;
  OnFirst("PUT", "/",
          [&](const GrampsCall& pass) { return late = pass, gramps::GrampsReply{.status = 504}; });
  const catalog::ToolResult asked = server_.Propose(set_);
  Json outcome = OutcomeIn(server_.Confirm(set_, asked));
  EXPECT_THAT(outcome, Ends("partly_applied", "may or may not"));
  EXPECT_EQ(outcome["applied"][0]["handle"], "new");
  EXPECT_THAT(OutcomeIn(server_.Propose(Delete("tags", "ToDo"))),
              Ends("not_applied", json::Text(outcome["change_id"])));
  EXPECT_THAT(server_.Apply({{"tree", "empty-2"}, {"operations", Delete("tags", "ToDo")}}),
              IsInvalid("has no tag"));

  ASSERT_THAT(late(), IsOk());
  server_.Recover();
  EXPECT_THAT(OutcomeIn(server_.Confirm(set_, asked)), Ends("rolled_back", ""));
  EXPECT_EQ(Changed(), "");
  EXPECT_THAT(Apply(set_), IsApplied());
}

TEST_F(CommitTest, OperatorClosesASetThatCannotBeSettled) {
  OnFirst("PUT", "/", Answering(504));
  const std::string change_id = json::Text(Apply(set_)["change_id"]);
  EXPECT_THAT(server_.writer().committer().Resolve("unknown"), FailsWith("journal list"));
  EXPECT_THAT(Must(server_.writer().committer().Resolve(change_id)).message(),
              HasSubstr("closed the set as it stood"));
  EXPECT_THAT(Undo({{"change_id", change_id}}), IsApplied());
  EXPECT_EQ(Changed(), "");
}

TEST_F(CommitTest, CommitThatHasBegunIgnoresCancellation) {
  std::stop_source cancel;
  server_.call.deadline = Deadline::Never().Until(cancel.get_token());
  OnFirst("POST", "/objects/",
          [&](const GrampsCall& pass) { return cancel.request_stop(), pass(); });
  Json outcome = Apply(set_);
  EXPECT_THAT(outcome, IsApplied());
  const v1::Journal journal = Must(LoadJournal(*store_, "empty", json::Text(outcome["change_id"])));
  EXPECT_EQ(journal.user(), "ada");
  EXPECT_TRUE(journal.confirmed());
}

TEST_F(CommitTest, ReplicasThatRaceWithOneConfirmationWriteOnce) {
  WriteServer first(*store_, Clock::Real());
  WriteServer second(*store_, Clock::Real());
  const Json set = Create("notes", R"({"text":"Once"})");
  const catalog::ToolResult asked = first.Propose(set);
  ASSERT_TRUE(second.Propose(set).has_question());
  Json other;
  std::thread racer([&] { other = OutcomeIn(second.Confirm(set, asked)); });
  const Json outcome = OutcomeIn(first.Confirm(set, asked));
  racer.join();
  EXPECT_THAT(outcome, IsApplied());
  EXPECT_EQ(other, outcome);
  EXPECT_EQ(gramps().Read().size(), Start().size() + 1);
}

}  // namespace
}  // namespace gramps_mcp::write_service
