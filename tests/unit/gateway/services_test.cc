#include "tests/unit/gateway/support/fake_services.h"

namespace gramps_mcp::gateway {
namespace {

class ServicesTest : public testing::Test {
 protected:
  Identity Authenticate() { return services_.Authenticate({}, Deadline::Never(fakes_.clock)); }

  // The tool's result as text, or the failure.
  std::string Call(const char* tool) {
    v1::CallToolRequest request;
    *request.mutable_info()->mutable_caller() = Authenticate().answer.caller();
    request.set_name(tool);
    request.set_arguments("{}");
    const auto result =
        services_.CallTool(request, "oak", Deadline::Never(fakes_.clock), {}, nullptr);
    return result.ok() ? result->structured() : result.status().ToString();
  }

  // How often tree-service was listed and called, and then write-service.
  std::string Traffic() const {
    return absl::StrCat(fakes_.tree.listings.load(), " ", fakes_.tree.calls.load(), ", ",
                        fakes_.write.listings.load(), " ", fakes_.write.calls.load());
  }

  FakeServices fakes_;
  Services services_{fakes_.channels(), absl::Seconds(50), fakes_.stop, fakes_.clock};
};

TEST_F(ServicesTest, OneListingRoutesAllToolsOfAService) {
  EXPECT_THAT(Call("echo"), HasSubstr("oak"));
  EXPECT_THAT(Call("list_trees"), HasSubstr("oak"));
  EXPECT_EQ(Traffic(), "1 2, 0 0");
}

TEST_F(ServicesTest, WriteIsNeverSentToTreeService) {
  EXPECT_THAT(Call("apply"), HasSubstr("action"));
  EXPECT_THAT(Call("apply"), HasSubstr("action"));
  EXPECT_EQ(Traffic(), "1 0, 1 2");
}

TEST_F(ServicesTest, WriteWorksAtOnceWhileTreeServiceIsDown) {
  fakes_.tree.down = true;
  const absl::Time start = fakes_.clock.TimeNow();
  EXPECT_THAT(Call("apply"), HasSubstr("action"));
  EXPECT_EQ(fakes_.clock.TimeNow(), start);
}

TEST_F(ServicesTest, ReadWorksAtOnceWhileWriteServiceIsDown) {
  fakes_.write.down = true;
  EXPECT_THAT(Call("echo"), HasSubstr("oak"));
  EXPECT_EQ(Traffic(), "1 1, 0 0");
}

TEST_F(ServicesTest, ToolIsNotCalledUnknownWhileAServiceIsDown) {
  fakes_.write.down = true;
  EXPECT_THAT(Call("apply"), HasSubstr("did not answer"));
  fakes_.write.down = false;
  fakes_.tree.down = true;
  EXPECT_THAT(Call("nothing"), HasSubstr("did not answer"));
}

TEST_F(ServicesTest, ToolOfAServiceThatCannotListIsStillFound) {
  fakes_.tree.failing_listings = 100;
  EXPECT_THAT(Call("list_trees"), HasSubstr("oak"));
  EXPECT_THAT(Call("list_trees"), HasSubstr("oak"));
  EXPECT_EQ(Traffic(), "1 2, 1 0");
}

TEST_F(ServicesTest, WriteIsFoundAfterBothCatalogsWereLate) {
  fakes_.tree.failing_listings = 1;
  fakes_.write.failing_listings = 5;  // All the tries of one look-up.
  EXPECT_THAT(Call("apply"), HasSubstr("action"));
  EXPECT_EQ(Traffic(), "2 1, 6 1");
}

TEST_F(ServicesTest, ReadIsRepeatedButWriteIsNot) {
  Call("apply");
  fakes_.tree.down = fakes_.write.down = true;
  EXPECT_THAT(Call("echo"), HasSubstr("did not answer (it is down)"));
  EXPECT_THAT(Call("apply"), HasSubstr("Call get_outcome before you propose these changes again."));
  EXPECT_EQ(Traffic(), "1 8, 1 2");
}

TEST_F(ServicesTest, IsReadyOnlyIfEveryServiceAnswers) {
  EXPECT_THAT(services_.CheckReady(/*checks_credentials=*/false), IsOk());
  fakes_.write.down = true;
  EXPECT_THAT(services_.CheckReady(/*checks_credentials=*/false), FailsWith("did not answer"));
}

TEST_F(ServicesTest, CallerIsReusedForAsLongAsAuthServiceAllows) {
  Authenticate();
  fakes_.auth.refusal = 401;
  fakes_.clock.Sleep(absl::Milliseconds(3999));
  EXPECT_EQ(Authenticate().answer.user(), "ann");
  fakes_.clock.Sleep(absl::Milliseconds(1));
  EXPECT_EQ(Authenticate().answer.refusal().status(), 401);
}

TEST_F(ServicesTest, OnlyARecentCallerWaitsForAuthServiceToRecover) {
  Authenticate();
  fakes_.auth.refusal = 503;
  fakes_.clock.Sleep(absl::Seconds(5));
  EXPECT_EQ(Authenticate().answer.refusal().status(), 503);
  EXPECT_EQ(fakes_.auth.calls, 22);
  fakes_.clock.Sleep(absl::Minutes(1));
  Authenticate();
  EXPECT_EQ(fakes_.auth.calls, 23);
}

}  // namespace
}  // namespace gramps_mcp::gateway
