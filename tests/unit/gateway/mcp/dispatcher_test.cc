#include "tests/unit/gateway/support/test_gateway.h"

namespace gramps_mcp::gateway {
namespace {

constexpr char kOldest[] = "2024-11-05";
constexpr char kBatching[] = "2025-03-26";
constexpr char kStructured[] = "2025-06-18";
constexpr char kLegacy[] = "2025-11-25";
constexpr char kModern[] = "2026-07-28";

struct MethodCase {
  const char* name;
  const char* revision;
  const char* method;
  const char* params;
  const char* response;
  int status = 200;
};

constexpr MethodCase kMethodCases[] = {
    {"Ping", kLegacy, "ping", "{}", R"({"jsonrpc":"2.0","id":1,"result":{}})"},
    {"UnknownMethod", kLegacy, "nothing", "{}", R"({"id":1,"error":{"code":-32601}})"},
    {"ModernHasNoPing", kModern, "ping", "{}", R"({"error":{"code":-32601}})", 404},
    {"Discover", kModern, "server/discover", "{}",
     R"({"result":{"supportedVersions":["2026-07-28","2025-11-25","2025-06-18","2025-03-26",
         "2024-11-05"],"capabilities":{"tools":{},"prompts":{}},"resultType":"complete"}})"},
    {"UnknownRevision", "2031-01-01", "tools/list", "{}",
     R"({"error":{"code":-32022,"data":{"requested":"2031-01-01","supported":["2026-07-28",
         "2025-11-25","2025-06-18","2025-03-26","2024-11-05"]}}})",
     400},

    {"ToolsOfBothServicesInOrder", kLegacy, "tools/list", "{}",
     R"({"result":{"ttlMs":null,"tools":[{"name":"list_trees"},{"name":"echo"},{"name":"fail"},
         {"name":"picture"},{"name":"load"},{"name":"hang"},{"name":"apply"}]}})"},
    {"ModernListIsCacheable", kModern, "tools/list", "{}",
     R"({"result":{"resultType":"complete","ttlMs":0,"cacheScope":"private"}})"},
    {"ListHasNoSecondPage", kLegacy, "tools/list", R"({"cursor":"2"})",
     R"({"error":{"code":-32602}})"},

    {"ModernCall", kModern, "tools/call", R"({"name":"list_trees"})",
     R"({"result":{"structuredContent":{"result":"oak"},"ttlMs":null,"resultType":"complete",
         "_meta":{"io.modelcontextprotocol/serverInfo":{"name":"gramps-mcp"}}}})"},
    {"CallCarriesArgumentsAndClient", kLegacy, "tools/call",
     R"({"name":"echo","arguments":{"n":3}})",
     R"({"result":{"isError":false,"structuredContent":{"arguments":{"n":3},"tree":"oak",
         "client":"tester","can_ask":true}}})"},
    {"CallCarriesTrace", kModern, "tools/call",
     R"({"name":"echo","_meta":{
         "traceparent":"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"}})",
     R"({"result":{"structuredContent":{"trace":"0af7651916cd43dd8448eb211c80319c"}}})"},
    {"FailureOfToolIsResult", kLegacy, "tools/call", R"({"name":"fail"})",
     R"({"result":{"isError":true,"content":[{"type":"text","text":"No I9."}]}})"},
    {"ImageAndMeta", kLegacy, "tools/call", R"({"name":"picture"})",
     R"({"result":{"_meta":{"width":1},"content":[
         {"type":"image","mimeType":"image/png","data":"UE5H"},{"text":"A dot."}]}})"},
    {"UnknownTool", kLegacy, "tools/call", R"({"name":"nothing"})",
     R"({"error":{"code":-32602,"message":"Unknown tool \"nothing\"."}})"},
    {"NameOfWrongType", kLegacy, "tools/call", R"({"name":7})",
     R"({"error":{"code":-32602,"message":"`name` must be a string."}})"},
    {"ArgumentsOfWrongType", kLegacy, "tools/call", R"({"name":"echo","arguments":[]})",
     R"({"error":{"code":-32602,"message":"`arguments` must be an object."}})"},

    {"RevisionBeforeElicitationIsNeverAsked", kBatching, "tools/call", R"({"name":"apply"})",
     R"({"result":{"content":[
         {"text":"{\"action\":\"ACTION_UNSPECIFIED\",\"content\":\"\",\"state\":\"\"}"}]}})"},
    {"ModernQuestionIsResult", kModern, "tools/call", R"({"name":"apply"})",
     R"({"result":{"resultType":"input_required","requestState":"q1","inputRequests":{"confirm":{
         "method":"elicitation/create","params":{"mode":"form","message":"Apply?",
         "requestedSchema":{"type":"object"}}}}}})"},
    {"ModernAnswerReachesTool", kModern, "tools/call",
     R"({"name":"apply","requestState":"q1",
         "inputResponses":{"confirm":{"action":"accept","content":{"ok":true}}}})",
     R"({"result":{"structuredContent":{"action":"ACTION_ACCEPT","state":"q1",
         "content":"{\"ok\":true}"}}})"},
    {"ModernAnswerOfUnknownKind", kModern, "tools/call",
     R"({"name":"apply","inputResponses":{"confirm":{"action":"maybe"}}})",
     R"({"error":{"code":-32602}})"},

    {"Resources", kLegacy, "resources/list", "{}",
     R"({"result":{"resources":[{"uri":"ui://card","name":"card"}]}})"},
    {"Templates", kLegacy, "resources/templates/list", "{}",
     R"({"result":{"resourceTemplates":[
         {"uriTemplate":"gramps://trees/{tree}/people/{id}","mimeType":"text/plain"}]}})"},
    {"ResourceOfTreeService", kModern, "resources/read",
     R"({"uri":"gramps://trees/Oak/people/I%201"})",
     R"({"result":{"ttlMs":0,"contents":[{"text":"About I 1","mimeType":"text/plain"}]}})"},
    {"ResourceOfWriteService", kLegacy, "resources/read", R"({"uri":"ui://card"})",
     R"({"result":{"contents":[{"uri":"ui://card","text":"<html>","_meta":{"border":true}}]}})"},
    {"UnknownResource", kLegacy, "resources/read", R"({"uri":"gramps://nothing"})",
     R"({"error":{"code":-32002,"data":{"uri":"gramps://nothing"}}})"},
    {"UnknownResourceInModernEra", kModern, "resources/read", R"({"uri":"gramps://nothing"})",
     R"({"error":{"code":-32602}})"},
    {"ResourceOfUnknownTree", kLegacy, "resources/read",
     R"({"uri":"gramps://trees/elm/people/I1"})", R"({"error":{"code":-32002}})"},

    {"Prompts", kLegacy, "prompts/list", "{}",
     R"({"result":{"prompts":[{"name":"biography","title":"Biography",
         "arguments":[{"name":"person","required":false},{"name":"tree"}]}]}})"},
    {"OldPromptsHaveNoTitle", kBatching, "prompts/list", "{}",
     R"({"result":{"prompts":[{"name":"biography","title":null}]}})"},
    {"Prompt", kModern, "prompts/get", R"({"name":"biography","arguments":{"person":" Ada "}})",
     R"({"result":{"messages":[{"role":"user",
         "content":{"text":"Work in the tree \"oak\".\n\nWrite about Ada"}}]}})"},
    {"UnknownPrompt", kLegacy, "prompts/get", R"({"name":"sonnet"})",
     R"({"error":{"code":-32602,"message":"Unknown prompt \"sonnet\"."}})"},
    {"PromptArgumentOfWrongType", kLegacy, "prompts/get",
     R"({"name":"biography","arguments":{"person":1}})",
     R"({"error":{"code":-32602,"message":"`arguments` must be an object of strings."}})"},
    {"CompletesPromptArgument", kLegacy, "completion/complete",
     R"({"ref":{"type":"ref/prompt","name":"biography"},"argument":{"name":"person","value":"A"}})",
     R"({"result":{"completion":{"values":["Ada"],"total":1,"hasMore":false}}})"},
    {"CompletesTemplateVariable", kModern, "completion/complete",
     R"({"ref":{"type":"ref/resource","uri":"gramps://trees/{tree}/people/{id}"},
         "argument":{"name":"id","value":"many"}})",
     R"({"result":{"completion":{"total":120,"hasMore":true}}})"},
    {"CompletesTree", kLegacy, "completion/complete",
     R"({"ref":{"type":"ref/prompt","name":"biography"},"argument":{"name":"tree","value":"O"}})",
     R"({"result":{"completion":{"values":["oak"]}}})"},
    {"CompletionWithoutReference", kLegacy, "completion/complete",
     R"({"argument":{"name":"person"}})", R"({"error":{"code":-32602}})"},
};

