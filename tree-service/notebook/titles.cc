#include "tree-service/notebook/titles.h"

#include <set>

#include "absl/strings/ascii.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service {

std::string TitleKey(std::string_view title) {
  std::string key = Fold(title);
  absl::RemoveExtraAsciiWhitespace(&key);
  return key;
}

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

}  // namespace gramps_mcp::tree_service
