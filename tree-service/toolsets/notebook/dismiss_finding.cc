#include "absl/strings/ascii.h"
#include "tree-service/toolsets/notebook/toolset.h"
#include "tree-service/toolsets/support/finding_keys.h"

namespace gramps_mcp::tree_service::notebook {
namespace {

constexpr char kDismissalsGroup[] = "dismissals";
constexpr int64_t kMaxDismissals = 10'000;  // Every check of the tree reads them all.

struct DismissArguments : catalog::Arguments {
  std::string key = Required("key", schema::ShortString("The finding's `key`."));
  std::string reason = OrEmpty("reason", schema::ShortString("Why it is no fault.", 1000));
  bool restore = OrEmpty<bool>("restore", schema::Of("boolean", "Bring it back instead."));
};

absl::StatusOr<Json> DismissFinding(ResearchPages& research, const DismissArguments& arguments) {
  if (!IsFindingKey(arguments.key))
    return Invalid(Quote(arguments.key), " is not a finding's key. Copy `key` from check_tree.");
  if (!arguments.restore && absl::StripAsciiWhitespace(arguments.reason).empty())
    return Invalid("Give a `reason`, for whoever later wonders why this was dismissed.");
  const NotebookContext& context = research.context();
  const Notebook& notebook = context.notebook();
  const std::string name = PathOf("dismissal", arguments.key);
  RETURN_IF_ERROR(notebook.Write([&](Notebook::Edit& edit) -> absl::Status {
    ASSIGN_OR_RETURN(const std::optional<NotebookItem> stored, notebook.Get(name));
    if (arguments.restore) {
      if (!stored)
        return Invalid(
            "That finding is not dismissed. check_tree(dismissed=true) lists those that are.");
      edit.Delete(name);
      return absl::OkStatus();
    }
    if (!stored && edit.CountOf(kDismissalsGroup) >= kMaxDismissals)
      return absl::ResourceExhaustedError(
          absl::StrCat("A tree may have ", kMaxDismissals, " dismissed findings."));
    NotebookItem item = notebook.NewItem(name, kDismissalsGroup, context.rights());
    v1::Dismissal& dismissal = *item.mutable_dismissal();
    dismissal.set_key(arguments.key);
    dismissal.set_reason(arguments.reason);
    dismissal.set_author(context.user());
    edit.Put(std::move(item));
    return absl::OkStatus();
  }));
  return Json{{"key", arguments.key}, {"dismissed", !arguments.restore}};
}

catalog::Tool DismissFindingTool(Toolset& toolset) {
  catalog::Tool tool = NotebookTool(
      {.name = "dismiss_finding",
       .title = "Dismiss a finding",
       .description = "Keeps a finding of check_tree away, for everybody, until its facts change. "
                      "Do so only when the user says that it is no fault.",
       .effect = catalog::Effect::kAdds,
       .output_schema =
           schema::Object({{"key", schema::String()}, {"dismissed", schema::Of("boolean")}})},
      toolset, DismissFinding);
  tool.access = catalog::Access::kKeepRecords;  // It changes what others are told.
  return tool;
}

const ListedTool kDismissFinding(6, DismissFindingTool);

}  // namespace

absl::StatusOr<std::map<std::string, Json>> ReadDismissals(TreeReader& reader,
                                                           const catalog::ToolCall& call) {
  const NotebookContext context(reader, call);
  std::map<std::string, Json> dismissals;
  RETURN_IF_ERROR(context.notebook().Scan(PathOf("dismissal"), [&](const NotebookItem& item) {
    Json& known = dismissals[item.dismissal().key()] = Json::object();
    // The reason may tell of people whom its writer could see and this caller cannot.
    if (context.rights().notebook() && !WriterSawMore(item, context.rights())) {
      known = {{"reason", item.dismissal().reason()},
               {"dismissed_by", item.dismissal().author()},
               {"dismissed_at", UtcTime(absl::FromUnixMillis(item.write_time_ms()))}};
    }
    return true;
  }));
  return dismissals;
}

}  // namespace gramps_mcp::tree_service::notebook