class MethodTest : public testing::TestWithParam<MethodCase> {};

TEST_P(MethodTest, Responds) {
  const MethodCase& row = GetParam();
  TestGateway gateway;
  Json reply = gateway.Send(gateway.As(row.revision, McpRequest(row.method, row.params)));
  EXPECT_EQ(json::Integer(reply["status"]), row.status);
  ExpectParts(reply, R"({"headers":{"Mcp-Session-Id":null}})");
  ExpectParts(reply["body"], row.response);
}

INSTANTIATE_TEST_SUITE_P(, MethodTest, testing::ValuesIn(kMethodCases),
                         [](const auto& row) { return row.param.name; });

struct RevisionCase {
  const char* name;
  const char* revision;
  bool annotations;
  bool structured;
};

class RevisionTest : public testing::TestWithParam<RevisionCase> {};

TEST_P(RevisionTest, GetsOnlyTheFieldsThatItKnows) {
  const auto& [name, revision, annotations, structured] = GetParam();
  TestGateway gateway;
  Json initialize = McpRequest("initialize");
  initialize["params"]["protocolVersion"] = revision;
  EXPECT_EQ(json::Text(gateway.Send({{"body", initialize}})["body"]["result"]["protocolVersion"]),
            revision);
  ExpectParts(gateway.Send(gateway.As(
                  revision, {{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}})),
              R"({"status":202,"body":null})");

  const Json tool =
      gateway.Send(gateway.As(revision, McpRequest("tools/list")))["body"]["result"]["tools"][0];
  EXPECT_EQ(tool.contains("annotations"), annotations);
  EXPECT_EQ(tool.contains("title"), structured);
  EXPECT_EQ(tool.contains("outputSchema"), structured);
  const Json call = gateway.As(revision, McpRequest("tools/call", R"({"name":"list_trees"})"));
  ExpectParts(
      gateway.Send(call)["body"]["result"],
      absl::StrCat(R"({"content":[{"text":"{\"result\":\"oak\"}"}],"resultType":null,)",
                   R"("structuredContent":)", structured ? R"({"result":"oak"}})" : "null}"));
}

