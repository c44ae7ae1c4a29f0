#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/base/mutex.h"
#include "common/base/periodic_task.h"
#include "common/rpc/invoke.h"
#include "gramps_mcp/v1/auth_service.grpc.pb.h"
#include "gramps_mcp/v1/tree_service.grpc.pb.h"
#include "gramps_mcp/v1/write_service.grpc.pb.h"

namespace gramps_mcp::gateway {

struct Channels {
  std::shared_ptr<grpc::Channel> tree;
  std::shared_ptr<grpc::Channel> write;
  std::shared_ptr<grpc::Channel> auth;
  // Set if tree-service is in this process. gRPC's hand-over between threads takes longer than most
  // reads.
  std::function<absl::StatusOr<v1::CallToolResponse>(const v1::CallToolRequest&, const Deadline&)>
      call_tree_tool;
};

// Who is calling: their credentials, and auth-service's answer to them.
struct Identity {
  v1::AuthenticateRequest credentials;
  v1::AuthenticateResponse answer;
};

// The three services, as the gateway sees them: one catalog, whichever service holds an entry.
// A call is cancelled as soon as its deadline says so. Safe for concurrent use.
class Services {
 public:
  // A read gets `read_timeout`. `stop` and `clock` must outlive this object.
  Services(const Channels& channels, absl::Duration read_timeout, const rpc::StopSignal& stop,
           Clock& clock);

  Clock& clock() const { return clock_; }

  // May reuse a caller for a few seconds. If auth-service does not answer, the refusal is a 503.
  Identity Authenticate(v1::AuthenticateRequest credentials, const Deadline& deadline);

  // A current caller for a call that has been waiting. PERMISSION_DENIED if there can be none.
  absl::StatusOr<v1::SignedCaller> Renew(const Identity& identity, const Deadline& deadline);

  // NOT_FOUND if auth-service has no such route.
  absl::StatusOr<v1::VisitResponse> Visit(const v1::VisitRequest& request);

  // tree-service's calls for the account page.
  absl::StatusOr<v1::ListOwnResearchResponse> ListOwnResearch(
      const v1::ListOwnResearchRequest& request);
  absl::StatusOr<v1::GetOwnPageResponse> GetOwnPage(const v1::GetOwnPageRequest& request);
  absl::StatusOr<v1::EditOwnResearchResponse> EditOwnResearch(
      const v1::EditOwnResearchRequest& request);

  // write-service's calls for the review and activity pages.
  absl::StatusOr<v1::OpenReviewResponse> OpenReview(const v1::OpenReviewRequest& request);
  absl::StatusOr<v1::CallReviewResponse> CallReview(const v1::CallReviewRequest& request);
  absl::StatusOr<v1::ProposeUndoResponse> ProposeUndo(const v1::ProposeUndoRequest& request);
  absl::StatusOr<v1::ListActivityResponse> ListActivity(const v1::ListActivityRequest& request);

  // write-service's calls for an upload address.
  absl::StatusOr<v1::OpenUploadPageResponse> OpenUploadPage(
      const v1::OpenUploadPageRequest& request);
  absl::StatusOr<v1::AddUploadPartResponse> AddUploadPart(const v1::AddUploadPartRequest& request);
  absl::Status AbandonUpload(const v1::AbandonUploadRequest& request);

  absl::StatusOr<v1::ListCatalogResponse> ListCatalog(const v1::ListCatalogRequest& request,
                                                      const Deadline& deadline);

  // NOT_FOUND if no service has the tool, or the resource. `tree` only chooses among servers. While
  // write-service works on the call, `meanwhile` is called from another thread, if it is set.
  // `hung_up` ends only a call of tree-service.
  absl::StatusOr<v1::CallToolResponse> CallTool(const v1::CallToolRequest& request,
                                                std::string_view tree, const Deadline& deadline,
                                                const std::stop_token& hung_up,
                                                const PeriodicTask::Task& meanwhile);
  absl::StatusOr<v1::ReadResourceResponse> ReadResource(const v1::ReadResourceRequest& request,
                                                        const Deadline& deadline);

  absl::StatusOr<v1::GetPromptResponse> GetPrompt(const v1::GetPromptRequest& request,
                                                  std::string_view tree, const Deadline& deadline);
  absl::StatusOr<v1::CompleteResponse> Complete(const v1::CompleteRequest& request,
                                                std::string_view tree, const Deadline& deadline);

  absl::StatusOr<v1::GetProgressResponse> GetProgress(const v1::GetProgressRequest& request,
                                                      const Deadline& deadline);
  absl::Status DeliverAnswer(const v1::DeliverAnswerRequest& request);
  absl::StatusOr<v1::AwaitAnswerResponse> AwaitAnswer(const v1::AwaitAnswerRequest& request,
                                                      const Deadline& deadline);

  // OK if every service answers and tools can be listed.
  absl::Status CheckReady(bool checks_credentials);

 private:
  enum class Service { kTree, kWrite };

  struct CachedCaller {
    v1::AuthenticateResponse answer;
    absl::Time end;
  };

  // Reads end with the grace period of a stop. A write's result is always waited for.
  Deadline ForRead(const Deadline& deadline) const;

  // Lists one service's catalog, and enters its tools in `routes_`.
  absl::StatusOr<v1::ListCatalogResponse> ListAndLearn(Service service,
                                                       const v1::ListCatalogRequest& request,
                                                       const rpc::Delivery& delivery,
                                                       const Deadline& deadline);
  std::optional<Service> KnownRoute(const std::string& tool);
  // Asks the catalogs if `routes_` lacks the tool. Nothing if none that answered lists it.
  absl::StatusOr<std::optional<Service>> FindRoute(const v1::CallToolRequest& request,
                                                   const Deadline& deadline);
  absl::StatusOr<v1::CallToolResponse> CallWriteTool(const v1::CallToolRequest& request,
                                                     const Deadline& deadline,
                                                     const PeriodicTask::Task& meanwhile);

  const std::unique_ptr<v1::TreeService::Stub> tree_;
  const std::unique_ptr<v1::WriteService::Stub> write_;
  const std::unique_ptr<v1::AuthService::Stub> auth_;
  const decltype(Channels::call_tree_tool) call_tree_tool_;
  const absl::Duration read_timeout_;
  const rpc::StopSignal& stop_;
  Clock& clock_;

  Mutex mutex_;
  std::map<std::string, CachedCaller> callers_ ABSL_GUARDED_BY(mutex_);  // By their credentials.
  absl::Time next_sweep_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  std::map<std::string, Service> routes_ ABSL_GUARDED_BY(mutex_);  // By tool name.
};

}  // namespace gramps_mcp::gateway
