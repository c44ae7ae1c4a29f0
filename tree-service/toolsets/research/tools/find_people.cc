#include "tree-service/toolsets/research/people/people_search.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

catalog::Tool FindPeopleTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  return OnView<FindPeopleArguments>(
      {.name = "find_people",
       .title = "Find people",
       .description =
           "Finds or counts people, best first, with their parents and why they match. Start here "
           "when you "
           "have no id. `place`, `event`, `from` and `to` must fit one and the same event: "
           "event=\"Birth\", place=\"Ohio\", from=1800, to=1850 finds those born there then.",
       .output_schema = catalog::Paging::ResultSchema(
           {{"people", List(PersonSchema({{"parents", List(Of("object"))},
                                          {"why", String()},
                                          {"alive", Choice({"certain", "possible"})}}))},
            {"groups", List(Of("object"))},
            {"candidates", List(Of("object"))},
            {"note", String()}})},
      toolset.reader,
      [](const View& view, const catalog::ToolCall& /*call*/,
         const FindPeopleArguments& arguments) { return FindPeople(view, arguments); });
}

const ListedTool kFindPeople(1, FindPeopleTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
