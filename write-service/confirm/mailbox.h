#pragma once

#include <optional>
#include <string>

#include "common/base/deadline.h"
#include "common/store/store.h"
#include "gramps_mcp/v1/catalog.pb.h"

namespace gramps_mcp::write_service {

// Carries the answer to a question asked in mid-call from the gateway that received it to the call
// that waits, through the Store. Safe for concurrent use.
class Mailbox {
 public:
  explicit Mailbox(store::Store& store) : store_(store) {}  // `store` must outlive this object.

  // Starts to accept an answer to the question `state`, which the call `call_key` asked.
  absl::Status Open(const std::string& user, const std::string& state, const std::string& call_key);

  // The first answer counts. An answer without a state is for the question of `call_key`.
  // NOT_FOUND if this user has no such question open.
  absl::Status Deliver(const std::string& user, v1::Answer answer, const std::string& call_key);

  // Nothing if no answer has come by `deadline`.
  absl::StatusOr<std::optional<v1::Answer>> Await(const std::string& user, const std::string& state,
                                                  const Deadline& deadline);

 private:
  store::Store& store_;
};

}  // namespace gramps_mcp::write_service
