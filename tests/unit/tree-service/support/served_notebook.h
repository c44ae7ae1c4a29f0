#pragma once

#include "tests/unit/tree-service/support/served_tree.h"
#include "tree-service/toolsets/records/embeddings.h"
#include "tree-service/toolsets/support/research_links.h"

namespace gramps_mcp::tree_service {

// The toolsets `notebook` and `records` on a small family, with a Store in memory and no model.
//
// John Doe (I0044) and Mary Quill (I0002) are the parents of Thomas (I0003), the godson of Edith
// Marsh (I0005). Jon Doe (I0004) duplicates John. "lena" is alive, and I0006 is private.
class ServedNotebook : public testing::Test {
 protected:
  ServedNotebook();

  // Whether `actual` has all that the JSON text `pattern` has. An object may have more members,
  // null also matches a missing one, and a string that starts with "~" is a regular expression.
  static testing::AssertionResult Has(const Json& actual, std::string_view pattern);

  // Whether `result` is an error whose message matches a regular expression.
  static testing::AssertionResult Refused(const Json& result, std::string_view reason);

  // The members at `pointer` of a list's items, joined by "; ".
  static std::string Each(const Json& list, const std::string& pointer);

  // Calls a tool a second later than the last. `arguments` is JSON text, in which each of $0 to $3
  // stands for one of the strings that follow.
  Json Call(const std::string& tool, std::string_view arguments = "{}", std::string_view a = "",
            std::string_view b = "", std::string_view c = "", std::string_view d = "");

  // Research pages.
  Json Write(std::string_view project, std::string_view title, std::string_view text);
  Json Read(std::string_view page);
  Json Outline(std::string_view project);
  std::string TitlesFound(std::string_view query);
  Json PagesAbout(const std::string& id);      // What `describe` gets from the notebook.
  std::string Brief(const std::string& word);  // What `plan_research` gets.
  std::string Resource(
      const std::string& path);  // Below research/. Its type and text, or "refused".

  // Typed records. Each gives the member "result", or else the error. `more` holds further members.
  Json Records(const std::string& operation, std::string_view arguments, std::string_view a = "",
               std::string_view b = "", std::string_view c = "");
  Json DefineObject(std::string_view name, std::string_view properties = "[]");
  Json DefineRelation(std::string_view name, std::string_view sources, std::string_view targets,
                      std::string_view properties = "[]");
  Json Put(std::string_view type, std::string_view properties = "{}", std::string_view more = "{}");
  Json Update(std::string_view type, std::string_view id, std::string_view properties);
  std::string Add(std::string_view type, std::string_view properties = "{}");  // Returns its id.
  Json Relate(std::string_view type, std::string_view from, std::string_view to,
              std::string_view more = "{}");
  Json OnObject(const std::string& operation, std::string_view type, std::string_view id);
  Json Get(std::string_view type, std::string_view id) {
    return OnObject("get_object_by_id", type, id);
  }
  Json OnRelation(const std::string& operation, std::string_view type, std::string_view from,
                  std::string_view to);
  Json Find(std::string_view type, std::string_view criteria = "{}");
  Json Query(std::string_view components);

  // Makes the notebook count this many items in a group, without storing any.
  void PretendCount(const std::string& group, int64_t count);

  TreeBuilder tree_;
  ServedTree served_;
  ResearchLinks links_;
  records::Embeddings embeddings_;
};

// Names the cases of a table whose rows have a `name`.
struct NameOfNotebookRow {
  template <typename Row>
  std::string operator()(const testing::TestParamInfo<Row>& info) const {
    return info.param.name;
  }
};

}  // namespace gramps_mcp::tree_service
