#include "tree-service/privacy/view.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

std::vector<const Record*> RecordsNamed(const Snapshot& records, std::string_view name,
                                        std::optional<model::RecordType> type) {
  std::vector<const Record*> found;
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    if (type.value_or(names.type) != names.type) continue;
    if (const SharedRecord& record = records.Find(names.type, name)) return {record.get()};
    // A tag may be named like anything, so it gives way.
    if (names.type != model::RecordType::kTag || found.empty())
      std::ranges::copy(records.WithId(names.type, name), std::back_inserter(found));
  }
  return found;
}

}  // namespace

View::View(const View& before, const std::shared_ptr<const Snapshot>& whole, const Changes& changes,
           std::span<const Population* const> populations)
    : View(before) {
  const bool redacts = policy().any();
  records_ = redacts ? RedactedRecords(*whole, changes, populations) : whole;
  const Genealogy::Delta delta = population_.tree.Update(
      *records_, redacts ? records_->ChangesSince(before.records_.get()) : changes,
      [&](const Record& person) { return visibilities_.Of(person) == model::Visibility::kStub; });
  population_.living.Update(population_.tree, delta);
}

std::shared_ptr<const Snapshot> View::RedactedRecords(
    const Snapshot& whole, const Changes& changes, std::span<const Population* const> populations) {
  const auto stale = visibilities_.Update(whole, changes, populations);
  const auto redacted = [&](const Record& record) -> SharedRecord {
    const SharedRecord& current = whole.Find(record.type(), record.handle());
    return current ? visibilities_.Redacted(whole, current) : nullptr;
  };
  if (!records_) {  // Sorting them all is far quicker than inserting each.
    std::vector<SharedRecord> shown;
    for (const Record* record : stale) {
      if (SharedRecord copy = redacted(*record)) shown.push_back(std::move(copy));
    }
    return std::make_shared<const Snapshot>(std::move(shown), whole.dialect());
  }
  Snapshot::Edits edits;
  const auto edit = [&](const Record& record) {
    edits[{record.type(), std::string(record.handle())}] = redacted(record);
  };
  for (const Record* record : stale) edit(*record);
  for (const auto& [before, after] : changes) {
    if (after == nullptr) edit(*before);
  }
  return std::make_shared<const Snapshot>(*records_, edits);
}

size_t View::Bytes() const {
  // A redacted snapshot has indexes of its own, but shares most of its records.
  return genealogy().Bytes() + (policy().any() ? records_->bytes() / 3 : 0);
}

model::Visibility View::VisibilityOf(model::RecordType type, std::string_view handle) const {
  return records().Find(type, handle) ? visibilities_.Of(type, handle) : model::Visibility::kHidden;
}

absl::StatusOr<const Record*> View::Find(std::string_view name,
                                         std::optional<model::RecordType> type) const {
  name = absl::StripAsciiWhitespace(name);
  std::vector<const Record*> found = RecordsNamed(records(), name, type);
  if (found.empty()) found = RecordsNamed(records(), absl::AsciiStrToUpper(name), type);
  if (found.size() == 1) return found.front();
  if (found.size() > 1) {
    return Invalid(found.size(), " records share the id ", Quote(name),
                   ". Use one of their handles: ",
                   absl::StrJoin(found, ", ",
                                 [](std::string* out, const Record* record) {
                                   absl::StrAppend(out, record->handle(), " (",
                                                   model::NamesOf(record->type()).noun, ")");
                                 }),
                   ".");
  }
  if (found = RecordsNamed(records(), name, std::nullopt); type && !found.empty()) {
    return absl::NotFoundError(absl::StrCat(Quote(name), " is ",
                                            model::WithArticle(found[0]->type()), ", and ",
                                            model::WithArticle(*type), " is needed here."));
  }
  return absl::NotFoundError(
      absl::StrCat("This tree has no ", type ? model::NamesOf(*type).noun : "record",
                   " with the Gramps id or handle ", Quote(name),
                   ". Find people with find_people, and documents with search_library."));
}

absl::StatusOr<PersonId> View::FindPerson(std::string_view name) const {
  ASSIGN_OR_RETURN(const Record* person, Find(name, model::RecordType::kPerson));
  return genealogy().people().Of(*person);
}

}  // namespace gramps_mcp::tree_service
