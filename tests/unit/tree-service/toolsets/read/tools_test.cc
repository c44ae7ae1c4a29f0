#include "tree-service/toolsets/read/tools.h"

#include "common/base/text.h"
#include "tests/support/scripted_gramps.h"
#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service::read {
namespace {

// The routes of three types of record, and a few others.
Json SmallApiDocument() {
  static const Json kDocument = [] {
    Json paths = R"({
      "/api/search/": {"get": {"operationId": "get_search", "parameters": [
        {"name": "query", "in": "query", "required": true, "schema": {"type": "string"}},
        {"name": "type", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}}]}},
      "/api/people/{handle}/timeline": {"get": {"operationId": "get_timeline", "parameters": [
        {"name": "handle", "in": "path", "schema": {"type": "string"}},
        {"name": "dates", "in": "query", "schema": {"type": "string"}},
        {"name": "page", "in": "query", "schema": {"type": "integer"}},
        {"name": "pagesize", "in": "query", "schema": {"type": "integer"}}]}},
      "/api/users/": {"get": {"operationId": "get_users"}},
      "/api/exporters/": {"get": {"operationId": "get_exporters"}}})"_json;
    for (const std::string type : {"people", "notes", "tags"}) {
      const std::string list = "/api/" + type + "/";
      paths[list]["get"] = R"({"parameters": [
        {"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1}},
        {"name": "pagesize", "in": "query", "schema": {"type": "integer"}},
        {"name": "gramps_id", "in": "query", "schema": {"type": "string"}},
        {"name": "gql", "in": "query", "schema": {"type": "string"}},
        {"name": "strip", "in": "query", "schema": {"type": "boolean"}},
        {"name": "keys", "in": "query", "explode": false, "schema": {"type": "array", "items": {"type": "string"}}},
        {"name": "handles", "in": "query", "explode": false, "schema": {"type": "array", "items": {"type": "string"}}}
      ]})"_json;
      paths[list + "{handle}"]["get"] = R"({"parameters": [
        {"name": "handle", "in": "path", "schema": {"type": "string"}},
        {"name": "profile", "in": "query", "schema": {"type": "string"}}]})"_json;
      paths[list + "query/"]["post"] = R"({"requestBody": {"content": {"application/json": {
        "schema": {"type": "object", "properties": {"limit": {"type": "integer"}}}}}}})"_json;
      paths[list]["get"]["operationId"] = "list_" + type;
      paths[list + "{handle}"]["get"]["operationId"] = "get_" + type;
      paths[list + "query/"]["post"]["operationId"] = "query_" + type;
    }
    return Json{{"paths", paths}};
  }();
  return kDocument;
}

class ReadToolsTest : public testing::Test {
 protected:
  ReadToolsTest() {
    TreeBuilder tree;
    tree.Man("I1", "Abel /Wren/");
    tree.Add(model::RecordType::kTag, "Todo");
    tree.Note("N1", "One").Set({{"gramps_id", "N"}});
    tree.Note("N2", "Two").Set({{"gramps_id", "N"}});
    state_.state.snapshot = SnapshotOf(tree);
    served_.on_gramps = [this](const gramps::GrampsRequest& request) {
      sent_.push_back(
          UrlDecode(JoinPresent({WithQuery(request.path, request.query), request.body}, " ")));
      return reply_;
    };
    RegisterFixedTools(served_.reader().trees(), served_.catalog());
    served_.catalog().Add([this](const Deadline& /*deadline*/) { return &tools_; });
  }

  std::vector<catalog::Tool> Generate(const Json& document, ReadTools which) {
    return GenerateTools(
        document, which,
        [this](const std::string& /*tree*/, const Deadline& deadline) { return Open(deadline); });
  }

  Session Open(const Deadline& deadline) {
    return {*served_.reader().trees().All()[0], [this] { return state_; }, cache_, deadline};
  }

  static std::string NamesOf(const std::vector<catalog::Tool>& tools) {
    return absl::StrJoin(tools, " ",
                         [](std::string* out, const catalog::Tool& tool) { *out += tool.name; });
  }

  // `text` is a list of a tool's name and its arguments.
  Json Call(std::string_view text) {
    const Json call = ParseOrNull(text);
    return served_.Call(json::Text(call[0]), call[1]);
  }

  ServedTree served_;
  Replica::ReadState state_;
  ReplyCache cache_{1 << 20, served_.clock()};
  std::vector<catalog::Tool> tools_ = Generate(SmallApiDocument(), ReadTools::kCore);
  gramps::GrampsReply reply_ = JsonReply(Json::object());
  std::vector<std::string> sent_;
};

TEST_F(ReadToolsTest, TypesWithTheSameRoutesShareTools) {
  EXPECT_EQ(NamesOf(tools_),
            "list_objects get_object query_objects get_search get_person_timeline");
  EXPECT_EQ(tools_[0].properties["object_type"]["enum"], R"(["people", "notes", "tags"])"_json);
}

