// What the tests of the research toolset share.
#pragma once

#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service::research {

inline constexpr PrivacyPolicy kHidePrivate{.private_records = true};
inline constexpr PrivacyPolicy kHideLiving{.living = true};
inline constexpr PrivacyPolicy kHideBoth{.private_records = true, .living = true};

// Adds records to a tree.
using TreeRecipe = void (*)(TreeBuilder&);

TreeBuilder Build(TreeRecipe recipe);

// A served tree with the research toolset. In place of the notebook it has one project, "wrens",
// and notes "Bookmarked" on the record with the id "bookmarked".
class ResearchTree : public ServedTree {
 public:
  explicit ResearchTree(const TreeBuilder& tree);

  // The tree of this recipe, built once for all tests, as a caller under `policy` is served it.
  static ResearchTree& Of(TreeRecipe recipe, PrivacyPolicy policy = {});

  void Hide(PrivacyPolicy policy);

  // As `Call`, and fails the test if the answer breaks the tool's output schema.
  Json Ask(const std::string& tool, const Json& arguments = Json::object());

  // Follows `next` to the end, and returns the items of `list`, which must be `total` in number.
  Json AllPages(const std::string& tool, Json arguments, const std::string& list);

  // The resource's JSON, or {"error": message}.
  Json Read(const std::string& uri);

  // {"text": text} or {"error": message}.
  Json Prompt(const std::string& name, const Json& arguments = Json::object());

  // {"values": [...], "total": count}.
  Json Complete(const std::string& reference, const std::string& argument,
                const std::string& typed);

  // The definitions of the tools that the caller is offered, by name.
  Json Tools();
};

// Compares `actual` with the JSON in `pattern`, in which
//   - an object lists only the members that matter, and null stands for one that is absent;
//   - an array lists every item;
//   - a string may hold `*` for any text, and may stand for an object with that `id`.
testing::AssertionResult Fits(const Json& actual, std::string_view pattern);

// A row of a table: a call on a tree, and a pattern for `Fits`.
struct Example {
  const char* name;
  TreeRecipe tree;
  const char* arguments;
  const char* answer;
  PrivacyPolicy policy = {};
};

class ExampleTest : public testing::TestWithParam<Example> {
 protected:
  static void ExpectAnswerOf(const std::string& tool);
};

// Names a test after the `name` of its row.
struct RowName {
  template <typename Info>
  std::string operator()(const Info& info) const {
    return info.param.name;
  }
};

}  // namespace gramps_mcp::tree_service::research
