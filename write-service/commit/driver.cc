#include "write-service/commit/driver.h"

#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/gramps/history.h"
#include "write-service/commit/outcome.h"
#include "write-service/commit/verification.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kRetryPause = absl::Milliseconds(250);

// The quiet period is short after an answer from Gramps itself, whose worker is then done.
constexpr absl::Duration kQuietAfterAnswer = absl::Seconds(1);
// A file gets the time that it takes on a slow home line.
constexpr int64_t kSlowestBytesPerSecond = 125'000;

gramps::GrampsRequest RequestFor(const v1::Step& step, const uploads::Uploads& uploads) {
  if (const v1::Upload& file = step.file(); step.kind() == v1::Step::KIND_FILE) {
    return {.method = "PUT",
            .path = step.path(),
            .file = http::StreamedBody{file.type(), file.size(),
                                       std::bind_front(&uploads::Uploads::Read, uploads, file)}};
  }
  const char* method = step.kind() == v1::Step::KIND_DELETE ? "DELETE" : "POST";
  return {.method = step.kind() == v1::Step::KIND_UPDATE ? "PUT" : method,
          .path = step.path(),
          .body = step.body()};
}

std::string WhyFileIsRefused(const v1::Upload& file, const gramps::GrampsReply& reply) {
  const std::string what =
      absl::StrCat(Quote(file.name()), " (", uploads::SizeInWords(file.size()), ")");
  switch (reply.status) {
    case 405:
      return absl::StrCat(what,
                          " does not fit in the tree's media quota. Its administrator can raise "
                          "that in Gramps Web.");
    case 413:
      return absl::StrCat(what, " is larger than Gramps Web, or a proxy in front of it, accepts.");
    case 415:
      return absl::StrCat("This Gramps Web takes no ", file.type(), " files such as ", what,
                          ". Upload it as a JPEG or a PDF.");
    default:
      return std::string(gramps::ErrorOf(reply).message());
  }
}

// Whether each record in `later` is as `earlier` left it.
bool Continues(const Changes& earlier, const Changes& later) {
  return std::ranges::all_of(earlier, [&](const auto& entry) {
    const auto next = later.find(entry.first);
    return next == later.end() || SameContent(entry.second.after, next->second.before);
  });
}

}  // namespace

absl::Status Driver::Settle(absl::Duration retry_period) {
  absl::Time give_up = absl::InfiniteFuture();
  for (int landed = 0; unsaved_ || !journal_.has_outcome();) {
    // A long set meets several passing faults, and each gets the whole period.
    if (journal_.attempts_size() > landed && !IsInDoubt(journal_) && !unsaved_) {
      landed = journal_.attempts_size();
      give_up = absl::InfiniteFuture();
    }
    absl::Status status = unsaved_ ? Save() : Advance();
    if (status.ok()) continue;
    give_up = std::min(give_up, clock_.TimeNow() + retry_period);
    if (absl::IsAborted(status) || clock_.TimeNow() >= give_up) return status;
    clock_.Sleep(kRetryPause);
  }
  return absl::OkStatus();
}

absl::Status Driver::Save() {
  absl::Status saved = lease_.Apply(JournalBatch(journal_));
  unsaved_ = !saved.ok();
  return saved;
}

absl::Status Driver::Advance() {
  if (IsInDoubt(journal_)) return ResolveDoubt();
  const int written = StepsWritten(journal_);
  if (journal_.failure().empty() && written < journal_.plan().steps_size()) {
    if (mode_ == Mode::kCommit) return SendNextStep();
    Fail(written, "The server was interrupted while writing.");
  }
  if (!journal_.failure().empty() && !AttemptsInEffect(journal_).empty()) return RollBack();
  return Finish();
}

absl::Status Driver::Finish() {
  *journal_.mutable_outcome() = OutcomeOf(journal_);
  for (const v1::Step& step : journal_.plan().steps()) {
    // A file that is not removed here expires.
    if (step.has_file() && journal_.failure().empty()) uploads_.Remove(step.file()).IgnoreError();
  }
  return Save();
}

void Driver::Fail(int step, std::string_view reason) {
  if (!journal_.failure().empty()) return;
  journal_.set_failure(Shorten(reason, 2000));
  journal_.set_failed_step(step);
}

absl::StatusOr<int64_t> Driver::NewestHistoryId() {
  const bool has_sent = mode_ == Mode::kCommit && !journal_.attempts().empty();
  return gramps::NewestHistoryId(tree_, has_sent ? last().history_id() : 0, Deadline::Never());
}

absl::Status Driver::SendNextStep() {
  const int index = StepsWritten(journal_);
  v1::Attempt attempt;
  *attempt.mutable_step() = checks_.Expected(index);
  if (checks_.IsCovered(index)) {
    attempt.set_history_id(last().history_id());
    return Send(std::move(attempt));
  }
  const absl::StatusOr<int64_t> history_id = NewestHistoryId();
  const absl::StatusOr<std::optional<StepChecks::Obstacle>> obstacle =
      history_id.ok() ? checks_.Look(index) : history_id.status();
  if (obstacle.ok() && !*obstacle) {
    attempt.set_history_id(*history_id);
    return Send(std::move(attempt));
  }
  if (obstacle.ok()) {
    Fail((*obstacle)->step, absl::StrCat("Since the preview, ", (*obstacle)->reason, "."));
  } else {
    Fail(index, obstacle.status().message());
  }
  return Save();
}

