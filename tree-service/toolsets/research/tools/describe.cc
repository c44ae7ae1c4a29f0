#include "tree-service/toolsets/research/description/description.h"
#include "tree-service/toolsets/research/description/dossier.h"
#include "tree-service/toolsets/research/description/timeline.h"
#include "tree-service/toolsets/research/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

struct DescribeArguments : catalog::Arguments {
  std::string id =
      Required("id", schema::ShortString("A Gramps id such as I0044, a handle, or a tag's name."));
  std::optional<std::string> format = Optional(
      "format",
      schema::Choice({"timeline", "dossier"},
                     "For a person or family. timeline: a life in order, with ages and close "
                     "relatives. dossier: a family group sheet in Markdown, with footnotes."));
  std::optional<std::string> cursor = Optional("cursor", catalog::Paging::CursorSchema());
};

absl::StatusOr<Json> InFormat(const View& view, const Record& record,
                              const DescribeArguments& arguments) {
  const int usual = !arguments.format                ? kUsualReferrers
                    : arguments.format == "timeline" ? kUsualTimelineEvents
                                                     : kUsualDossierSections;
  ASSIGN_OR_RETURN(const catalog::Paging paging,
                   catalog::Paging::Of({.cursor = arguments.cursor}, usual));
  if (!arguments.format) return Describe(view, record, paging);
  const Genealogy& tree = view.genealogy();
  const Phrases phrases(tree);
  if (record.type() > model::RecordType::kFamily) {
    return Invalid("A ", *arguments.format, " is of a person or a family, and ", record.id(),
                   " is ", model::WithArticle(record.type()), ". Leave out `format`.");
  }
  Json description = arguments.format == "timeline" ? Timeline(tree, record, paging)
                                                    : Dossier(tree, record, paging);
  description.update(record.type() == model::RecordType::kPerson
                         ? phrases.Person(tree.people().Of(record))
                         : Json{{"id", record.id()}, {"title", phrases.Title(record)}});
  description["type"] = model::NamesOf(record.type()).noun;
  return description;
}

catalog::Tool DescribeTool(const Toolset& toolset) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  Json fields = {{"details", Of("object")}};
  for (const char* name : {"id", "type", "link", "name", "life", "title", "dossier"})
    fields[name] = String();
  for (const char* name : {"events", "parents", "partners", "children", "referred_by"})
    fields[name] = List(Of("object"));
  const auto answer = [&trees = toolset.reader.trees(), web_urls = toolset.web_urls,
                       annotators = toolset.links.annotators](
                          const View& view, const catalog::ToolCall& call,
                          const DescribeArguments& arguments) -> absl::StatusOr<Json> {
    ASSIGN_OR_RETURN(const Record* record, view.Find(arguments.id));
    ASSIGN_OR_RETURN(const gramps::SharedTree tree, trees.Find(call.tree));
    ASSIGN_OR_RETURN(Json description, InFormat(view, *record, arguments));
    description["link"] = LinkInGrampsWeb(web_urls, *tree, record->type(), record->id());
    for (const Annotator& annotate : annotators) annotate(call, view, *record, description);
    return description;
  };
  return OnView<DescribeArguments>(
      {.name = "describe",
       .title = "Describe a record",
       .description =
           "Gives any record in words, with its link in Gramps Web. A person: names, events with "
           "places and sources, parents, siblings, partners, children, notes, media. Others: their "
           "content and what refers to them, such as a repository's sources or a source's "
           "documents. Notes are excerpts until you describe them.",
       .output_schema = catalog::Paging::ResultSchema(std::move(fields))},
      toolset.reader, answer);
}

const ListedTool kDescribe(2, DescribeTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::research
