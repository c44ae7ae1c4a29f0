#include "write-service/plan/placeholders.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/crypto.h"

namespace gramps_mcp::write_service {

Placeholders::Placeholders() : delimiter_(absl::StrCat("<", RandomHex(8), ">")) {}

std::string Placeholders::ForEdit(std::string_view key) const {
  return absl::StrCat(delimiter_, key, delimiter_);
}

std::string Placeholders::ForMention(int operation) const {
  return absl::StrCat(delimiter_, operation, delimiter_);
}

v1::CardLine Placeholders::Parse(std::string_view line) const {
  v1::CardLine parsed;
  bool inside = false;
  for (const std::string_view part : absl::StrSplit(line, delimiter_)) {
    if (int operation = 0; inside && absl::SimpleAtoi(part, &operation)) {
      parsed.add_mentions(operation);
    } else if (!part.empty()) {
      v1::CardLine::Span& span = *parsed.add_spans();
      inside ? span.set_edit_key(part) : span.set_text(part);
    }
    inside = !inside;
  }
  return parsed;
}

}  // namespace gramps_mcp::write_service
