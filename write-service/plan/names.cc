#include "write-service/plan/names.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/crypto.h"
#include "common/base/text.h"

namespace gramps_mcp::write_service {

Creators::Creators(const ChangeSet& set) {
  for (int i = 0; i < std::ssize(set.operations); ++i) {
    const Operation& operation = set.operations[i];
    if (operation.kind != Operation::Kind::kCreate) continue;
    if (!operation.handle.empty()) by_text_[{operation.type, operation.handle}] = i;
    if (!operation.name.empty()) by_text_[{operation.type, "@" + operation.name}] = i;
    const std::string& id = json::Text(json::At(operation.fields, model::IdField(operation.type)));
    if (!id.empty()) by_text_.try_emplace({operation.type, id}, i);
  }
}

std::optional<int> Creators::Find(model::RecordType type, std::string_view text) const {
  const auto creator = by_text_.find({type, std::string(absl::StripAsciiWhitespace(text))});
  return creator == by_text_.end() ? std::nullopt : std::optional(creator->second);
}

Names::Names(Draft& draft, const ChangeSet& set, std::string seed)
    : draft_(draft), seed_(std::move(seed)), creators_(set) {
  for (int i = 0; i < std::ssize(set.operations); ++i) {
    const Operation& operation = set.operations[i];
    if (operation.kind != Operation::Kind::kCreate) continue;
    created_[i] = {operation.type,
                   operation.handle.empty() ? NewHandle(absl::StrCat(i)) : operation.handle};
  }
}

std::string Names::NewHandle(std::string_view purpose) const {
  constexpr size_t kHandleDigits = 26;
  return Sha256Hex(absl::StrCat(seed_, ":", purpose)).substr(0, kHandleDigits);
}

absl::StatusOr<model::RecordKey> Names::Resolve(model::RecordType type, const std::string& text) {
  if (const std::optional<int> creator = creators_.Find(type, text)) return CreatedBy(*creator);
  return ResolveExisting(type, std::string(absl::StripAsciiWhitespace(text)));
}

absl::StatusOr<model::RecordKey> Names::ResolveExisting(model::RecordType type,
                                                        const std::string& text) {
  const std::vector<model::RecordKey> found = draft_.Named(type, text);
  if (found.size() == 1) return found.front();
  if (found.empty()) return Unknown(type, text);
  return Invalid(found.size(), " ", model::NamesOf(type).plural, " share the id ", Quote(text),
                 ". Use one of their handles: ",
                 absl::StrJoin(found, ", ",
                               [](auto* out, const model::RecordKey& key) { *out += key.handle; }),
                 ".");
}

bool Names::IsDeleted(model::RecordType type, const std::string& text) const {
  return std::ranges::any_of(draft_.changes(), [&](const auto& entry) {
    const auto& [key, change] = entry;
    return key.type == type && change.after.is_null() &&
           (key.handle == text || json::At(change.before, model::IdField(type)) == text);
  });
}

absl::Status Names::Unknown(model::RecordType type, const std::string& text) {
  if (creators_.Find(type, text)) {
    return Invalid(Quote(text), " is created by this set. Give its fields in that create.");
  }
  if (IsDeleted(type, text)) return Invalid(Quote(text), " is deleted earlier in this set.");
  for (const model::RecordTypeNames& other : model::kRecordTypes) {
    if (creators_.Find(other.type, text) ||
        (other.type != model::RecordType::kTag && !text.starts_with('@') &&
         !draft_.Named(other.type, text).empty())) {
      return Invalid(Quote(text), " is ", model::WithArticle(other.type), ", and ",
                     model::WithArticle(type), " is needed here.");
    }
  }
  if (text.starts_with('@'))
    return Invalid("no create in this set has `as` ", Quote(text.substr(1)), ".");
  return Invalid("this tree has no ", model::NamesOf(type).noun, " with the handle or ",
                 type == model::RecordType::kTag ? "name " : "Gramps id ", Quote(text),
                 ". Look it up first, or create it in this set.");
}

}  // namespace gramps_mcp::write_service
