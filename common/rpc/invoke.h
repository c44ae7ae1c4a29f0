// Calls to the services.
#pragma once

#include "common/base/text.h"
#include "common/rpc/rpc.h"
#include "common/rpc/transport.h"

namespace gramps_mcp::rpc {

// How long a call that may be repeated goes on looking for a server that answers.
inline constexpr absl::Duration kRetryWindow = absl::Seconds(5);

struct Delivery {
  bool repeatable = false;  // Never for a call that may commit: its server may have begun.
  std::string affinity;     // See `kAffinityHeader`.
};

inline const Delivery kOnce;
inline const Delivery kRepeatable{.repeatable = true};

// Sends all calls for one tree to the same tree-service, so that only that one keeps a replica.
inline Delivery ToReplicaOf(std::string_view tree) {
  return {.repeatable = true, .affinity = "tree-" + UrlEncode(LowerCase(tree.substr(0, 400)))};
}

template <typename Stub, typename Request, typename Response>
using AsyncMethod = std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (Stub::*)(
    grpc::ClientContext*, const Request&, grpc::CompletionQueue*);

// Waits for the one event on `queue`, and cancels the call as soon as `deadline` is cancelled.
inline void AwaitCall(grpc::CompletionQueue& queue, grpc::ClientContext& context,
                      const Deadline& deadline) {
  const std::stop_callback cancel(deadline.stop_token(), [&context] { context.TryCancel(); });
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
}

// A unary call. UNKNOWN if no service answered.
template <typename Stub, typename Request, typename Response>
absl::StatusOr<Response> Invoke(Stub& stub, AsyncMethod<Stub, Request, Response> method,
                                const Request& request, const Delivery& delivery,
                                const Deadline& deadline) {
  // The pauses double, so they add up to twice the last.
  for (absl::Duration pause = kRetryWindow / 128;; pause *= 2) {
    grpc::CompletionQueue queue;
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(deadline.time()));
    PassOnScope(context);
    if (!delivery.affinity.empty()) context.AddMetadata(kAffinityHeader, delivery.affinity);
    Response response;
    grpc::Status status;
    const auto reader = (stub.*method)(&context, request, &queue);
    reader->Finish(&response, &status, &status);
    AwaitCall(queue, context, deadline);
    if (status.ok()) return response;
    if (status.error_details() == kAnsweredByService) return FromGrpcStatus(status);
    RETURN_IF_ERROR(deadline.Check());
    if (!delivery.repeatable || status.error_code() == grpc::RESOURCE_EXHAUSTED ||
        pause > kRetryWindow / 2 || !deadline.Sleep(pause).ok()) {
      return absl::UnknownError(absl::StrCat("One of the server's services did not answer (",
                                             status.error_message(), ")."));
    }
  }
}

}  // namespace gramps_mcp::rpc
