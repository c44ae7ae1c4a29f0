#include "tree-service/privacy/view.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

std::atomic<int64_t> last_view_serial = 0;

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

SharedView View::Of(const std::shared_ptr<const Snapshot>& whole, PrivacyPolicy hiding) {
  const size_t slot = (hiding.private_records ? 1 : 0) + (hiding.living ? 2 : 0);
  Snapshot::Views& views = whole->views();
  std::call_once(views.made[slot], [&] { views.by_hiding[slot].reset(new View(whole, hiding)); });
  return {whole, views.by_hiding[slot].get()};
}

View::View(const std::shared_ptr<const Snapshot>& whole, PrivacyPolicy hiding)
    : hiding_(hiding), serial_(++last_view_serial) {
  if (hiding.any()) {
    visibilities_ = DecideVisibilities(Of(whole, {})->genealogy(), hiding);
    remainder_.emplace(VisibleRecords(*whole, visibilities_, hiding), whole->dialect());
    whole->views().bytes += remainder_->bytes() / 3;  // Its indexes; most records are shared.
  }
  genealogy_.emplace(remainder_ ? *remainder_ : *whole, [&](const Record& person) {
    return visibilities_.Of(person) == model::Visibility::kStub;
  });
  whole->views().bytes += genealogy_->Bytes();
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

absl::StatusOr<int> View::FindPerson(std::string_view name) const {
  ASSIGN_OR_RETURN(const Record* person, Find(name, model::RecordType::kPerson));
  return genealogy_->NumberOf(*person);
}

}  // namespace gramps_mcp::tree_service