INSTANTIATE_TEST_SUITE_P(, RevisionTest,
                         testing::Values(RevisionCase{"November2024", kOldest, false, false},
                                         RevisionCase{"March2025", kBatching, true, false},
                                         RevisionCase{"June2025", kStructured, true, true},
                                         RevisionCase{"November2025", kLegacy, true, true}),
                         [](const auto& row) { return row.param.name; });

class DispatcherTest : public testing::Test {
 protected:
  Json CallAs(const char* revision, const char* params) {
    return gateway_.As(revision, McpRequest("tools/call", params));
  }

  // Sends another message in the session of `request`.
  Json Follow(const Json& request, std::string_view message) {
    return gateway_.Send({{"headers", request["headers"]}, {"body", message}});
  }

  static constexpr char kCancel[] =
      R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})";

  TestGateway gateway_;
  FakeServices& fakes_ = gateway_.fakes;
};

TEST_F(DispatcherTest, InitializeWithAnyOtherRevisionGetsTheNewestLegacyOne) {
  for (const char* revision : {"2031-01-01", kModern}) {
    Json initialize = McpRequest("initialize");
    initialize["params"]["protocolVersion"] = revision;
    ExpectParts(
        gateway_.Send({{"body", initialize}})["body"],
        R"({"result":{"protocolVersion":"2025-11-25","serverInfo":{"name":"gramps-mcp"}}})");
  }
}

