#include "write-service/commit/outcome.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "write-service/commit/journal.h"
#include "write-service/plan/operations.h"
#include "write-service/plan/previews.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kMaxWarningsOfRules = 20;
constexpr size_t kMaxRecordsNamed = 500;

// `written` is what Gramps reported for the set's steps.
v1::Outcome::Change ChangeOf(const v1::Preview& preview, const Changes& written) {
  v1::Outcome::Change change;
  change.set_op(KindName(preview.kind()));
  change.set_type(preview.type());
  change.set_description(preview.title());
  const std::optional<model::RecordType> type = model::RecordTypeNamed(preview.type());
  const auto record = type ? written.find({*type, preview.handle()}) : written.end();
  const bool creates = preview.kind() == v1::OPERATION_KIND_CREATE;
  if (!creates || record != written.end()) change.set_handle(preview.handle());
  if (creates && record != written.end()) {
    change.set_gramps_id(model::As<model::AnyRecord>(record->second.after).gramps_id());
  }
  return change;
}

// One of an outcome's lists. The operations of a rule share an entry, which counts them.
class ChangeList {
 public:
  explicit ChangeList(google::protobuf::RepeatedPtrField<v1::Outcome::Change>* list)
      : list_(*list) {}

  void Add(const v1::Preview& preview, const Changes& written) {
    if (!preview.has_rule()) return list_.Add(ChangeOf(preview, written));
    if (IsLeftAlone(preview)) return;
    auto& [entry, count] = of_rules_[preview.rule().title()];
    if (entry == nullptr) entry = list_.Add();
    entry->set_op(KindName(preview.rule().kind()));
    entry->set_type(preview.rule().type());
    entry->set_description(
        absl::StrCat(preview.rule().title(), ": ", Counted(++count, "change", "changes")));
  }

 private:
  google::protobuf::RepeatedPtrField<v1::Outcome::Change>& list_;
  std::map<std::string, std::pair<v1::Outcome::Change*, size_t>> of_rules_;
};

void AddWarnings(const Previews& previews, v1::Outcome& outcome) {
  for (std::string& warning : WarningsIn(previews)) outcome.add_warnings(std::move(warning));
}

// Sorts the operations by what became of their requests.
void SortOperations(const v1::Journal& journal, const Changes* remains, v1::Outcome& outcome) {
  std::set<int> sent;
  std::set<int> in_effect;
  Changes written;
  for (const v1::Attempt& attempt : journal.attempts()) {
    if (attempt.reverses() > 0 || attempt.fate() != v1::Attempt::FATE_LANDED) continue;
    sent.insert(attempt.step().operations().begin(), attempt.step().operations().end());
    Append(written, FromStored(attempt.changes()));
  }
  for (const v1::Attempt* attempt : AttemptsInEffect(journal)) {
    in_effect.insert(attempt->step().operations().begin(), attempt->step().operations().end());
  }
  const bool applied = outcome.status() == v1::Outcome::STATUS_APPLIED;
  const int step = journal.failure().empty() ? StepsWritten(journal) : journal.failed_step();
  const int failed = applied || step >= journal.plan().steps_size()
                         ? -1
                         : *journal.plan().steps(step).operations().rbegin();
  ChangeList in_tree(outcome.mutable_applied());
  ChangeList rolled_back(outcome.mutable_rolled_back());
  ChangeList not_applied(outcome.mutable_not_applied());
  for (int index = 0; const v1::Preview& preview : journal.plan().previews()) {
    if (index == failed) *outcome.mutable_failed() = ChangeOf(preview, written);
    const std::optional<model::RecordType> type = model::RecordTypeNamed(preview.type());
    const bool is_gone = remains != nullptr && type &&
                         written.contains({*type, preview.handle()}) &&
                         !remains->contains({*type, preview.handle()});
    if (applied || (in_effect.contains(index) && !is_gone)) {
      in_tree.Add(preview, written);
    } else if (sent.contains(index)) {
      rolled_back.Add(preview, written);
    } else if (index != failed) {
      not_applied.Add(preview, written);
    }
    ++index;
  }
}

std::string WhatRemains(const v1::Journal& journal, const Changes& remains) {
  std::vector<std::string> records;
  for (const auto& [key, change] : remains) {
    if (records.size() == kMaxRecordsNamed) {
      records.push_back(
          absl::StrCat("and ", remains.size() - records.size(), " more, which get_history lists"));
      break;
    }
    const Json& record = change.after.is_null() ? change.before : change.after;
    const char* fate = change.after.is_null() ? "deleted" : "edited";
    records.push_back(absl::StrCat(model::NamesOf(key.type).noun, " ",
                                   json::Text(json::At(record, model::IdField(key.type))), " ",
                                   change.before.is_null() ? "added" : fate));
  }
  return absl::StrCat(
      records.empty() ? "Nothing is known to be written." : "In the tree: ",
      absl::StrJoin(records, ", "), records.empty() ? "" : ".",
      IsInDoubt(journal) ? " One more request may or may not have been carried out." : "");
}

Json ChangeAsJson(const v1::Outcome::Change& change) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json = {{"op", change.op()},
               {"type", or_null(change.type())},
               {"handle", or_null(change.handle())},
               {"description", change.description()}};
  if (!change.gramps_id().empty()) json["gramps_id"] = change.gramps_id();
  return json;
}

}  // namespace

v1::Outcome UnwrittenOutcome(v1::Outcome::Status status, std::string_view message,
                             const Previews& previews) {
  v1::Outcome outcome;
  outcome.set_status(status);
  outcome.set_message(message);
  ChangeList not_applied(outcome.mutable_not_applied());
  for (const v1::Preview& preview : previews) not_applied.Add(preview, {});
  AddWarnings(previews, outcome);
  return outcome;
}

