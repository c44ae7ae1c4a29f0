#include "gateway/services.h"

#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/catalog/tool.h"
#include "common/rpc/invoke.h"

namespace gramps_mcp::gateway {
namespace {

constexpr absl::Duration kAuthTimeout = absl::Seconds(15);  // It may have to ask Gramps.
constexpr size_t kMaxKnownCallers = 20'000;
constexpr absl::Duration kCallerMemory = absl::Minutes(1);
constexpr absl::Duration kQuickCallTimeout = absl::Seconds(5);
constexpr absl::Duration kWriteTimeout = absl::Minutes(15);

// Lets a service's own, more telling time-out arrive before ours.
constexpr absl::Duration kReplyAllowance = absl::Seconds(2);

std::string TreeOfResource(std::string_view uri) {
  return absl::ConsumePrefix(&uri, catalog::kTreeResources)
             ? UrlDecode(uri.substr(0, uri.find('/')))
             : "";
}

using AuthStub = v1::AuthService::Stub;
using TreeStub = v1::TreeService::Stub;
using WriteStub = v1::WriteService::Stub;

}  // namespace

Services::Services(const Channels& channels, absl::Duration read_timeout,
                   const rpc::StopSignal& stop)
    : tree_(v1::TreeService::NewStub(channels.tree)),
      write_(v1::WriteService::NewStub(channels.write)),
      auth_(v1::AuthService::NewStub(channels.auth)),
      read_timeout_(read_timeout),
      stop_(stop) {}

Deadline Services::ForRead(const Deadline& deadline) const {
  return deadline.Until(stop_.EndOfGrace().stop_token()).Within(read_timeout_ + kReplyAllowance);
}

Identity Services::Authenticate(v1::AuthenticateRequest credentials, const Deadline& deadline) {
  const std::string key = Sha256(credentials.SerializeAsString());
  const absl::Time now = absl::Now();
  bool seen_lately = false;
  if (const MutexLock lock(mutex_); callers_.contains(key)) {
    const Reusable& known = callers_.at(key);
    if (now < known.end) return {std::move(credentials), known.answer};
    seen_lately = now < known.end + kCallerMemory;
  }
  const auto ask = [&] {
    return rpc::Invoke(*auth_, &AuthStub::AsyncAuthenticate, credentials, rpc::kRepeatable,
                       deadline.Within(kAuthTimeout));
  };
  absl::StatusOr<v1::AuthenticateResponse> answer = ask();
  // Somebody at work waits out a restart of the Store. A newcomer is told at once.
  while (seen_lately && answer.ok() && answer->refusal().status() == 503 &&
         absl::Now() < now + rpc::kRetryWindow && deadline.Sleep(rpc::kRetryWindow / 20).ok()) {
    answer = ask();
  }
  Identity identity{.credentials = std::move(credentials)};
  if (!answer.ok()) {
    identity.answer.mutable_refusal()->set_status(503);
    identity.answer.mutable_refusal()->set_reason(answer.status().message());
    return identity;
  }
  identity.answer = *std::move(answer);
  if (identity.answer.has_refusal()) return identity;
  const MutexLock lock(mutex_);
  if (now >= next_sweep_) {
    std::erase_if(callers_,
                  [&](const auto& entry) { return entry.second.end + kCallerMemory <= now; });
    next_sweep_ = now + absl::Seconds(1);
  }
  if (callers_.size() >= kMaxKnownCallers) callers_.clear();
  callers_[key] = {identity.answer, now + absl::Milliseconds(identity.answer.reuse_ms())};
  return identity;
}

absl::StatusOr<v1::SignedCaller> Services::Renew(const Identity& identity,
                                                 const Deadline& deadline) {
  v1::AuthenticateRequest credentials = identity.credentials;
  credentials.set_resumed(true);
  const v1::AuthenticateResponse answer = Authenticate(std::move(credentials), deadline).answer;
  if (!answer.has_refusal()) return answer.caller();
  return answer.refusal().status() == 503 ? absl::UnavailableError(answer.refusal().reason())
                                          : absl::PermissionDeniedError(answer.refusal().reason());
}

absl::StatusOr<v1::VisitResponse> Services::Visit(const v1::VisitRequest& request) {
  return rpc::Invoke(*auth_, &AuthStub::AsyncVisit, request, rpc::kOnce,
                     Deadline::In(absl::Minutes(1)));
}

absl::StatusOr<v1::ListCatalogResponse> Services::ListCatalog(const v1::ListCatalogRequest& request,
                                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(v1::ListCatalogResponse catalog,
                   rpc::Invoke(*tree_, &TreeStub::AsyncListCatalog, request, rpc::kRepeatable,
                               ForRead(deadline)));
  ASSIGN_OR_RETURN(const v1::ListCatalogResponse writes,
                   rpc::Invoke(*write_, &WriteStub::AsyncListCatalog, request, rpc::kRepeatable,
                               ForRead(deadline)));
  catalog.MergeFrom(writes);
  const MutexLock lock(mutex_);
  for (const v1::Tool& tool : writes.tools()) write_tools_.insert(tool.name());
  return catalog;
}

absl::StatusOr<v1::CallToolResponse> Services::CallTool(const v1::CallToolRequest& request,
                                                        std::string_view tree,
                                                        const Deadline& deadline) {
  const auto known_to_write = [&] {
    const MutexLock lock(mutex_);
    return write_tools_.contains(request.name());
  };
  if (!known_to_write()) {
    absl::StatusOr<v1::CallToolResponse> read = rpc::Invoke(
        *tree_, &TreeStub::AsyncCallTool, request, rpc::ToReplicaOf(tree), ForRead(deadline));
    if (read.ok()) return read;
    RETURN_IF_ERROR(deadline.Check());
    // The client may have got its list from another gateway.
    v1::ListCatalogRequest listing;
    *listing.mutable_info() = request.info();
    listing.set_tools(true);
    const absl::StatusOr<v1::ListCatalogResponse> writes =
        rpc::Invoke(*write_, &WriteStub::AsyncListCatalog, listing, rpc::kRepeatable,
                    deadline.Within(absl::Seconds(1)));
    if (!writes.ok()) return absl::IsNotFound(read.status()) ? writes.status() : read.status();
    if (std::ranges::count(writes->tools(), request.name(), &v1::Tool::name) == 0) return read;
    const MutexLock lock(mutex_);
    write_tools_.insert(request.name());
  }
  absl::StatusOr<v1::CallToolResponse> written = rpc::Invoke(
      *write_, &WriteStub::AsyncCallTool, request, rpc::kOnce, deadline.Within(kWriteTimeout));
  if (absl::IsUnknown(written.status()) || absl::IsDeadlineExceeded(written.status())) {
    return absl::UnknownError(absl::StrCat(
        written.status().message(),
        " If writing had begun, the server completes or reverses it by itself. Read the tree "
        "before you propose these changes again."));
  }
  return written;
}

absl::StatusOr<v1::ReadResourceResponse> Services::ReadResource(
    const v1::ReadResourceRequest& request, const Deadline& deadline) {
  const std::string tree = TreeOfResource(request.uri());
  absl::StatusOr<v1::ReadResourceResponse> resource = rpc::Invoke(
      *tree_, &TreeStub::AsyncReadResource, request, rpc::ToReplicaOf(tree), ForRead(deadline));
  if (!absl::IsNotFound(resource.status()) || !tree.empty()) return resource;
  return rpc::Invoke(*write_, &WriteStub::AsyncReadResource, request, rpc::kRepeatable,
                     ForRead(deadline));
}

absl::StatusOr<v1::GetPromptResponse> Services::GetPrompt(const v1::GetPromptRequest& request,
                                                          std::string_view tree,
                                                          const Deadline& deadline) {
  return rpc::Invoke(*tree_, &TreeStub::AsyncGetPrompt, request, rpc::ToReplicaOf(tree),
                     ForRead(deadline));
}

absl::StatusOr<v1::CompleteResponse> Services::Complete(const v1::CompleteRequest& request,
                                                        std::string_view tree,
                                                        const Deadline& deadline) {
  return rpc::Invoke(*tree_, &TreeStub::AsyncComplete, request, rpc::ToReplicaOf(tree),
                     ForRead(deadline));
}

absl::Status Services::DeliverAnswer(const v1::DeliverAnswerRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncDeliverAnswer, request, rpc::kRepeatable,
                     Deadline::In(kQuickCallTimeout))
      .status();
}

absl::StatusOr<v1::AwaitAnswerResponse> Services::AwaitAnswer(const v1::AwaitAnswerRequest& request,
                                                              const Deadline& deadline) {
  return rpc::Invoke(*write_, &WriteStub::AsyncAwaitAnswer, request, rpc::kOnce,
                     deadline.Within(absl::Minutes(1)));
}

absl::Status Services::CheckReady(bool guarded) {
  const Deadline deadline = Deadline::In(absl::Seconds(2));
  Identity probe;
  probe.credentials.set_probe(true);
  probe.credentials.set_guarded(guarded);
  v1::ListCatalogRequest request;
  ASSIGN_OR_RETURN(*request.mutable_info()->mutable_caller(), Renew(probe, deadline));
  request.set_tools(true);
  return ListCatalog(request, deadline).status();
}

}  // namespace gramps_mcp::gateway
