#include "gateway/services.h"

#include "absl/strings/strip.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/catalog/tool.h"

namespace gramps_mcp::gateway {
namespace {

constexpr absl::Duration kAuthTimeout = absl::Seconds(15);  // It may have to ask Gramps.
constexpr size_t kMaxKnownCallers = 20'000;
constexpr absl::Duration kRecentCallerWindow = absl::Minutes(1);
constexpr absl::Duration kQuickCallTimeout = absl::Seconds(5);
constexpr absl::Duration kWriteTimeout = absl::Minutes(15);
constexpr absl::Duration kShortestWatchedWrite = absl::Seconds(1);
constexpr absl::Duration kRouteLookupTimeout = absl::Seconds(1);

// The account page is where a leaked key is revoked, so it does not wait long for tree-service.
constexpr absl::Duration kAccountListingTimeout = absl::Seconds(2);

// Lets a service's own, more specific time-out arrive before ours.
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
                   const rpc::StopSignal& stop, Clock& clock)
    : tree_(v1::TreeService::NewStub(channels.tree)),
      write_(v1::WriteService::NewStub(channels.write)),
      auth_(v1::AuthService::NewStub(channels.auth)),
      call_tree_tool_(channels.call_tree_tool),
      read_timeout_(read_timeout),
      stop_(stop),
      clock_(clock) {}

Deadline Services::ForRead(const Deadline& deadline) const {
  return deadline.Until(stop_.EndOfGrace().stop_token()).Within(read_timeout_ + kReplyAllowance);
}

Identity Services::Authenticate(v1::AuthenticateRequest credentials, const Deadline& deadline) {
  const std::string key = Sha256(credentials.SerializeAsString());
  const absl::Time now = clock_.TimeNow();
  bool seen_lately = false;
  if (const MutexLock lock(mutex_); callers_.contains(key)) {
    const CachedCaller& known = callers_.at(key);
    if (now < known.end) return {std::move(credentials), known.answer};
    seen_lately = now < known.end + kRecentCallerWindow;
  }
  const auto ask = [&] {
    return rpc::Invoke(*auth_, &AuthStub::AsyncAuthenticate, credentials, rpc::kRepeatable,
                       deadline.Within(kAuthTimeout));
  };
  absl::StatusOr<v1::AuthenticateResponse> answer = ask();
  // A recent caller is kept waiting through a restart of the Store. Others get the 503 at once.
  while (seen_lately && answer.ok() && answer->refusal().status() == 503 &&
         clock_.TimeNow() < now + rpc::kRetryWindow &&
         deadline.Sleep(rpc::kRetryWindow / 20).ok()) {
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
                  [&](const auto& entry) { return entry.second.end + kRecentCallerWindow <= now; });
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
                     Deadline::In(absl::Minutes(1), clock_));
}

absl::StatusOr<v1::ListCatalogResponse> Services::ListAndLearn(
    Service service, const v1::ListCatalogRequest& request, const rpc::Delivery& delivery,
    const Deadline& deadline) {
  ASSIGN_OR_RETURN(
      v1::ListCatalogResponse catalog,
      service == Service::kTree
          ? rpc::Invoke(*tree_, &TreeStub::AsyncListCatalog, request, delivery, deadline)
          : rpc::Invoke(*write_, &WriteStub::AsyncListCatalog, request, delivery, deadline));
  const MutexLock lock(mutex_);
  for (const v1::Tool& tool : catalog.tools()) routes_[tool.name()] = service;
  return catalog;
}

absl::StatusOr<v1::ListOwnResearchResponse> Services::ListOwnResearch(
    const v1::ListOwnResearchRequest& request) {
  return rpc::Invoke(*tree_, &TreeStub::AsyncListOwnResearch, request, rpc::kRepeatable,
                     Deadline::In(kAccountListingTimeout, clock_));
}

absl::StatusOr<v1::GetOwnPageResponse> Services::GetOwnPage(const v1::GetOwnPageRequest& request) {
  return rpc::Invoke(*tree_, &TreeStub::AsyncGetOwnPage, request, rpc::kRepeatable,
                     ForRead(Deadline::Never(clock_)));
}

absl::StatusOr<v1::EditOwnResearchResponse> Services::EditOwnResearch(
    const v1::EditOwnResearchRequest& request) {
  return rpc::Invoke(*tree_, &TreeStub::AsyncEditOwnResearch, request, rpc::kOnce,
                     ForRead(Deadline::Never(clock_)));
}

absl::StatusOr<v1::OpenReviewResponse> Services::OpenReview(const v1::OpenReviewRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncOpenReview, request, rpc::kRepeatable,
                     ForRead(Deadline::Never(clock_)));
}

absl::StatusOr<v1::OpenUploadPageResponse> Services::OpenUploadPage(
    const v1::OpenUploadPageRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncOpenUploadPage, request, rpc::kRepeatable,
                     ForRead(Deadline::Never(clock_)));
}

absl::StatusOr<v1::AddUploadPartResponse> Services::AddUploadPart(
    const v1::AddUploadPartRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncAddUploadPart, request, rpc::kOnce,
                     ForRead(Deadline::Never(clock_)));
}

absl::Status Services::AbandonUpload(const v1::AbandonUploadRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncAbandonUpload, request, rpc::kRepeatable,
                     ForRead(Deadline::Never(clock_)))
      .status();
}

absl::StatusOr<v1::CallReviewResponse> Services::CallReview(const v1::CallReviewRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncCallReview, request, rpc::kOnce,
                     Deadline::In(kWriteTimeout, clock_));
}

absl::StatusOr<v1::ProposeUndoResponse> Services::ProposeUndo(
    const v1::ProposeUndoRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncProposeUndo, request, rpc::kRepeatable,
                     Deadline::In(kWriteTimeout, clock_));
}

