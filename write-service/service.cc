#include "write-service/service.h"

#include "common/rpc/catalog_rpc.h"
#include "gramps_mcp/v1/write_service.grpc.pb.h"
#include "write-service/activity.h"
#include "write-service/commit/recovery.h"
#include "write-service/confirm/review_page.h"
#include "write-service/upload/drop_page.h"

namespace gramps_mcp::write_service {
namespace {

// The gateway then asks again, having checked the caller's credentials anew.
constexpr absl::Duration kLongestAwait = absl::Seconds(4);

class WriteRpc final : public rpc::CatalogRpc<v1::WriteService> {
 public:
  WriteRpc(const Cards& cards, const catalog::Catalog& catalog, const catalog::Catalog& card_tools,
           const catalog::CallerSigner& signer, const rpc::StopSignal& stop)
      : CatalogRpc(catalog, signer, stop), cards_(cards), review_page_(cards, card_tools) {}

  grpc::Status DeliverAnswer(grpc::ServerContext* context, const v1::DeliverAnswerRequest* request,
                             v1::DeliverAnswerResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::DeliverAnswerResponse> {
                   RETURN_IF_ERROR(mailbox_.Deliver(call.caller.user(), request->answer(),
                                                    request->call_key()));
                   return v1::DeliverAnswerResponse();
                 });
  }

  grpc::Status AwaitAnswer(grpc::ServerContext* context, const v1::AwaitAnswerRequest* request,
                           v1::AwaitAnswerResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::AwaitAnswerResponse> {
                   ASSIGN_OR_RETURN(const std::optional<v1::Answer> answer,
                                    mailbox_.Await(call.caller.user(), request->state(),
                                                   call.deadline.Within(kLongestAwait)));
                   v1::AwaitAnswerResponse awaited;
                   if (answer) *awaited.mutable_answer() = *answer;
                   return awaited;
                 });
  }

  grpc::Status GetProgress(grpc::ServerContext* context, const v1::GetProgressRequest* request,
                           v1::GetProgressResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) -> absl::StatusOr<v1::GetProgressResponse> {
                   v1::GetProgressResponse found;
                   ASSIGN_OR_RETURN(
                       *found.mutable_progress(),
                       committer_.ProgressOfCall(call.caller.user(), request->request_id()));
                   return found;
                 });
  }

  grpc::Status OpenReview(grpc::ServerContext* context, const v1::OpenReviewRequest* request,
                          v1::OpenReviewResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) { return review_page_.Open(call, *request); });
  }

  grpc::Status CallReview(grpc::ServerContext* context, const v1::CallReviewRequest* request,
                          v1::CallReviewResponse* response) override {
    return Serve(*context, request->info(), response,
                 [&](const catalog::Call& call) { return review_page_.Call(call, *request); });
  }

  grpc::Status ProposeUndo(grpc::ServerContext* context, const v1::ProposeUndoRequest* request,
                           v1::ProposeUndoResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return review_page_.ProposeUndo(call, *request);
    });
  }

  grpc::Status ListActivity(grpc::ServerContext* context, const v1::ListActivityRequest* request,
                            v1::ListActivityResponse* response) override {
    return Serve(*context, request->info(), response, [&](const catalog::Call& call) {
      return write_service::ListActivity(cards_, call, *request);
    });
  }

  grpc::Status OpenUploadPage(grpc::ServerContext* /*context*/,
                              const v1::OpenUploadPageRequest* request,
                              v1::OpenUploadPageResponse* response) override {
    return rpc::Reply(drop_page_.Open(*request), response);
  }

  grpc::Status AddUploadPart(grpc::ServerContext* /*context*/,
                             const v1::AddUploadPartRequest* request,
                             v1::AddUploadPartResponse* response) override {
    return rpc::Reply(drop_page_.Add(*request), response);
  }

  grpc::Status AbandonUpload(grpc::ServerContext* /*context*/,
                             const v1::AbandonUploadRequest* request,
                             v1::AbandonUploadResponse* response) override {
    return rpc::Reply(drop_page_.Abandon(*request), response);
  }

 private:
  const Cards cards_;
  const DropPage drop_page_{cards_.writer()};
  const ReviewPage review_page_;
  Mailbox& mailbox_ = cards_.writer().mailbox();
  Committer& committer_ = cards_.writer().committer();
  Recovery recovery_{committer_};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWriteService(const Cards& cards, const catalog::Catalog& catalog,
                                                const catalog::Catalog& card_tools,
                                                const catalog::CallerSigner& signer,
                                                const rpc::StopSignal& stop) {
  return std::make_unique<WriteRpc>(cards, catalog, card_tools, signer, stop);
}

}  // namespace gramps_mcp::write_service
