#include "write-service/commit/journal.h"

#include "common/base/crypto.h"
#include "write-service/migration.h"

namespace gramps_mcp::write_service {

std::string NewChangeId(absl::Time now) { return store::ChangeIdPrefix(now) + RandomHex(4); }

store::Collection OpenJournals() { return store::Collection::Shared("open-journals"); }

store::StoreKey RepeatKey(std::string_view tree, std::string name) {
  return {store::Collection::OfTree(tree, "repeats"), std::move(name)};
}

absl::StatusOr<v1::Journal> LoadJournal(store::Store& store, std::string_view tree,
                                        std::string change_id) {
  const store::StoreKey key{store::Journals(tree), std::move(change_id)};
  ASSIGN_OR_RETURN(v1::Journal journal, store::Load<v1::Journal>(store, key));
  Migrate(journal);
  return journal;
}

absl::StatusOr<v1::OpenJournal> LoadOpenJournal(store::Store& store, std::string gramps_tree) {
  return store::Load<v1::OpenJournal>(store, {OpenJournals(), std::move(gramps_tree)});
}

std::vector<const v1::Attempt*> AttemptsInEffect(const v1::Journal& journal) {
  std::vector<const v1::Attempt*> in_effect;
  for (const v1::Attempt& attempt : journal.attempts()) {
    if (attempt.fate() != v1::Attempt::FATE_LANDED) continue;
    // A rollback that overwrote someone's edit stays in effect too, until it is itself reversed.
    if (attempt.reverses() == 0 || !attempt.error().empty()) {
      in_effect.push_back(&attempt);
    } else {
      in_effect.resize(in_effect.size() - std::min<size_t>(attempt.reverses(), in_effect.size()));
    }
  }
  return in_effect;
}

Changes ChangesInEffect(const v1::Journal& journal) {
  Changes changes;
  for (const v1::Attempt* attempt : AttemptsInEffect(journal))
    Append(changes, FromStored(attempt->changes()));
  return Effective(std::move(changes));
}

int StepsWritten(const v1::Journal& journal) {
  return static_cast<int>(std::ranges::count_if(journal.attempts(), [](const v1::Attempt& attempt) {
    return attempt.reverses() == 0 && attempt.fate() == v1::Attempt::FATE_LANDED;
  }));
}

bool IsInDoubt(const v1::Journal& journal) {
  return !journal.attempts().empty() &&
         journal.attempts().rbegin()->fate() == v1::Attempt::FATE_UNSPECIFIED;
}

}  // namespace gramps_mcp::write_service