absl::StatusOr<v1::ListActivityResponse> Services::ListActivity(
    const v1::ListActivityRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncListActivity, request, rpc::kRepeatable,
                     request.tree().empty() ? Deadline::In(kQuickCallTimeout, clock_)
                                            : ForRead(Deadline::Never(clock_)));
}

absl::StatusOr<v1::ListCatalogResponse> Services::ListCatalog(const v1::ListCatalogRequest& request,
                                                              const Deadline& deadline) {
  ASSIGN_OR_RETURN(v1::ListCatalogResponse catalog,
                   ListAndLearn(Service::kTree, request, rpc::kRepeatable, ForRead(deadline)));
  ASSIGN_OR_RETURN(const v1::ListCatalogResponse writes,
                   ListAndLearn(Service::kWrite, request, rpc::kRepeatable, ForRead(deadline)));
  catalog.MergeFrom(writes);
  return catalog;
}

std::optional<Services::Service> Services::KnownRoute(const std::string& tool) {
  const MutexLock lock(mutex_);
  const auto route = routes_.find(tool);
  return route == routes_.end() ? std::nullopt : std::optional(route->second);
}

absl::StatusOr<std::optional<Services::Service>> Services::FindRoute(
    const v1::CallToolRequest& request, const Deadline& deadline) {
  if (const std::optional<Service> known = KnownRoute(request.name())) return known;
  // The client may have got its list from another gateway.
  v1::ListCatalogRequest listing;
  *listing.mutable_info() = request.info();
  listing.set_tools(true);
  const absl::Status tree =
      ListAndLearn(Service::kTree, listing, rpc::kOnce, deadline.Within(kRouteLookupTimeout))
          .status();
  if (const std::optional<Service> known = KnownRoute(request.name())) return known;
  const absl::Status write =
      ListAndLearn(Service::kWrite, listing, rpc::kRepeatable, deadline.Within(kRouteLookupTimeout))
          .status();
  if (tree.ok()) RETURN_IF_ERROR(write);
  return KnownRoute(request.name());
}

absl::StatusOr<v1::CallToolResponse> Services::CallTool(const v1::CallToolRequest& request,
                                                        std::string_view tree,
                                                        const Deadline& deadline,
                                                        const std::stop_token& hung_up,
                                                        const PeriodicTask::Task& meanwhile) {
  ASSIGN_OR_RETURN(std::optional<Service> route, FindRoute(request, deadline));
  if (route == Service::kWrite) return CallWriteTool(request, deadline, meanwhile);
  // A tool that no catalog lists goes to tree-service too. While Gramps is down that cannot list
  // its tools, but some of them work, and for the others it says what is wrong.
  const Deadline reading = ForRead(deadline).Until(hung_up);
  absl::StatusOr<v1::CallToolResponse> response =
      call_tree_tool_
          ? call_tree_tool_(request, reading)
          : rpc::Invoke(*tree_, &TreeStub::AsyncCallTool, request, rpc::ToReplicaOf(tree), reading);
  if (route) return response;
  if (response.ok()) {
    const MutexLock lock(mutex_);
    routes_[request.name()] = Service::kTree;
  } else if (absl::IsNotFound(response.status())) {
    // The catalogs may have been waiting for a slow Gramps, which has answered by now.
    ASSIGN_OR_RETURN(route, FindRoute(request, deadline));
    if (route == Service::kWrite) return CallWriteTool(request, deadline, meanwhile);
  }
  return response;
}

absl::StatusOr<v1::CallToolResponse> Services::CallWriteTool(const v1::CallToolRequest& request,
                                                             const Deadline& deadline,
                                                             const PeriodicTask::Task& meanwhile) {
  std::optional<PeriodicTask> watching;
  if (meanwhile) watching.emplace(kShortestWatchedWrite, meanwhile);
  absl::StatusOr<v1::CallToolResponse> written = rpc::Invoke(
      *write_, &WriteStub::AsyncCallTool, request, rpc::kOnce, deadline.Within(kWriteTimeout));
  if (absl::IsUnknown(written.status()) || absl::IsDeadlineExceeded(written.status())) {
    return absl::UnknownError(absl::StrCat(
        written.status().message(),
        " If writing had begun, the server completes or reverses it by itself. Call get_outcome "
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

absl::StatusOr<v1::GetProgressResponse> Services::GetProgress(const v1::GetProgressRequest& request,
                                                              const Deadline& deadline) {
  return rpc::Invoke(*write_, &WriteStub::AsyncGetProgress, request, rpc::kOnce,
                     deadline.Within(kQuickCallTimeout));
}

absl::Status Services::DeliverAnswer(const v1::DeliverAnswerRequest& request) {
  return rpc::Invoke(*write_, &WriteStub::AsyncDeliverAnswer, request, rpc::kRepeatable,
                     Deadline::In(kQuickCallTimeout, clock_))
      .status();
}

absl::StatusOr<v1::AwaitAnswerResponse> Services::AwaitAnswer(const v1::AwaitAnswerRequest& request,
                                                              const Deadline& deadline) {
  return rpc::Invoke(*write_, &WriteStub::AsyncAwaitAnswer, request, rpc::kOnce,
                     deadline.Within(absl::Minutes(1)));
}

absl::Status Services::CheckReady(bool checks_credentials) {
  const Deadline deadline = Deadline::In(absl::Seconds(2), clock_);
  Identity probe;
  probe.credentials.set_probe(true);
  probe.credentials.set_guarded(checks_credentials);
  v1::ListCatalogRequest request;
  ASSIGN_OR_RETURN(*request.mutable_info()->mutable_caller(), Renew(probe, deadline));
  request.set_tools(true);
  return ListCatalog(request, deadline).status();
}

}  // namespace gramps_mcp::gateway
