#include "write-service/commit/verification.h"

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/gramps/history.h"
#include "write-service/plan/draft.h"
#include "write-service/plan/gramps_source.h"
#include "write-service/plan/links.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kHistoryPageSize = 10;

// What a step predicts, without the one name that depends on Gramps' language, and without the path
// that Gramps gives a file.
Changes Predicted(const v1::Step& step) {
  Changes changes = FromStored(step.changes());
  for (auto& [key, change] : changes) {
    if (step.kind() == v1::Step::KIND_FILE) change.after.erase(field::kPath);
    if (step.kind() != v1::Step::KIND_MERGE || !change.after.contains(field::kAttributeList))
      continue;
    for (Json& attribute : change.after[field::kAttributeList]) {
      if (json::At(attribute, field::kType, field::kString) == kMergedIdAttribute)
        attribute[field::kType].erase(field::kString);
    }
  }
  return changes;
}

Changes ChangesInEntry(const Json& entry) {
  Changes changes;
  for (const Json& row : json::Items(json::At(entry, "changes"))) {
    const std::optional<model::RecordType> type =
        model::RecordTypeNamed(json::Text(json::At(row, "obj_class")));
    if (!type) continue;  // A row of the index of references.
    const auto record = [&](const char* side) {
      return json::At(row, side).empty() ? Json() : json::At(row, side);
    };
    Append(changes, {{{*type, json::Text(json::At(row, "obj_handle"))},
                      {record("old_data"), record("new_data")}}});
  }
  return changes;
}

// Whether a record is as the request would leave it. A merge shows in the duplicate being gone, and
// nobody else would create a record with our handle.
bool ShowsRequest(const v1::Step& step, const Change& expected, const Json& record) {
  if (expected.after.is_null() || record.is_null())
    return expected.after.is_null() == record.is_null();
  // A file that was cut short has landed too, and its checksum then shows the fault.
  if (step.kind() == v1::Step::KIND_FILE)
    return !json::Text(json::At(record, field::kChecksum)).empty();
  return step.kind() == v1::Step::KIND_MERGE || expected.before.is_null() ||
         SameContent(expected.after, record);
}

struct HistoryMatch {
  std::optional<Changes> changes;
  bool someone_else_did_it = false;
};

absl::StatusOr<HistoryMatch> SearchHistory(gramps::Tree& tree, const v1::Attempt& attempt,
                                           const Changes& expected) {
  ASSIGN_OR_RETURN(const gramps::Account account, tree.LogIn(Deadline::Never()));
  HistoryMatch match;
  for (int64_t after = attempt.history_id();;) {
    ASSIGN_OR_RETURN(const Json entries,
                     gramps::FetchJson(tree,
                                       {.path = gramps::kHistoryPath,
                                        .query = {{"after_id", absl::StrCat(after)},
                                                  {"old", "1"},
                                                  {"new", "1"},
                                                  {"sort", "id"},
                                                  {"page", "1"},
                                                  {"pagesize", absl::StrCat(kHistoryPageSize)}}},
                                       Deadline::Never()));
    for (const Json& entry : json::Items(entries)) {
      after = std::max(after + 1, json::Integer(json::At(entry, "id")));
      Changes changes = ChangesInEntry(entry);
      const bool alike = std::ranges::all_of(expected, [&](const auto& wanted) {
        const auto found = changes.find(wanted.first);
        return !wanted.second.requested ||
               (found != changes.end() &&
                ShowsRequest(attempt.step(), wanted.second, found->second.after));
      });
      if (!alike) continue;
      const std::string& user = json::Text(json::At(entry, "connection", "user", "name"));
      if (user.empty() || account.user_name.empty() || SameIgnoringCase(user, account.user_name)) {
        return HistoryMatch{.changes = std::move(changes)};
      }
      match.someone_else_did_it = true;
    }
    if (json::Items(entries).size() < kHistoryPageSize) return match;
  }
}

