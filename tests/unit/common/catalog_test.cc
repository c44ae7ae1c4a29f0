#include "common/catalog/catalog.h"

#include "absl/strings/str_replace.h"
#include "common/catalog/caller.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

class CatalogTest : public testing::Test {
 protected:
  CatalogTest() {
    catalog::Tool echo{
        .name = "echo",
        .toolset = "read",
        .properties =
            R"({"n":{"type":"integer","minimum":1},"on":{"type":"boolean"},"id":{"type":"string"},
                  "keys":{"type":"array","items":{"type":"string","enum":["a","b"]}},"where":{"type":"object"}})"_json,
        .handler = [](const catalog::ToolCall& call) {
          return catalog::StructuredResult({{call.tree, call.arguments}});
        }};
    catalog_.Add(echo);
    echo.name = "scribble";
    echo.access = catalog::Access::kWrite;
    catalog_.Add(echo);
    (*call_.caller.mutable_trees())["mine"].set_read(true);
  }

  std::string Run(const char* arguments, const char* tool = "echo") {
    v1::CallToolRequest request;
    request.set_name(tool);
    request.set_arguments(arguments);
    const absl::StatusOr<catalog::ToolResult> result = catalog_.CallTool(call_, request);
    return result.ok() ? result->text() + result->structured() : result.status().ToString();
  }

  using Ids = std::map<std::string, size_t>;
  TestClock clock_;
  catalog::Catalog catalog_{
      [] { return std::make_shared<Ids>(Ids{{"mine", 0}, {"theirs", 1}}); }, {"read"}, clock_};
  catalog::Call call_;
};

TEST_F(CatalogTest, MendsWhatClientsAreKnownToGetWrong) {
  EXPECT_EQ(Run(R"({"n":"5","on":"true","id":44,"keys":"a, b","where":"{\"x\":1}"})"),
            R"({"mine":{"id":"44","keys":["a","b"],"n":5,"on":true,"where":{"x":1}}})");
  EXPECT_EQ(Run(R"({"tree":"","n":null,"on":"","keys":"null"})"), R"({"mine":{}})");
}

TEST_F(CatalogTest, BadArgumentIsNamedWithItsFix) {
  EXPECT_THAT(Run(R"({"kyes":[]})"),
              AllOf(HasSubstr("\"kyes\""), HasSubstr("id, keys, n, on, where")));
  EXPECT_THAT(Run(R"({"n":0})"), HasSubstr("`n` must be at least 1"));
  EXPECT_THAT(Run(R"({"n":1.5})"), HasSubstr("`n` must be of type integer"));
  EXPECT_THAT(Run(R"({"keys":["a","c"]})"), HasSubstr("`keys[1]` must be one of a, b"));
}

TEST_F(CatalogTest, ForbiddenTreesAndToolsLookLikeMissingOnes) {
  EXPECT_EQ(absl::StrReplaceAll(Run(R"({"tree":"theirs"})"), {{"theirs", "nobodys"}}),
            Run(R"({"tree":"nobodys"})"));
  EXPECT_THAT(Run("{}", "scribble"), HasSubstr("NOT_FOUND"));
  const v1::ListCatalogResponse listed = Must(catalog_.ListTools(call_));
  ASSERT_EQ(listed.tools_size(), 1);
  EXPECT_THAT(listed.tools(0).definition(), Not(HasSubstr("theirs")));
}

TEST_F(CatalogTest, TreeIsRequiredOnceThereAreSeveral) {
  call_.caller.mutable_everywhere()->set_read(true);
  EXPECT_THAT(Run("{}"), HasSubstr("`tree` is required"));
  EXPECT_EQ(Run(R"({"tree":"Theirs"})"), R"({"theirs":{}})");
}

TEST(CallerSignerTest, RefusesMissingForgedAndExpiredCallers) {
  const catalog::CallerSigner signer("one secret");
  const absl::Time now = absl::FromUnixMillis(1000);
  v1::Caller caller;
  caller.set_expire_time_ms(2000);
  v1::SignedCaller signed_caller = signer.Sign(caller);
  EXPECT_THAT(signer.Verify(signed_caller, now), IsOk());
  EXPECT_THAT(signer.Verify(signed_caller, now + absl::Seconds(1)), FailsWith("expired"));
  EXPECT_THAT(signer.Verify({}, now), FailsWith("not signed"));
  EXPECT_THAT(catalog::CallerSigner("another").Verify(signed_caller, now), FailsWith("not signed"));
  caller.mutable_everywhere()->set_write(true);
  signed_caller.set_caller(caller.SerializeAsString());
  EXPECT_THAT(signer.Verify(signed_caller, now), FailsWith("not signed"));
}

}  // namespace
}  // namespace gramps_mcp