v1::Outcome UnwrittenOutcome(const absl::Status& failure) {
  return UnwrittenOutcome(absl::IsInvalidArgument(failure) ? v1::Outcome::STATUS_INVALID
                                                           : v1::Outcome::STATUS_NOT_APPLIED,
                          absl::StrCat(Shorten(failure.message(), 4000), " Nothing was written."));
}

v1::Outcome NothingToWrite(const v1::Plan& plan) {
  v1::Outcome outcome = UnwrittenOutcome(
      v1::Outcome::STATUS_APPLIED,
      "The tree already holds all of this, so nothing had to be written.", plan.previews());
  outcome.mutable_applied()->Swap(outcome.mutable_not_applied());
  return outcome;
}

v1::Outcome OutcomeOf(const v1::Journal& journal, std::string_view trouble,
                      const Changes* remains) {
  const bool failed = !journal.failure().empty();
  const int written = StepsWritten(journal);
  const std::string cause = failed ? absl::StrCat(journal.failure(), " ") : "";
  v1::Outcome outcome;
  if (!failed && written == journal.plan().steps_size()) {
    outcome.set_status(v1::Outcome::STATUS_APPLIED);
    outcome.set_message(absl::StrCat(
        "Applied ", Counted(CountChanges(journal.plan()), "change", "changes"), ".",
        journal.confirmed() ? "" : " Nobody confirmed this, because the client cannot ask."));
  } else if (!failed || IsInDoubt(journal) || !AttemptsInEffect(journal).empty()) {
    outcome.set_status(v1::Outcome::STATUS_PARTLY_APPLIED);
    outcome.set_message(absl::StrCat(
        cause, WhatRemains(journal, remains != nullptr ? *remains : ChangesInEffect(journal)), " ",
        trouble));
  } else if (written > 0) {
    outcome.set_status(v1::Outcome::STATUS_ROLLED_BACK);
    outcome.set_message(cause +
                        "What had been written was reversed, so none of the set is in the tree.");
  } else {
    outcome.set_status(v1::Outcome::STATUS_NOT_APPLIED);
    outcome.set_message(cause + "Nothing was written.");
  }
  if (outcome.status() == v1::Outcome::STATUS_APPLIED ||
      outcome.status() == v1::Outcome::STATUS_PARTLY_APPLIED) {
    outcome.set_change_id(journal.change_id());
  }
  SortOperations(journal, remains, outcome);
  if (outcome.has_failed())
    outcome.set_error(failed ? journal.failure() : "Its fate is not known yet.");
  AddWarnings(journal.plan().previews(), outcome);
  return outcome;
}

std::vector<std::string> WarningsIn(const Previews& previews) {
  std::vector<std::string> warnings;
  int of_rules = 0;
  for (const v1::Preview& preview : previews) {
    for (std::string& warning : WarningsOf(preview)) {
      if (!preview.has_rule() || ++of_rules <= kMaxWarningsOfRules)
        warnings.push_back(std::move(warning));
    }
  }
  if (of_rules > kMaxWarningsOfRules)
    warnings.push_back(
        absl::StrCat("A dry run shows ", of_rules - kMaxWarningsOfRules, " more warnings."));
  return warnings;
}

std::string StatusName(v1::Outcome::Status status) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Outcome::Status_Name(status), "STATUS_"));
}

Json OutcomeAsJson(const v1::Outcome& outcome) {
  const auto list = [](const auto& changes) {
    Json json = Json::array();
    std::ranges::transform(changes, std::back_inserter(json), ChangeAsJson);
    return json;
  };
  Json json = {{"status", StatusName(outcome.status())},
               {"message", outcome.message()},
               {"applied", list(outcome.applied())},
               {"rolled_back", list(outcome.rolled_back())},
               {"not_applied", list(outcome.not_applied())},
               {"failed", nullptr},
               {"warnings", std::vector(outcome.warnings().begin(), outcome.warnings().end())}};
  if (outcome.has_failed())
    json["failed"] = {{"change", ChangeAsJson(outcome.failed())}, {"error", outcome.error()}};
  if (!outcome.change_id().empty()) json["change_id"] = outcome.change_id();
  if (!outcome.summary().empty()) json["summary"] = outcome.summary();
  if (outcome.has_progress()) json["progress"] = outcome.progress();
  if (outcome.total() > 0)
    json.update({{"total", outcome.total()},
                 {"next", outcome.next().empty() ? Json() : Json(outcome.next())}});
  return json;
}

Json OutcomeSchema() {
  const Json text = schema::String();
  const Json change = schema::Object({{"op", text},
                                      {"type", schema::OrNull(text)},
                                      {"handle", schema::OrNull(text)},
                                      {"gramps_id", text},
                                      {"description", text}});
  Json statuses = Json::array();
  for (int status = v1::Outcome::STATUS_APPLIED; status <= v1::Outcome::Status_MAX; ++status) {
    statuses.push_back(StatusName(static_cast<v1::Outcome::Status>(status)));
  }
  return schema::Object(
      {{"status", {{"type", "string"}, {"enum", statuses}}},
       {"message", text},
       {"applied", schema::List(change)},
       // Their changes have the same form, which is not paid for again.
       {"rolled_back", schema::List(schema::Of("object"))},
       {"not_applied", schema::List(schema::Of("object"))},
       {"failed",
        schema::OrNull(schema::Object({{"change", schema::Of("object")}, {"error", text}}))},
       {"warnings", schema::List(text)},
       {"change_id", text},
       {"summary", text},
       {"review_url", text}},
      {"status", "message", "applied", "rolled_back", "not_applied", "failed"});
}

}  // namespace gramps_mcp::write_service
