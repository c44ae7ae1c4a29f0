#include "tests/unit/gateway/support/test_gateway.h"

namespace gramps_mcp::gateway {
namespace {

// Each case changes one valid request, a call of `list_trees`, by a JSON merge patch.
struct HttpCase {
  const char* name;
  const char* revision;
  const char* patch;
  int status;
  int error = 0;  // The JSON-RPC code.
  const char* reply = R"({"events":null})";
};

constexpr char kInSession[] = "2025-11-25";
constexpr char kWithBatches[] = "2025-03-26";
constexpr char kSessionless[] = "2026-07-28";
constexpr char kBatch[] = R"({"body":[{"jsonrpc":"2.0","id":1,"method":"ping"},
    {"jsonrpc":"2.0","method":"x"},
    {"jsonrpc":"2.0","id":"two","method":"tools/call","params":{"name":"list_trees"}}]})";
constexpr char kKeepsId[] = R"({"body":{"id":1}})";

constexpr HttpCase kHttpCases[] = {
    {"EmptyBody", kInSession, R"({"body":""})", 400, -32700},
    {"CutJson", kInSession, R"({"body":"{\"jsonrpc\":"})", 400, -32700},
    {"NumberAsBody", kInSession, R"({"body":"7"})", 400, -32600},
    {"NoJsonRpcVersion", kInSession, R"({"body":{"jsonrpc":null}})", 400, -32600},
    {"NullId", kInSession, R"({"body":"{\"jsonrpc\":\"2.0\",\"id\":null,\"method\":\"ping\"}"})",
     400, -32600},
    {"NumberAsMethod", kInSession, R"({"body":{"method":7}})", 400, -32600},
    {"ListAsParams", kInSession, R"({"body":{"params":[]}})", 400, -32600},

    {"Batch", kWithBatches, kBatch, 200, 0,
     R"({"body":[{"id":1,"result":{}},{"id":"two","result":{"isError":false}}]})"},
    {"BatchOfNotifications", kWithBatches, R"({"body":[{"jsonrpc":"2.0","method":"x"}]})", 202},
    {"EmptyBatch", kWithBatches, R"({"body":[]})", 400, -32600},
    {"InitializeInBatch", kWithBatches,
     R"({"body":[{"jsonrpc":"2.0","id":0,"method":"initialize"}]})", 200, 0,
     R"({"body":[{"error":{"code":-32600}}]})"},
    {"LaterRevisionsHaveNoBatches", kInSession, kBatch, 400, -32600},

    {"NoSession", kInSession, R"({"headers":{"Mcp-Session-Id":null}})", 400, -32600},
    {"UnknownSession", kInSession, R"({"headers":{"Mcp-Session-Id":"unknown"}})", 404, -32600},
    {"UnknownVersionHeader", kInSession, R"({"headers":{"MCP-Protocol-Version":"2031-01-01"}})",
     400, -32022},

    {"NoVersionHeader", kSessionless, R"({"headers":{"MCP-Protocol-Version":null}})", 400, -32020,
     kKeepsId},
    {"OtherVersionHeader", kSessionless, R"({"headers":{"MCP-Protocol-Version":"2025-11-25"}})",
     400, -32020, kKeepsId},
    {"NoMethodHeader", kSessionless, R"({"headers":{"Mcp-Method":null}})", 400, -32020, kKeepsId},
    {"OtherMethodHeader", kSessionless, R"({"headers":{"Mcp-Method":"ping"}})", 400, -32020,
     kKeepsId},
    {"NoNameHeader", kSessionless, R"({"headers":{"Mcp-Name":null}})", 400, -32020, kKeepsId},
    {"OtherNameHeader", kSessionless, R"({"headers":{"Mcp-Name":"echo"}})", 400, -32020, kKeepsId},
    {"NameInBase64", kSessionless, R"({"headers":{"Mcp-Name":"=?base64?bGlzdF90cmVlcw==?="}})",
     200},
    {"NameWithPercentSigns", kSessionless, R"({"headers":{"Mcp-Name":"list%5Ftrees"}})", 400,
     -32020},
    {"NoCapabilities", kSessionless,
     R"({"body":{"params":{"_meta":{"io.modelcontextprotocol/clientCapabilities":null}}}})", 400,
     -32602},

    {"ToolsetsNarrowTheList", kInSession,
     R"({"headers":{"X-MCP-Toolsets":"write"},"body":{"method":"tools/list"}})", 200, 0,
     R"({"body":{"result":{"tools":[{"name":"list_trees"},{"name":"apply"}]}}})"},
    {"ToolsetsExcludeWrites", kInSession,
     R"({"headers":{"X-MCP-Toolsets":"read"},"body":{"params":{"name":"apply"}}})", 200, -32602},
    {"ToolsetsExcludeReads", kInSession,
     R"({"headers":{"X-MCP-Toolsets":"write"},"body":{"params":{"name":"echo"}}})", 200, -32602},
    {"UnknownToolset", kSessionless, R"({"headers":{"X-MCP-Toolsets":"reed"}})", 400, -32600},

    {"Get", kInSession, R"({"method":"GET"})", 405, -32600,
     R"({"headers":{"Allow":"POST, OPTIONS"}})"},
    {"NullOrigin", kInSession, R"({"headers":{"Origin":"null"}})", 403, -32600},
    {"PreflightOfAllowedOrigin", kInSession,
     R"({"method":"OPTIONS","headers":{"Origin":"https://mcp.example.org"}})", 204, 0,
     R"({"headers":{"Access-Control-Allow-Origin":"https://mcp.example.org",
         "Access-Control-Expose-Headers":"Mcp-Session-Id, WWW-Authenticate"}})"},
    {"PreflightOfOtherOrigin", kInSession,
     R"({"method":"OPTIONS","headers":{"Origin":"https://other.example.org"}})", 403, -32600,
     R"({"headers":{"Access-Control-Allow-Origin":null}})"},
    {"ProbeNeedsNoAllowedHost", kInSession,
     R"({"method":"GET","path":"/readyz","headers":{"Host":"192.0.2.1"}})", 200},
};

