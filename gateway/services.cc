#include "gateway/services.h"

#include "absl/time/clock.h"

namespace gramps_mcp {
namespace {

constexpr absl::Duration kCallerReuse = absl::Seconds(5);
constexpr absl::Duration kQuickCallTimeout = absl::Seconds(5);
constexpr absl::Duration kWriteTimeout = absl::Minutes(15);

// Lets a service's own, more telling time-out arrive before ours.
constexpr absl::Duration kReplyAllowance = absl::Seconds(2);

template <typename Stub, typename Request, typename Response>
using AsyncMethod = std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (Stub::*)(
    grpc::ClientContext*, const Request&, grpc::CompletionQueue*);

// A unary call that we can cancel while we wait for it.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Invoke(Stub& stub, AsyncMethod<Stub, Request, Response> method,
                                const Request& request, const Deadline& deadline) {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(deadline.time()));
  Response response;
  grpc::Status status;
  const auto reader = (stub.*method)(&context, request, &queue);
  reader->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  while (queue.AsyncNext(&tag, &ok, absl::ToChronoTime(absl::Now() + Deadline::kPollInterval)) ==
         grpc::CompletionQueue::TIMEOUT) {
    if (deadline.cancelled()) context.TryCancel();
  }
  if (status.ok()) return response;
  if (status.error_details() == kAnsweredByService) return FromGrpcStatus(status);
  RETURN_IF_ERROR(deadline.Check());
  return absl::UnknownError(
      absl::StrCat("One of the server's services did not answer (", status.error_message(), ")."));
}

using TreeStub = v1::TreeService::Stub;
using WriteStub = v1::WriteService::Stub;

}  // namespace

Services::Services(const Channels& channels, absl::Duration read_timeout, const StopSignal& stop)
    : tree_(v1::TreeService::NewStub(channels.tree)),
      write_(v1::WriteService::NewStub(channels.write)),
      auth_(v1::AuthService::NewStub(channels.auth)),
      read_timeout_(read_timeout),
      stop_(stop) {}

Deadline Services::ForRead(const Deadline& deadline) const {
  return Deadline(deadline.time(), [&] { return deadline.cancelled() || stop_.grace_is_over(); })
      .Within(read_timeout_ + kReplyAllowance);
}

absl::StatusOr<v1::SignedCaller> Services::Authenticate(const Deadline& deadline) {
  if (const MutexLock lock(mutex_); absl::Now() < caller_reuse_end_) return caller_;
  ASSIGN_OR_RETURN(const v1::AuthenticateResponse response,
                   Invoke(*auth_, &v1::AuthService::Stub::AsyncAuthenticate,
                          v1::AuthenticateRequest(), deadline.Within(kQuickCallTimeout)));
  const MutexLock lock(mutex_);
  caller_reuse_end_ = absl::Now() + kCallerReuse;
  return caller_ = response.caller();
}

absl::StatusOr<v1::ListCatalogResponse> Services::ListCatalog(const v1::ListCatalogRequest& request,
                                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(v1::ListCatalogResponse catalog,
                   Invoke(*tree_, &TreeStub::AsyncListCatalog, request, ForRead(deadline)));
  ASSIGN_OR_RETURN(const v1::ListCatalogResponse writes,
                   Invoke(*write_, &WriteStub::AsyncListCatalog, request, ForRead(deadline)));
  catalog.MergeFrom(writes);
  const MutexLock lock(mutex_);
  for (const v1::Tool& tool : writes.tools()) write_tools_.insert(tool.name());
  return catalog;
}

absl::StatusOr<v1::CallToolResponse> Services::CallTool(const v1::CallToolRequest& request,
                                                        const Deadline& deadline) {
  const auto known_to_write = [&] {
    const MutexLock lock(mutex_);
    return write_tools_.contains(request.name());
  };
  if (!known_to_write()) {
    absl::StatusOr<v1::CallToolResponse> read =
        Invoke(*tree_, &TreeStub::AsyncCallTool, request, ForRead(deadline));
    if (read.ok()) return read;
    RETURN_IF_ERROR(deadline.Check());
    // The client may have got its list from another gateway.
    v1::ListCatalogRequest listing;
    *listing.mutable_info() = request.info();
    listing.set_tools(true);
    const absl::StatusOr<v1::ListCatalogResponse> writes =
        Invoke(*write_, &WriteStub::AsyncListCatalog, listing, deadline.Within(absl::Seconds(1)));
    if (!writes.ok()) return absl::IsNotFound(read.status()) ? writes.status() : read.status();
    if (std::ranges::count(writes->tools(), request.name(), &v1::Tool::name) == 0) return read;
    const MutexLock lock(mutex_);
    write_tools_.insert(request.name());
  }
  absl::StatusOr<v1::CallToolResponse> written =
      Invoke(*write_, &WriteStub::AsyncCallTool, request, deadline.Within(kWriteTimeout));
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
  absl::StatusOr<v1::ReadResourceResponse> resource =
      Invoke(*tree_, &TreeStub::AsyncReadResource, request, ForRead(deadline));
  if (!absl::IsNotFound(resource.status())) return resource;
  return Invoke(*write_, &WriteStub::AsyncReadResource, request, ForRead(deadline));
}

absl::Status Services::DeliverAnswer(const v1::DeliverAnswerRequest& request) {
  return Invoke(*write_, &WriteStub::AsyncDeliverAnswer, request, Deadline::In(kQuickCallTimeout))
      .status();
}

absl::StatusOr<v1::AwaitAnswerResponse> Services::AwaitAnswer(const v1::AwaitAnswerRequest& request,
                                                              const Deadline& deadline) {
  return Invoke(*write_, &WriteStub::AsyncAwaitAnswer, request, deadline.Within(absl::Minutes(1)));
}

absl::Status Services::CheckReady() {
  const Deadline deadline = Deadline::In(absl::Seconds(2));
  v1::ListCatalogRequest request;
  ASSIGN_OR_RETURN(*request.mutable_info()->mutable_caller(), Authenticate(deadline));
  request.set_tools(true);
  return ListCatalog(request, deadline).status();
}

}  // namespace gramps_mcp
