#include "tree-service/toolsets/notebook/links.h"

#include "absl/strings/ascii.h"
#include "re2/re2.h"
#include "tree-service/notebook/pages.h"

namespace gramps_mcp::tree_service::notebook {

std::string CleanTitle(std::string text) {
  absl::RemoveExtraAsciiWhitespace(&text);
  return OneLine(text);
}

std::vector<std::string> LinksIn(std::string_view text) {
  static const LazyRE2 kLink = {
      R"((?s:```.*?```)|`[^`\n]*`|\[\[([^\[\]|\n]+)(?:\|[^\[\]\n]*)?\]\])"};
  std::vector<std::string> targets;
  std::set<std::string> keys = {""};
  for (std::string target; RE2::FindAndConsume(&text, *kLink, &target);) {
    if (keys.insert(TitleKey(target)).second) targets.push_back(CleanTitle(target));
  }
  return targets;
}

v1::TreeLink LinkTo(const Record& record) {
  v1::TreeLink link;
  link.set_class_name(model::NamesOf(record.type()).class_name);
  link.set_handle(record.handle());
  link.set_gramps_id(record.id());
  return link;
}

}  // namespace gramps_mcp::tree_service::notebook
