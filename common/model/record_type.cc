#include "common/model/record_type.h"

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace gramps_mcp::model {

std::optional<RecordType> RecordTypeNamed(std::string_view name) {
  for (const auto& [type, plural, class_name, noun] : kRecordTypes) {
    if (name == plural || name == class_name || name == noun) return type;
  }
  return std::nullopt;
}

std::vector<std::string> RecordTypePlurals() {
  std::vector<std::string> plurals;
  plurals.reserve(kRecordTypes.size());
  for (const RecordTypeNames& names : kRecordTypes) plurals.emplace_back(names.plural);
  return plurals;
}

std::string WithArticle(RecordType type) {
  if (type == RecordType::kMedia) return "a media object";
  return absl::StrCat(type == RecordType::kEvent ? "an " : "a ", NamesOf(type).noun);
}

std::string ListPath(RecordType type) { return absl::StrCat("/", NamesOf(type).plural, "/"); }

std::string RecordPath(const RecordKey& key) { return ListPath(key.type) + UrlEncode(key.handle); }

bool FitsInPath(std::string_view text) {
  return !text.empty() && text != "." && text != ".." &&
         text.find_first_of("/\\") == std::string_view::npos;
}

}  // namespace gramps_mcp::model
