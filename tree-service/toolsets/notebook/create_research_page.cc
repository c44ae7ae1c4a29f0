#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "re2/re2.h"
#include "tree-service/toolsets/notebook/links.h"
#include "tree-service/toolsets/notebook/toolset.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

constexpr int kLongestPage = 100'000;
constexpr size_t kMaxLinksPerPage = 500;
constexpr size_t kLongestLinkedTitle = 200;

struct CreatePageArguments : catalog::Arguments {
  std::string project =
      Required("project", schema::ShortString("Its title. A new one is created.", 100));
  std::string title = Required("title", schema::ShortString("The page's title."));
  std::string text = Required(
      "text", schema::ShortString("Markdown. [[I0044]] links to a record, and [[Other page]] to a "
                                  "page, which is made empty if it is missing.",
                                  kLongestPage));
};

// Null if the link names no record, and so is a page's title.
absl::StatusOr<const Record*> RecordLinkedAs(ResearchPages& research, const std::string& target) {
  if (absl::StrContains(target, ' ')) return nullptr;
  const absl::StatusOr<const View*> view = research.context().view();
  // Without a replica pages can still link to each other.
  if (absl::IsFailedPrecondition(view.status()) && absl::c_none_of(target, absl::ascii_isdigit))
    return nullptr;
  RETURN_IF_ERROR(view.status());
  absl::StatusOr<const Record*> record = (*view)->Find(target);
  if (absl::IsNotFound(record.status()) ||
      (record.ok() && (*record)->type() == model::RecordType::kTag))
    return nullptr;
  return record;
}

absl::StatusOr<Json> CreatePage(ResearchPages& research, const CreatePageArguments& arguments) {
  Pages::Draft draft{CleanTitle(arguments.project), CleanTitle(arguments.title), arguments.text};
  if (draft.project.empty() || draft.title.empty())
    return Invalid("`project` and `title` must not be blank.");
  const std::vector<std::string> targets = LinksIn(draft.text);
  if (targets.size() > kMaxLinksPerPage)
    return Invalid("A page may have ", kMaxLinksPerPage, " links. Nothing was stored.");
  Json warnings = Json::array();
  for (const std::string& target : targets) {
    if (Characters(target) > kLongestLinkedTitle) {
      return Invalid("The link ", Quote(target),
                     " is longer than a title may be: ", kLongestLinkedTitle, " characters.");
    }
    ASSIGN_OR_RETURN(const Record* record, RecordLinkedAs(research, target));
    if (record != nullptr) {
      draft.linked_records.push_back(LinkTo(*record));
    } else if (RE2::FullMatch(target, R"([IFEPSCROMN]\d{3,})")) {
      warnings.push_back(
          absl::StrCat("The tree has no record ", target, ", so that link leads nowhere."));
    } else {
      draft.linked_titles.push_back(target);
    }
  }
  ASSIGN_OR_RETURN(const Pages::Added added,
                   research.stored().Add(draft, research.context().rights()));
  Json result = research.Heading(added.page);
  result.update({{"empty_pages_made", added.empty_pages}, {"warnings", warnings}});
  for (const v1::TreeLink& link : added.page.links())
    result["records"].push_back(research.DescribeLink(link));
  return WithoutBlanks(std::move(result));
}

catalog::Tool CreatePageTool(Toolset& toolset) {
  return NotebookTool(
      {.name = "create_research_page",
       .title = "Add a research page",
       .description =
           "Keeps leads, guesses and searches that found nothing in the user's private notebook, "
           "outside the tree. It only ever adds: a title that is taken gets a number.",
       .effect = catalog::Effect::kAdds,
       .output_schema = schema::Object({{"page", schema::String()},
                                        {"title", schema::String()},
                                        {"project", schema::String()}})},
      toolset, CreatePage);
}

const ListedTool kCreatePage(4, CreatePageTool);

}  // namespace
}  // namespace gramps_mcp::tree_service::notebook