absl::StatusOr<std::map<model::RecordKey, Json>> CurrentRecords(gramps::Tree& tree,
                                                                const Changes& changes,
                                                                const Deadline& deadline) {
  ASSIGN_OR_RETURN(const auto source, OpenGrampsSource(tree, deadline));
  Draft draft(*source);
  std::set<model::RecordKey> keys;
  for (const auto& [key, change] : changes) keys.insert(key);
  draft.Prefetch(keys);
  RETURN_IF_ERROR(draft.status());
  std::map<model::RecordKey, Json> records;
  for (const model::RecordKey& key : keys) records[key] = draft.Current(key);
  return records;
}

// Looks for a step's effect in the records themselves. Gramps writes its history after the tree,
// and can fail between the two.
absl::StatusOr<std::optional<Changes>> ReadRecords(gramps::Tree& tree, const v1::Step& step,
                                                   Changes expected) {
  ASSIGN_OR_RETURN(const auto records, CurrentRecords(tree, expected, Deadline::Never()));
  for (auto& [key, change] : expected) {
    const Json& current = records.at(key);
    if (change.requested && !ShowsRequest(step, change, current)) return std::nullopt;
    // A record that differs from the prediction has been edited since, and a rollback must see
    // that.
    Json sent = change.after;
    if (step.kind() == v1::Step::KIND_FILE) sent[field::kChecksum] = current[field::kChecksum];
    if (SameContent(sent, current)) change.after = current;
  }
  return expected;
}

std::string RecordName(const model::RecordKey& key, const Change& change) {
  const Json& record = change.before.is_null() ? change.after : change.before;
  return absl::StrCat(model::NamesOf(key.type).noun, " ",
                      json::Text(json::At(record, model::IdField(key.type))));
}

}  // namespace

absl::StatusOr<Remains> FindRemains(gramps::Tree& tree, Changes changes, const Deadline& deadline) {
  ASSIGN_OR_RETURN(const auto records, CurrentRecords(tree, changes, deadline));
  Remains remains;
  for (auto& [key, change] : changes) {
    const Json& current = records.at(key);
    const bool untouched = SameContent(change.after, current);
    remains.untouched &= untouched;
    if (untouched || !(current.is_null() || SameContent(change.before, current)))
      remains.changes[key] = std::move(change);
  }
  return remains;
}

absl::StatusOr<std::optional<Changes>> FindEffect(gramps::Tree& tree, const v1::Attempt& attempt) {
  Changes expected = Predicted(attempt.step());
  absl::StatusOr<HistoryMatch> match = SearchHistory(tree, attempt, expected);
  // If someone else's entry in the history is too large to read, the records must tell.
  if (!absl::IsResourceExhausted(match.status())) {
    RETURN_IF_ERROR(match.status());
    if (match->changes || match->someone_else_did_it) return std::move(match->changes);
  }
  return ReadRecords(tree, attempt.step(), std::move(expected));
}

std::string Discrepancy(const v1::Step& step, const Changes& actual) {
  const Changes expected = Predicted(step);
  for (const auto& [key, change] : Effective(actual)) {
    if (!expected.contains(key)) {
      return absl::StrCat("Gramps also changed ", RecordName(key, change),
                          ", which the preview did not name.");
    }
  }
  for (const auto& [key, wanted] : expected) {
    const auto found = actual.find(key);
    const Change& got =
        found == actual.end() ? Change{wanted.before, wanted.before} : found->second;
    if (!SameContent(wanted.before, got.before)) {
      return absl::StrCat("Someone edited ", RecordName(key, wanted),
                          " just before it was written.");
    }
    if (!SameContent(wanted.after, got.after)) {
      Log(Level::kDebug,
          "From the preview to Gramps' record: ", Dump(Json::diff(wanted.after, got.after)));
      return absl::StrCat("Gramps left ", RecordName(key, got),
                          " otherwise than the preview said.");
    }
  }
  return "";
}

}  // namespace gramps_mcp::write_service