TEST_F(ReadToolsTest, TypeWhoseRoutesDifferKeepsToolsOfItsOwn) {
  Json document = SmallApiDocument();
  document["paths"]["/api/notes/"]["get"]["parameters"].push_back(
      R"({"name": "mood", "in": "query", "schema": {"type": "string"}})"_json);
  tools_ = Generate(document, ReadTools::kCore);
  ASSERT_EQ(NamesOf(tools_),
            "list_objects get_object query_objects get_search get_person_timeline list_notes "
            "get_notes query_notes");
  EXPECT_EQ(tools_[0].properties["object_type"]["enum"], R"(["people", "tags"])"_json);
  EXPECT_TRUE(tools_[5].properties.contains("mood"));
  EXPECT_EQ(Call(R"(["list_notes", {"pagesize": 1}])")["result"].size(), 1);
}

TEST_F(ReadToolsTest, OnlyRoutesThatReadAndAreNotExcludedBecomeTools) {
  Json document = SmallApiDocument();
  Json& paths = document["paths"];
  for (const std::string verb : {"get", "post", "put", "patch", "delete"})
    paths["/api/pets/"][verb] = {{"operationId", verb + "_pets"}, {"summary", "Reads only."}};
  paths["/api/objects/delete/query/"]["post"]["operationId"] = "get_pets_by_query";
  paths["/api/people/query/"]["delete"]["operationId"] = "get_pets_of_people";
  EXPECT_EQ(NamesOf(Generate(document, ReadTools::kAll)),
            "list_notes query_notes get_notes list_people query_people get_people get_timeline "
            "get_pets get_search list_tags query_tags get_tags");
}

TEST_F(ReadToolsTest, SessionSendsNothingThatMayWrite) {
  const Deadline never = Deadline::Never();
  for (const auto& [method, path] :
       {std::pair("PUT", "/people/x"), std::pair("DELETE", "/people/x"),
        std::pair("POST", "/people/"), std::pair("POST", "/objects/query/")}) {
    EXPECT_THAT(Open(never).Send({.method = method, .path = path}), FailsWith("only read"));
  }
  EXPECT_THAT(sent_, IsEmpty());
}

TEST_F(ReadToolsTest, ListsTheTrees) {
  EXPECT_EQ(served_.Call("list_trees"), R"({"result": [{"id": "test", "name": "Test"}]})"_json);
}

TEST_F(ReadToolsTest, MemoryAnswersWhatItCan) {
  EXPECT_EQ(Call(R"(["list_objects", {"object_type": "people", "keys": ["gramps_id"]}])"),
            R"({"result": [{"gramps_id": "I1"}], "total": 1})"_json);
  EXPECT_THAT(sent_, IsEmpty());
}

TEST_F(ReadToolsTest, TotalStandsBesideTheMembersOfAnObject) {
  reply_ = {200, "application/json", "{\"items\": []\n}\n", 7};
  EXPECT_EQ(Call(R"(["query_objects", {"object_type": "people"}])"),
            R"({"items": [], "total": 7})"_json);
}

TEST_F(ReadToolsTest, RepeatIsAnsweredByTheCacheUnlessItIsASearch) {
  for (int repeat = 0; repeat < 2; ++repeat) {
    Call(R"(["query_objects", {"object_type": "people"}])");
    Call(R"(["get_search", {"query": "Wren"}])");
  }
  EXPECT_EQ(absl::StrJoin(sent_, ", "),
            "/people/query/ {}, /search/?query=Wren, /search/?query=Wren");
}

TEST_F(ReadToolsTest, CacheHoldsNoError) {
  for (const gramps::GrampsReply& failure :
       {gramps::GrampsReply{500}, gramps::GrampsReply{200, "text/html", "<html>"}}) {
    reply_ = failure;
    EXPECT_TRUE(Call(R"(["query_objects", {"object_type": "people"}])").contains("error"));
  }
  reply_ = JsonReply({{"items", 1}});
  EXPECT_EQ(Call(R"(["query_objects", {"object_type": "people"}])"), R"({"items": 1})"_json);
}

TEST_F(ReadToolsTest, RefusalWithoutAReasonNamesTheArguments) {
  reply_ = {422, "application/json", R"({"code": 422, "status": "Unprocessable Entity"})"};
  EXPECT_THAT(Dump(Call(R"(["get_search", {"query": "x"}])")),
              HasSubstr("without saying which: query."));
}

TEST_F(ReadToolsTest, FileThatAModelCannotReadIsAnError) {
  reply_ = {200, "application/zip", "PK"};
  EXPECT_THAT(Dump(Call(R"(["get_search", {"query": "x"}])")),
              HasSubstr("2 bytes, which a model cannot read"));
}

TEST_F(ReadToolsTest, RequestTooLongForGrampsIsNotSent) {
  EXPECT_THAT(Dump(served_.Call("get_search", {{"query", std::string(5000, 'x')}})),
              HasSubstr("Split the call"));
  EXPECT_THAT(sent_, IsEmpty());
}

