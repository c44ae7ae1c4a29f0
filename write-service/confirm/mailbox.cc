#include "write-service/confirm/mailbox.h"

#include "common/base/crypto.h"
#include "write-service/confirm/proposals.h"

namespace gramps_mcp::write_service {
namespace {

// A question's key holds "" until it holds the answer.
store::StoreKey QuestionKey(std::string name) {
  return {store::Collection::Shared("questions"), std::move(name)};
}

// A call's key holds the name of its question's key.
store::StoreKey AskingCallKey(std::string name) {
  return {store::Collection::Shared("asking-calls"), std::move(name)};
}

std::string OwnedName(const std::string& user, const std::string& secret) {
  return Sha256Hex(absl::StrCat(user.size(), ":", user, secret));
}

absl::Status NoSuchQuestion() { return absl::NotFoundError("The question is no longer open."); }

}  // namespace

absl::Status Mailbox::Open(const std::string& user, const std::string& state,
                           const std::string& call_key) {
  const std::string name = OwnedName(user, state);
  return store_.Apply(store::Batch()
                          .Put(QuestionKey(name), "", kProposalLifetime)
                          .Put(AskingCallKey(OwnedName(user, call_key)), name, kProposalLifetime));
}

absl::Status Mailbox::Deliver(const std::string& user, v1::Answer answer,
                              const std::string& call_key) {
  std::optional<std::string> name = OwnedName(user, answer.state());
  if (answer.state().empty()) {
    ASSIGN_OR_RETURN(name, store_.Get(AskingCallKey(OwnedName(user, call_key))));
  }
  if (!name) return NoSuchQuestion();
  answer.clear_state();  // It is the token, which is stored only hashed.
  const store::StoreKey key = QuestionKey(*name);
  absl::Status stored = store_.Apply(
      store::Batch().Require(key, "").Put(key, answer.SerializeAsString(), kProposalLifetime));
  return absl::IsAborted(stored) ? NoSuchQuestion() : stored;
}

absl::StatusOr<std::optional<v1::Answer>> Mailbox::Await(const std::string& user,
                                                         const std::string& state,
                                                         const Deadline& deadline) {
  do {
    ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                     store_.Get(QuestionKey(OwnedName(user, state))));
    if (!bytes) return NoSuchQuestion();
    if (bytes->empty()) continue;
    ASSIGN_OR_RETURN(v1::Answer answer, store::Decode<v1::Answer>(*bytes));
    answer.set_state(state);
    return answer;
  } while (deadline.Sleep(Deadline::kPollInterval).ok());
  return std::nullopt;
}

}  // namespace gramps_mcp::write_service
