#include "common/catalog/arguments.h"

#include "common/catalog/declare.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::catalog {
namespace {

struct ArgumentCase {
  const char* name;
  const char* schema;  // Of the argument `x`.
  const char* given;
  const char* outcome;  // The arguments as they are read, or the refusal.
};

constexpr char kCount[] = R"({"type":"integer","minimum":1,"maximum":9})";
constexpr char kWord[] = R"({"type":"string","maxLength":3})";
constexpr char kWords[] = R"({"type":"array","items":{"type":"string"},"minItems":1,"maxItems":2})";
constexpr char kPoint[] = R"({"type":"object","additionalProperties":false,"required":["y"],
    "properties":{"y":{"type":"integer","description":"Up."},"z":{"type":"integer"}}})";

constexpr ArgumentCase kArgumentCases[] = {
    {"IntegerAsText", kCount, R"("5")", R"({"x":5})"},
    {"WholeFloat", kCount, "5.0", R"({"x":5})"},
    {"Fraction", kCount, "1.5", "`x` must be of type integer, not 1.5."},
    {"TooSmall", kCount, "0", "`x` must be at least 1, not 0."},
    {"TooLarge", kCount, "10", "`x` must be at most 9, not 10."},
    {"NullIsAbsent", kCount, "null", "{}"},
    {"NullAsTextIsAbsent", kWord, R"("null")", "{}"},
    {"EmptyTextIsAbsent", kWord, R"("")", "{}"},
    {"IntegerForText", kWord, "44", R"({"x":"44"})"},
    {"LengthCountsCharacters", kWord, R"("żół")", R"({"x":"żół"})"},
    {"TooLong", kWord, R"("four")", R"(`x` must have at most 3 characters, not "four".)"},
    {"NotAChoice", R"({"type":"string","enum":["a","b"]})", R"("c")",
     R"(`x` must be one of a, b, not "c".)"},
    {"Pattern", R"({"type":"string","pattern":"^I\\d$","description":"Like I1."})", R"("F1")",
     R"(`x` must follow its format, not "F1". Like I1.)"},
    {"PatternThatOnlyGrampsReads", R"({"type":"string","pattern":"(?!a)b"})", R"("a")",
     R"({"x":"a"})"},
    {"ListWithCommas", kWords, R"("a, b")", R"({"x":["a","b"]})"},
    {"ListAsJsonText", kWords, R"("[\"a,b\"]")", R"({"x":["a,b"]})"},
    {"TooFewItems", kWords, "[]", "`x` must have at least 1 item, not 0 items."},
    {"TooManyItems", kWords, R"(["a","b","c"])", "`x` must have at most 2 items, not 3 items."},
    {"EmptyItem", kWords, R"(["a",""])", "`x[1]` must not be empty."},
    {"MembersAreCorrectedToo", kPoint, R"({"y":"2","z":null})", R"({"x":{"y":2}})"},
    {"MissingMember", kPoint, "{}", "The argument `x.y` is required. Up."},
    {"RequiredMemberIsNull", kPoint, R"({"y":null})", "`x.y` must be of type integer, not null."},
};

class ReadArgumentsTest : public testing::TestWithParam<ArgumentCase> {};

TEST_P(ReadArgumentsTest, Gives) {
  const ArgumentCase& row = GetParam();
  const absl::StatusOr<Json> read = ReadArguments({.properties = {{"x", Json::parse(row.schema)}}},
                                                  {{"x", Json::parse(row.given)}});
  EXPECT_EQ(read.ok() ? Dump(*read) : std::string(read.status().message()), row.outcome);
}

INSTANTIATE_TEST_SUITE_P(, ReadArgumentsTest, testing::ValuesIn(kArgumentCases),
                         [](const auto& row) { return row.param.name; });

struct LettersArguments : Arguments {
  std::string id = Required("id", schema::String());
  std::optional<int> depth = Optional<int>("depth", schema::Between(1, 9));
  std::vector<std::string> tags =
      OrEmpty<std::vector<std::string>>("tags", schema::List(schema::String()));
  PageRequest page = Page(schema::Of("integer"));
};

Tool LettersTool() {
  return WithArguments<LettersArguments>(
      {.name = "letters"},
      [](const ToolCall& /*call*/,
         const LettersArguments& arguments) -> absl::StatusOr<ToolResult> {
        ASSIGN_OR_RETURN(const Paging paging, Paging::Of(arguments.page, 2));
        Json result =
            paging.Page("letters", arguments.id, [](char c) { return std::string(1, c); });
        result.update({{"depth", arguments.depth.value_or(-1)}, {"tags", arguments.tags}});
        return StructuredResult(result);
      });
}

std::string CallLetters(const char* arguments) {
  const auto result = LettersTool().handler(
      {.call = Call(), .arguments = Json::parse(arguments), .request = v1::CallToolRequest()});
  return result.ok() ? result->structured() : std::string(result.status().message());
}

TEST(DeclareTest, StructGivesTheSchema) {
  const Tool tool = LettersTool();
  EXPECT_THAT(json::MemberNames(tool.properties),
              ElementsAre("cursor", "depth", "id", "limit", "tags"));
  EXPECT_EQ(Dump(tool.properties["depth"]), R"({"maximum":9,"minimum":1,"type":"integer"})");
  EXPECT_THAT(tool.required, ElementsAre("id"));
}

TEST(DeclareTest, AbsentArgumentsAreEmpty) {
  EXPECT_EQ(CallLetters(R"({"id":"abc"})"),
            R"({"depth":-1,"letters":["a","b"],"next":"2","tags":[],"total":3})");
}

TEST(DeclareTest, GivenArgumentsReachTheStruct) {
  EXPECT_EQ(CallLetters(R"({"id":"abcd","depth":4,"tags":["t"],"limit":3,"cursor":"1"})"),
            R"({"depth":4,"letters":["b","c","d"],"next":null,"tags":["t"],"total":4})");
}

TEST(DeclareTest, InventedCursorIsRefused) {
  EXPECT_EQ(CallLetters(R"({"id":"a","cursor":"last"})"),
            "`cursor` must be the `next` of an earlier result.");
}

TEST(DeclareTest, ToolsAreListedByPosition) {
  struct Toolset {
    std::string prefix;
  };
  static const Listed<Toolset> kSecond(7,
                                       [](Toolset& set) { return Tool{.name = set.prefix + "b"}; });
  static const Listed<Toolset> kFirst(3,
                                      [](Toolset& set) { return Tool{.name = set.prefix + "a"}; });
  Toolset toolset{"get_"};
  const std::vector<Tool> tools = Listed<Toolset>::MakeAll(toolset);
  ASSERT_EQ(tools.size(), 2);
  EXPECT_EQ(tools[0].name + " " + tools[1].name, "get_a get_b");
}

}  // namespace
}  // namespace gramps_mcp::catalog