TEST_F(DispatcherTest, ClientThatOnlyOpensUrlsCannotBeAsked) {
  const Json capabilities = R"({"elicitation":{"url":{}},"extensions":{
      "io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}})"_json;
  for (const char* revision : {kLegacy, kModern}) {
    const Json call =
        gateway_.As(revision, McpRequest("tools/call", R"({"name":"echo"})"), capabilities);
    ExpectParts(gateway_.Send(call)["body"]["result"],
                R"({"structuredContent":{"can_ask":false,"shows_apps":true}})");
  }
}

TEST_F(DispatcherTest, SubscriptionIsAcknowledgedAndEnds) {
  ExpectParts(gateway_.Send(gateway_.As(kModern, McpRequest("subscriptions/listen"))),
              R"({"events":[{"method":"notifications/subscriptions/acknowledged"},
                  {"id":1,"result":{"_meta":{"io.modelcontextprotocol/subscriptionId":1}}}]})");
}

TEST_F(DispatcherTest, ProgressAlwaysGrowsUntilTheResult) {
  fakes_.loading_calls = 2;
  ExpectParts(gateway_.Send(CallAs(kLegacy, R"({"name":"load","_meta":{"progressToken":"p"}})")),
              R"({"events":[
                  {"params":{"progressToken":"p","progress":50.0,"message":"Loading: 50% done."}},
                  {"method":"notifications/progress","params":{"progress":50.01,"total":100}},
                  {"result":{"structuredContent":{"loaded":true}}}]})");
}

TEST_F(DispatcherTest, WithoutProgressTokenTheCallWaitsInSilence) {
  fakes_.loading_calls = 2;
  ExpectParts(gateway_.Send(CallAs(kModern, R"({"name":"load"})")),
              R"({"events":null,"body":{"result":{"isError":false}}})");
}

TEST_F(DispatcherTest, WaitForProgressEndsBeforeClientsGiveUp) {
  fakes_.loading_calls = 100;
  ExpectParts(gateway_.Send(CallAs(kModern, R"({"name":"load"})"))["body"]["result"],
              R"({"isError":true,"content":[{"text":"Loading: 50% done. Try again shortly."}]})");
  EXPECT_EQ(fakes_.tree.calls, 5);  // Each takes ten seconds.
}

TEST_F(DispatcherTest, CancelledCallEndsInItsServiceAndGetsNoResponse) {
  const Json call = CallAs(kLegacy, R"({"name":"hang"})");
  const auto pending = gateway_.Begin(call);
  fakes_.hanging.acquire();
  ExpectParts(Follow(call, kCancel), R"({"status":202})");
  ExpectParts(pending->Finish(), R"({"events":[]})");
  fakes_.unblocked.acquire();
}

TEST_F(DispatcherTest, CancellationReachesNeitherOtherSessionsNorAmbiguousIds) {
  const Json twice = CallAs(kLegacy, R"({"name":"hang"})");
  const std::array pending = {gateway_.Begin(twice), gateway_.Begin(twice),
                              gateway_.Begin(CallAs(kLegacy, R"({"name":"hang"})"))};
  for (size_t i = 0; i < pending.size(); ++i) fakes_.hanging.acquire();
  Follow(twice, kCancel);
  fakes_.stop.Raise(absl::Seconds(3));
  for (const auto& request : pending) ExpectParts(request->Finish(), R"({"body":{"id":1}})");
}

TEST_F(DispatcherTest, ModernClientCancelsByHangingUp) {
  const auto pending = gateway_.Begin(CallAs(kModern, R"({"name":"hang"})"));
  fakes_.hanging.acquire();
  pending->HangUp();
  fakes_.unblocked.acquire();
  ExpectParts(pending->Finish(), R"({"body":{"result":{"isError":true}}})");
}