absl::Status Driver::RollBack() {
  // One request reverses the latest attempts, as many as fit. Reversing across someone else's edit
  // would lose that edit, so it stops there too.
  v1::Attempt attempt;
  Changes changes;
  const std::vector<const v1::Attempt*> in_effect = AttemptsInEffect(journal_);
  for (const v1::Attempt* next : std::views::reverse(in_effect)) {
    Changes earlier = FromStored(next->changes());
    const bool fits = changes.empty() || earlier.size() + changes.size() <= kRecordsPerRequest;
    if (!fits || !Continues(earlier, changes)) break;
    for (auto& [key, change] : earlier)
      changes.try_emplace(key, change).first->second.before = std::move(change.before);
    attempt.set_reverses(attempt.reverses() + 1);
  }
  ASSIGN_OR_RETURN(Remains remains,
                   FindRemains(tree_, Effective(std::move(changes)), Deadline::Never()));
  changes = std::move(remains.changes);
  if (changes.empty()) {
    attempt.set_fate(v1::Attempt::FATE_LANDED);
    *journal_.add_attempts() = std::move(attempt);
    return Save();
  }
  *attempt.mutable_step() =
      ReversalOf(changes, absl::StrCat("Rollback of change set ", journal_.change_id()));
  ASSIGN_OR_RETURN(const int64_t history_id, NewestHistoryId());
  ASSIGN_OR_RETURN(std::optional<std::string> obstacle,
                   checks_.LookBeforeRollback(Reversed(changes)));
  if (!obstacle) {
    attempt.set_history_id(history_id);
    absl::Status sent = Send(std::move(attempt));
    if (!absl::IsInvalidArgument(sent) && !absl::IsPermissionDenied(sent)) return sent;
    obstacle = absl::StripSuffix(sent.message(), ".");
  }
  ASSIGN_OR_RETURN(remains, FindRemains(tree_, ChangesInEffect(journal_), Deadline::Never()));
  *journal_.mutable_outcome() = OutcomeOf(
      journal_,
      absl::StrCat(
          "This was not reversed, because ", *obstacle,
          ". Nothing more will happen to it: check these records, and mend them with a new set."),
      &remains.changes);
  return Save();
}

absl::Status Driver::Send(v1::Attempt attempt) {
  const bool rollback = attempt.reverses() > 0;
  const absl::Time send_by = clock_.TimeNow() + options_.timeout +
                             absl::Seconds(attempt.step().file().size() / kSlowestBytesPerSecond);
  attempt.set_doubt_end_time_ms(absl::ToUnixMillis(send_by + options_.quiet));
  *journal_.add_attempts() = std::move(attempt);
  if (absl::Status saved = Save(); !saved.ok()) {
    journal_.mutable_attempts()->RemoveLast();  // Never sent, so it may be tried again.
    return saved;
  }
  const absl::StatusOr<gramps::GrampsReply> reply =
      tree_.Send(RequestFor(last().step(), uploads_), Deadline::In(send_by - clock_.TimeNow()));
  const absl::StatusOr<Json> body = reply.ok() ? gramps::JsonOf(*reply) : reply.status();
  const absl::StatusOr<Changes> changes = body.ok() ? ChangesInReply(*body) : body.status();
  if (changes.ok()) {
    RecordWritten(*changes);
    return Save();
  }
  const bool refused = reply.ok() ? reply->status >= 300 && reply->status < 500
                                  : !gramps::MayHaveArrived(reply.status());
  if (refused) {
    const bool is_about_file = reply.ok() && last().step().has_file();
    RecordNotWritten(is_about_file ? WhyFileIsRefused(last().step().file(), *reply)
                                   : changes.status().message());
    RETURN_IF_ERROR(Save());
    return rollback ? changes.status() : absl::OkStatus();
  }
  // The request is now in doubt, and `ResolveDoubt` finds out what it did. Every merge comes this
  // way, since its reply is empty.
  const bool answered = reply.ok() && reply->status <= 500;
  last().set_error(Shorten(changes.status().message(), 2000));
  last().set_doubt_end_time_ms(
      absl::ToUnixMillis(clock_.TimeNow() + (answered ? std::min(options_.quiet, kQuietAfterAnswer)
                                                      : options_.quiet)));
  return Save();
}

absl::Status Driver::ResolveDoubt() {
  // The clock is read before Gramps is: finding no effect proves something only if the quiet period
  // was already over by then.
  const absl::Time doubt_end = absl::FromUnixMillis(last().doubt_end_time_ms());
  const bool quiet_is_over = clock_.TimeNow() >= doubt_end;
  ASSIGN_OR_RETURN(const std::optional<Changes> effect, FindEffect(tree_, last()));
  const std::string error =
      last().error().empty() ? "The server was interrupted while writing." : last().error();
  if (effect) {
    RecordWritten(*effect);
    return Save();
  }
  if (!quiet_is_over) {
    return absl::UnavailableError(absl::StrCat(
        error, " Gramps could still carry out that request until ", UtcTime(doubt_end), "."));
  }
  RecordNotWritten(error);
  return Save();
}

void Driver::RecordWritten(const Changes& changes) {
  v1::Attempt& attempt = last();
  checks_.NoteWritten(changes);
  attempt.set_fate(v1::Attempt::FATE_LANDED);
  attempt.set_error(Discrepancy(attempt.step(), changes));
  *attempt.mutable_changes() = ToStored(changes);
  attempt.mutable_step()->clear_changes();
  attempt.mutable_step()->clear_body();
  if (!attempt.error().empty()) Fail(StepsWritten(journal_) - 1, attempt.error());
}

// A request that did nothing is dropped from the journal, which would otherwise grow for as long
// as a rollback is retried.
void Driver::RecordNotWritten(std::string_view error) {
  Fail(StepsWritten(journal_), error);
  journal_.mutable_attempts()->RemoveLast();
}

}  // namespace gramps_mcp::write_service