TEST_F(ReadToolsTest, ArgumentsThatClientsGarbleAreUnderstood) {
  const Json plain =
      R"({"object_type": "notes", "pagesize": 1, "keys": ["handle", "tag_list"], "strip": true})"_json;
  for (const Json& quirk :
       R"([{}, {"keys": "[\"handle\",\"tag_list\"]"}, {"keys": "handle,tag_list"},
      {"pagesize": "1", "strip": "true"}, {"handles": null, "tree": null},
      {"handles": "null", "page": "null"}, {"gramps_id": "", "gql": "", "tree": ""}])"_json) {
    Json arguments = plain;
    arguments.update(quirk);
    EXPECT_EQ(served_.Call("list_objects", arguments),
              R"({"result": [{"handle": "hN1"}], "total": 2})"_json)
        << quirk;
  }
}

struct ReadCase {
  const char* name;
  const char* call;
  const char* expected;
};

std::string NameOfRead(const testing::TestParamInfo<ReadCase>& info) { return info.param.name; }

class ReadToolsTable : public ReadToolsTest, public testing::WithParamInterface<ReadCase> {};

using ReadRequestTest = ReadToolsTable;

TEST_P(ReadRequestTest, IsSent) {
  EXPECT_EQ(Call(GetParam().call), Json::object());
  EXPECT_EQ(absl::StrJoin(sent_, ", "), GetParam().expected);
}

constexpr ReadCase kRequests[] = {
    {"ListIsAlwaysPaged", R"(["list_objects", {"object_type": "people", "gql": "x"}])",
     "/people/?page=1&gql=x"},
    {"ListJoinedByCommas",
     R"(["list_objects", {"object_type": "notes", "gql": "x", "keys": ["a", "b"]}])",
     "/notes/?page=1&gql=x&keys=a,b"},
    {"ListAsRepeatedParameter", R"(["get_search", {"query": "x", "type": ["a", "b"]}])",
     "/search/?query=x&type=a&type=b"},
    {"IdForAHandle",
     R"(["get_object", {"object_type": "people", "handle": "I1", "profile": "all"}])",
     "/people/hI1?profile=all"},
    {"NameForATag",
     R"(["get_object", {"object_type": "tags", "handle": "Todo", "profile": "all"}])",
     "/tags/hTodo?profile=all"},
    {"IdsAmongHandles",
     R"(["list_objects", {"object_type": "people", "gql": "x", "handles": ["I1", "I9"]}])",
     "/people/?page=1&pagesize=1000&gql=x&handles=hI1,I9"},
    {"QueryInTheBody", R"(["query_objects", {"object_type": "notes", "limit": 3}])",
     R"(/notes/query/ {"limit":3})"},
    {"WholeTimelineWithoutLeadingZeros",
     R"(["get_person_timeline", {"handle": "I1", "dates": "1800/01/09-"}])",
     "/people/hI1/timeline?dates=1800/1/9-&page=1&pagesize=1000"},
};
INSTANTIATE_TEST_SUITE_P(Read, ReadRequestTest, testing::ValuesIn(kRequests), NameOfRead);

using ReadErrorTest = ReadToolsTable;

TEST_P(ReadErrorTest, NamesTheFixWithoutAskingGramps) {
  EXPECT_THAT(json::Text(Call(GetParam().call)["error"]), HasSubstr(GetParam().expected));
  EXPECT_THAT(sent_, IsEmpty());
}

constexpr ReadCase kWrongReads[] = {
    {"NoType", R"(["list_objects", {}])", "`object_type` is required"},
    {"UnknownType", R"(["list_objects", {"object_type": "persons"}])",
     "must be one of people, notes"},
    {"PageTooLarge", R"(["list_objects", {"object_type": "people", "pagesize": 1001}])",
     "`pagesize` must be at most 1000"},
    {"IdOfATag", R"(["list_objects", {"object_type": "tags", "gramps_id": "T1"}])",
     "Tags have no Gramps id"},
    {"UnknownId", R"(["list_objects", {"object_type": "notes", "gramps_id": "N9"}])",
     "no note with the handle or Gramps id \"N9\""},
    {"SharedId", R"(["list_objects", {"object_type": "notes", "gramps_id": "N"}])",
     "2 notes share the id"},
    {"UnknownHandle",
     R"(["get_object", {"object_type": "people", "handle": "0123456789abcdef0123"}])",
     "\"0123456789abcdef0123\""},
    {"PathForAHandle", R"(["get_object", {"object_type": "people", "handle": "../users/"}])",
     "no person with the handle or Gramps id \"../users/\""},
};
INSTANTIATE_TEST_SUITE_P(Read, ReadErrorTest, testing::ValuesIn(kWrongReads), NameOfRead);

}  // namespace
}  // namespace gramps_mcp::tree_service::read
