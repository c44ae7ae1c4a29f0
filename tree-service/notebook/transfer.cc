#include "tree-service/notebook/transfer.h"

#include <google/protobuf/json/json.h>

#include <istream>
#include <ostream>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "common/base/json.h"
#include "tree-service/notebook/notebook.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr std::string_view kFileFormat = "gramps-mcp notebook";
constexpr int kFileVersion = 1;
constexpr int kConsistentReadTries = 5;
constexpr size_t kItemsPerWrite = 500;

using ItemsByName = std::map<std::string, NotebookItem>;

absl::StatusOr<std::vector<NotebookItem>> ReadConsistently(const Notebook& notebook) {
  for (int tries = 0; tries < kConsistentReadTries; ++tries) {
    ASSIGN_OR_RETURN(const v1::NotebookHead before, notebook.Head());
    ASSIGN_OR_RETURN(std::vector<NotebookItem> items, notebook.List(""));
    ASSIGN_OR_RETURN(const v1::NotebookHead after, notebook.Head());
    if (before.revision() == after.revision()) return items;
  }
  return absl::UnavailableError(
      "The notebook keeps changing while it is read. Try again when it is quieter.");
}

absl::Status ReadItem(std::string_view line, ItemsByName& items) {
  NotebookItem item;
  RETURN_IF_ERROR(google::protobuf::json::JsonStringToMessage(line, &item));
  if (item.name().empty() || item.content_case() == NotebookItem::CONTENT_NOT_SET)
    return Invalid("it is no item.");
  if (item.ByteSizeLong() > kMaxItemBytes)
    return Invalid("it is larger than ", kMaxItemBytes >> 10, " KB.");
  const std::string name = item.name();
  return items.emplace(name, std::move(item)).second ? absl::OkStatus()
                                                     : Invalid("it repeats an earlier item.");
}

absl::StatusOr<std::map<std::string, ItemsByName>> ReadFile(std::istream& in) {
  std::string line;
  std::getline(in, line);
  const Json header = ParseOrNull(line);
  if (json::At(header, "format") != kFileFormat)
    return Invalid("This is not a file from `gramps-mcp notebook export`.");
  if (json::At(header, "version") != kFileVersion) {
    return Invalid("This file has version ", Dump(json::At(header, "version")),
                   " of the format, and this server reads ", kFileVersion, ". Upgrade it.");
  }
  std::map<std::string, ItemsByName> by_tree;
  ItemsByName* items = nullptr;
  int64_t count = 0;
  Json declared;
  for (int number = 2; std::getline(in, line); ++number) {
    if (absl::StripAsciiWhitespace(line).empty()) continue;
    const Json json = ParseOrNull(line);
    if (json.contains("tree")) {
      items = &by_tree[json::Text(json["tree"])];
    } else if (json.contains("items")) {
      declared = json["items"];
    } else if (const absl::Status read =
                   items ? ReadItem(line, *items) : Invalid("it names no tree.");
               !read.ok()) {
      return Invalid("Line ", number, " cannot be read: ", read.message());
    } else {
      ++count;
    }
  }
  if (declared != count)
    return Invalid("The file is incomplete: it does not end with the number of its items.");
  return by_tree;
}

// Removes from `items` those that the notebook holds already. Fails if it holds any other.
absl::Status DropPresent(const Notebook& notebook, const std::string& tree, ItemsByName& items) {
  bool differs = false;
  RETURN_IF_ERROR(notebook.Scan("", [&](const NotebookItem& present) {
    const auto imported = items.find(present.name());
    differs = imported == items.end() ||
              imported->second.SerializeAsString() != present.SerializeAsString();
    if (!differs) items.erase(imported);
    return !differs;
  }));
  if (!differs) return absl::OkStatus();
  return Invalid("The notebook of the tree ", Quote(tree),
                 " already holds something else. Import into an empty one.");
}

}  // namespace

absl::StatusOr<int64_t> ExportNotebooks(store::Store& store, Clock& clock,
                                        const std::vector<std::string>& trees, std::ostream& out) {
  out << Dump({{"format", kFileFormat}, {"version", kFileVersion}}) << '\n';
  int64_t count = 0;
  for (const std::string& tree : trees) {
    ASSIGN_OR_RETURN(const std::vector<NotebookItem> items,
                     ReadConsistently(Notebook(store, clock, tree)));
    if (!items.empty()) out << Dump({{"tree", tree}}) << '\n';
    for (const NotebookItem& item : items) {
      std::string line;
      RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(
          item, &line, {.preserve_proto_field_names = true}));
      out << line << '\n';
    }
    count += std::ssize(items);
  }
  if (!(out << Dump({{"items", count}}) << '\n' << std::flush))
    return absl::DataLossError("The export could not be written whole.");
  return count;
}

absl::StatusOr<int64_t> ImportNotebooks(store::Store& store, Clock& clock,
                                        const std::vector<std::string>& trees, std::istream& in) {
  constexpr std::string_view kUntouched = "Nothing was imported. ";
  auto by_tree = ReadFile(in);
  RETURN_IF_ERROR(Prefixed(by_tree.status(), kUntouched));
  int64_t count = 0;
  for (auto& [tree, items] : *by_tree) {
    if (!absl::c_contains(trees, tree))
      return Invalid(kUntouched, "The file has the tree ", Quote(tree),
                     ", which is not configured here.");
    count += std::ssize(items);
    RETURN_IF_ERROR(Prefixed(DropPresent(Notebook(store, clock, tree), tree, items), kUntouched));
  }
  for (auto& [tree, items] : *by_tree) {
    while (!items.empty()) {
      const auto end =
          std::next(items.begin(), static_cast<int>(std::min(kItemsPerWrite, items.size())));
      RETURN_IF_ERROR(Notebook(store, clock, tree).Write([&](Notebook::Edit& edit) {
        edit.SetFullyIndexed(false);  // The file may come from the first version.
        for (auto item = items.begin(); item != end; ++item) edit.Put(item->second);
        return absl::OkStatus();
      }));
      items.erase(items.begin(), end);
    }
  }
  return count;
}

}  // namespace gramps_mcp::tree_service