TEST_F(DispatcherTest, EndOfGraceEndsHungRead) {
  const auto pending = gateway_.Begin(CallAs(kModern, R"({"name":"hang"})"));
  fakes_.hanging.acquire();
  fakes_.stop.Raise(absl::Seconds(3));
  ExpectParts(pending->Finish()["body"]["result"],
              R"({"isError":true,
                  "content":[{"text":"The call was cancelled, or the server is stopping."}]})");
}

// A legacy client has been asked to confirm a call, which waits for the answer.
class QuestionTest : public DispatcherTest {
 protected:
  QuestionTest() {
    ExpectParts(pending_->NextEvent(), R"({"id":"q1","method":"elicitation/create",
        "params":{"message":"Apply?","requestedSchema":{"type":"object"}}})");
  }

  void ExpectWithdrawn(std::string_view reason) {
    ExpectParts(pending_->Finish(), absl::StrCat(R"({"events":[
                    {"method":"notifications/cancelled","params":{"requestId":"q1"}},
                    {"result":{"structuredContent":{"action":"ACTION_FAILED","content":)",
                                                 Dump(reason), "}}}]}"));
  }

  const Json call_ = CallAs(kLegacy, R"({"name":"apply"})");
  const std::unique_ptr<PendingRequest> pending_ = gateway_.Begin(call_);
};

TEST_F(QuestionTest, AnswerReachesTheTool) {
  ExpectParts(Follow(call_, R"({"jsonrpc":"2.0","id":"late","result":{"action":"accept"}})"),
              R"({"status":202})");
  ExpectParts(Follow(call_, R"({"jsonrpc":"2.0","id":"q1","result":{"action":"decline"}})"),
              R"({"status":202})");
  ExpectParts(
      pending_->Finish(),
      R"({"events":[{"id":1,"result":{"structuredContent":{"action":"ACTION_DECLINE"}}}]})");
}

TEST_F(QuestionTest, ErrorOfTheClientIsReportedToTheTool) {
  Follow(call_, R"({"jsonrpc":"2.0","id":"q1","error":{"code":1,"message":"No screen"}})");
  ExpectWithdrawn(R"(The client could not ask: "No screen")");
}

TEST_F(QuestionTest, ShutdownWithdrawsIt) {
  fakes_.stop.Raise(absl::ZeroDuration());
  ExpectParts(pending_->NextEvent(), R"({"method":"notifications/cancelled"})");
  ExpectParts(pending_->NextEvent(),
              R"({"result":{"structuredContent":{"action":"ACTION_FAILED"}}})");
}

TEST_F(QuestionTest, HangingUpWithdrawsIt) {
  pending_->HangUp();
  ExpectWithdrawn("The call was cancelled, or the server is stopping.");
}

TEST_F(QuestionTest, CancellationWithdrawsItWithoutResponse) {
  Follow(call_, kCancel);
  ExpectParts(pending_->Finish(), R"({"events":[{"method":"notifications/cancelled"}]})");
  EXPECT_EQ(fakes_.write.calls, 2);  // The second spends the token.
}

TEST_F(QuestionTest, UserWhoHasLostAccessWritesNothing) {
  fakes_.auth.refusal = 403;
  fakes_.clock.Sleep(absl::Seconds(5));
  v1::DeliverAnswerRequest delivery;
  delivery.mutable_answer()->set_state("q1");
  delivery.mutable_answer()->set_action(v1::Answer::ACTION_ACCEPT);
  EXPECT_THAT(gateway_.services.DeliverAnswer(delivery), IsOk());
  ExpectParts(
      pending_->Finish()["events"].back(),
      R"({"result":{"isError":true,"content":[{"text":"Not you. Nothing was written."}]}})");
  EXPECT_EQ(fakes_.write.calls, 1);
}

}  // namespace
}  // namespace gramps_mcp::gateway