class HttpTest : public testing::TestWithParam<HttpCase> {};

TEST_P(HttpTest, Answers) {
  const HttpCase& row = GetParam();
  TestGateway gateway;
  Json request = gateway.As(row.revision, McpRequest("tools/call", R"({"name":"list_trees"})"));
  request.merge_patch(Json::parse(row.patch));
  const Json reply = gateway.Send(request);
  EXPECT_EQ(json::Integer(json::At(reply, "status")), row.status);
  EXPECT_EQ(json::Integer(json::At(reply, "body", "error", "code")), row.error);
  ExpectParts(reply, row.reply);
}

INSTANTIATE_TEST_SUITE_P(, HttpTest, testing::ValuesIn(kHttpCases),
                         [](const auto& row) { return row.param.name; });

TEST(RoutesTest, OnlyLoopbackAndAllowedHostsPassAsHostOrOrigin) {
  TestGateway gateway;
  for (const auto& [host, status] : std::map<std::string, int>{{"localhost:8000", 200},
                                                               {"[::1]:8000", 200},
                                                               {"mcp.example.org", 200},
                                                               {"other.example.org", 403},
                                                               {"localhost.example.org", 403},
                                                               {"127.0.0.1.example.org", 403}}) {
    for (const auto& [header, value] : {std::pair("Host", host), {"Origin", "https://" + host}}) {
      Json ping = gateway.As(kInSession, McpRequest("ping"));
      ping["headers"][header] = value;
      EXPECT_EQ(json::Integer(gateway.Send(ping)["status"]), status) << header << ": " << value;
    }
  }
}

TEST(RoutesTest, PreflightAllowsTheSessionHeader) {
  Json reply =
      TestGateway().Send(R"({"method":"OPTIONS","headers":{"Origin":"http://localhost"}})"_json);
  EXPECT_THAT(json::Text(reply["headers"]["Access-Control-Allow-Headers"]),
              HasSubstr("Mcp-Session-Id"));
}

TEST(RoutesTest, EachSessionHasItsOwnIdWhichAnyGatewayAccepts) {
  TestGateway first;
  const Json ping = first.As(kInSession, McpRequest("ping"));
  EXPECT_NE(Dump(ping), Dump(first.As(kInSession, McpRequest("ping"))));
  ExpectParts(TestGateway().Send(ping), R"({"body":{"id":1,"result":{}}})");
}

TEST(RoutesTest, ConcurrentCallsWithOneIdEachGetTheirOwnAnswer) {
  TestGateway gateway;
  Json call = gateway.As(kInSession, McpRequest("tools/call", R"({"name":"echo"})"));
  std::array<std::unique_ptr<PendingRequest>, 4> pending;
  for (size_t n = 0; n < pending.size(); ++n) {
    call["body"]["params"]["arguments"]["n"] = n;
    pending[n] = gateway.Begin(call);
  }
  for (size_t n = 0; n < pending.size(); ++n) {
    ExpectParts(pending[n]->Finish()["body"]["result"]["structuredContent"]["arguments"],
                Dump({{"n", n}}));
  }
}

TEST(RoutesTest, JsonMayHave64LevelsAndNoMore) {
  TestGateway gateway;
  Json ping = gateway.As(kInSession, McpRequest("ping"));
  const auto send = [&](size_t levels) {  // The message and its params are two of them.
    ping["body"] = absl::StrCat(R"({"jsonrpc":"2.0","id":1,"method":"ping","params":{"deep":)",
                                std::string(levels - 2, '['), std::string(levels - 2, ']'), "}}");
    return gateway.Send(ping);
  };
  ExpectParts(send(64), R"({"status":200})");
  for (const size_t levels : {65, 500'000})
    ExpectParts(send(levels), R"({"status":400,"body":{"error":{"code":-32700}}})");
}

TEST(RoutesTest, RefusalOfAuthServiceIsPassedOn) {
  TestGateway gateway;
  gateway.fakes.auth.refusal = 401;
  ExpectParts(gateway.Send({{"body", McpRequest("initialize")}}),
              R"({"status":401,"body":{"error":{"message":"Not you."}}})");
}

TEST(RoutesTest, AnnouncedStopEndsReadinessButNotHealth) {
  TestGateway gateway;
  gateway.fakes.stop.Announce();
  ExpectParts(gateway.Send({{"method", "GET"}, {"path", "/readyz"}}), R"({"status":503})");
  ExpectParts(gateway.Send({{"method", "GET"}, {"path", "/healthz"}}), R"({"status":200})");
}

}  // namespace
}  // namespace gramps_mcp::gateway
