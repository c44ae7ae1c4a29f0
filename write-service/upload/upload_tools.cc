#include "absl/strings/escaping.h"
#include "common/catalog/page_paths.h"
#include "write-service/plan/gramps_source.h"
#include "write-service/plan/wording.h"
#include "write-service/upload/drop_page.h"

namespace gramps_mcp::write_service {
namespace {

// The list is of use even while Gramps cannot be asked. A plan points the same out again.
void PointOutKnownFiles(Writer& writer, const catalog::ToolCall& call,
                        const std::vector<v1::Upload>& waiting, Json& listed) {
  const absl::StatusOr<gramps::SharedTree> tree = writer.trees().Find(call.tree);
  if (waiting.empty() || !tree.ok()) return;
  const auto source = OpenGrampsSource(**tree, call.call.deadline);
  if (!source.ok()) return;
  Draft draft(**source, writer.VisibilityFor(call.call, call.tree));
  for (size_t at = 0; at < waiting.size(); ++at) {
    const std::vector<model::RecordKey> same = draft.MediaWithChecksum(waiting[at].checksum());
    if (!same.empty()) listed[at]["already_in_tree"] = Wording(draft).Label(same.front());
  }
}

struct UploadArguments : catalog::Arguments {
  std::string discard = OrEmpty("discard", schema::ShortString("An upload that is not wanted."));
};

absl::StatusOr<catalog::ToolResult> UploadFiles(Writer& writer, const catalog::ToolCall& call,
                                                const UploadArguments& arguments) {
  const uploads::Owner owner{call.tree, call.call.caller.user()};
  if (!arguments.discard.empty())
    RETURN_IF_ERROR(writer.uploads().Discard(owner, arguments.discard));
  ASSIGN_OR_RETURN(const std::vector<v1::Upload> waiting, writer.uploads().List(owner));
  Json listed = Json::array();
  for (const v1::Upload& upload : waiting) listed.push_back(catalog::UploadAsJson(upload));
  PointOutKnownFiles(writer, call, waiting, listed);
  const bool has_address = call.request.links_to_pages();
  catalog::ToolResult result = catalog::StructuredResult(
      {{"tree", call.tree},
       {"uploads", std::move(listed)},
       {"note", has_address
                    ? absl::StrCat("upload_url is open for an hour, as a page or for `curl -F "
                                   "file=@scan.jpg`. It takes pictures, PDFs and text, up to ",
                                   uploads::SizeInWords(catalog::kMaxUploadBytes),
                                   " each. They wait for a day.")
                    : "There is no upload_url, since behind a proxy or a container's port the "
                      "server shows pages only with sign-in or keys."}});
  if (has_address) {
    ASSIGN_OR_RETURN(*result.mutable_upload_path(), DropPage(writer).NewAddress(owner));
  }
  return result;
}

struct PartArguments : catalog::Arguments {
  std::string upload =
      OrEmpty("upload", schema::ShortString("From the result for the first part."));
  std::string name = OrEmpty("name", schema::AnyText("The file's name."));
  int offset = OrEmpty<int>("offset", schema::Between(0, INT32_MAX, "The bytes before this part."));
  std::string data = Required("data", schema::AnyText("1 MB in Base64, or less for the last."));
  bool last = OrEmpty<bool>("last", schema::Of("boolean"));
};

absl::StatusOr<catalog::ToolResult> AddPart(Writer& writer, const catalog::ToolCall& call,
                                            const PartArguments& arguments) {
  v1::UploadPart part;
  part.set_upload(arguments.upload);
  part.set_name(arguments.name);
  part.set_offset(arguments.offset);
  part.set_is_last(arguments.last);
  if (!absl::Base64Unescape(arguments.data, part.mutable_data()))
    return Invalid("`data` must be Base64.");
  ASSIGN_OR_RETURN(const v1::Upload upload,
                   writer.uploads().Add({call.tree, call.call.caller.user()}, part,
                                        writer.options().upload_room));
  return catalog::StructuredResult(catalog::UploadAsJson(upload));
}

}  // namespace

void RegisterUploadTools(Writer& writer, catalog::Catalog& catalog) {
  catalog.Add(catalog::WithArguments<UploadArguments>(
      {.name = "upload_files",
       .title = "Upload scans",
       .description =
           "Gives an `upload_url` where the user drops files, and lists their waiting `uploads`. "
           "view_media and read_document take an upload's id, and apply_changes files it.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .effect = catalog::Effect::kAdds,
       .meta = DropApp().ToolMeta()},
      std::bind_front(UploadFiles, std::ref(writer))));
  catalog.Add(catalog::WithArguments<PartArguments>(
      {.name = "add_upload_part",
       .title = "Send a part of a file",
       .description = "For the drop zone alone. Never call it yourself.",
       .toolset = "write",
       .access = catalog::Access::kWrite,
       .effect = catalog::Effect::kAdds,
       .meta = ForPagesOnly(),
       .offered_to = [](const v1::Client& client) { return client.shows_apps(); }},
      std::bind_front(AddPart, std::ref(writer))));
  catalog.Add(catalog::Resource{
      .uri = DropApp().uri(),
      .mime_type = std::string(catalog::kAppMimeType),
      .access = catalog::Access::kWrite,
      .listed = false,
      .meta = {{"ui", {{"prefersBorder", true}}}},
      .read = [](const catalog::Call& /*call*/, const catalog::Choices& /*choices*/) {
        return std::string(DropApp().html());
      }});
}

}  // namespace gramps_mcp::write_service
