#include "tests/unit/gateway/support/fake_services.h"

#include "common/catalog/progress.h"
#include "common/catalog/schema.h"

namespace gramps_mcp::gateway {
namespace {

using ToolOutcome = absl::StatusOr<catalog::ToolResult>;

std::shared_ptr<const std::map<std::string, size_t>> OneTree() {
  return std::make_shared<std::map<std::string, size_t>>(std::map<std::string, size_t>{{"oak", 0}});
}

void AddReadTools(FakeServices& fakes) {
  const auto add = [&](const char* name, std::function<ToolOutcome(const catalog::ToolCall&)> run) {
    fakes.tree_catalog.Add(catalog::Tool{.name = name,
                                         .toolset = "read",
                                         .properties = {{"n", schema::Of("integer")}},
                                         .handler = std::move(run)});
  };
  fakes.tree_catalog.Add(catalog::Tool{.name = "list_trees",
                                       .title = "Trees",
                                       .takes_tree = false,
                                       .output_schema = schema::Of("object"),
                                       .handler = [](const catalog::ToolCall& /*call*/) {
                                         return catalog::StructuredResult({{"result", "oak"}});
                                       }});
  add("echo", [](const catalog::ToolCall& call) {
    return catalog::StructuredResult({{"arguments", call.arguments},
                                      {"tree", call.tree},
                                      {"client", call.call.client.name()},
                                      {"can_ask", call.call.client.can_ask()},
                                      {"shows_apps", call.call.client.shows_apps()},
                                      {"trace", RequestScope::Current()->trace_id()}});
  });
  add("fail", [](const catalog::ToolCall& /*call*/) { return absl::NotFoundError("No I9."); });
  add("picture", [](const catalog::ToolCall& /*call*/) {
    catalog::ToolResult result;
    result.mutable_image()->set_mime_type("image/png");
    result.mutable_image()->set_data("PNG");
    result.set_text("A dot.");
    result.set_meta(R"({"width":1})");
    return result;
  });
  add("load", [&fakes](const catalog::ToolCall& /*call*/) -> ToolOutcome {
    if (fakes.loading_calls-- <= 0) return catalog::StructuredResult({{"loaded", true}});
    fakes.clock.Sleep(absl::Seconds(10));
    return catalog::NotYet("Loading", 0.5);
  });
  add("hang", [&fakes](const catalog::ToolCall& call) {
    fakes.hanging.release();
    Mutex mutex;
    Condition never;
    const MutexLock lock(mutex);
    while (!call.call.deadline.cancelled()) never.Wait(mutex, call.call.deadline);
    fakes.unblocked.release();
    return call.call.deadline.Check();
  });
}

void AddReadContent(catalog::Catalog& catalog) {
  const catalog::Completer names = [](const catalog::Call& /*call*/, const std::string& /*tree*/,
                                      std::string_view typed) {
    return std::vector<std::string>(typed == "many" ? 120 : 1, absl::StrCat(typed, "da"));
  };
  catalog.Add(
      catalog::Resource{.uri = "gramps://trees/{tree}/people/{id}",
                        .name = "person",
                        .mime_type = "text/plain",
                        .completers = {{"id", names}},
                        .read = [](const catalog::Call& /*call*/, const catalog::Choices& choices) {
                          return "About " + choices.at("id");
                        }});
  catalog.Add(
      catalog::Prompt{.name = "biography",
                      .title = "Biography",
                      .arguments = {{"person", "Whose.", names}},
                      .write = [](const catalog::Call& /*call*/, const catalog::Choices& choices) {
                        return "Write about " + choices.at("person");
                      }});
}

ToolOutcome AskThenReport(const catalog::ToolCall& call) {
  const v1::Answer& answer = call.request.answer();
  if (call.request.has_answer() || !call.call.client.can_ask()) {
    return catalog::StructuredResult({{"action", v1::Answer::Action_Name(answer.action())},
                                      {"state", answer.state()},
                                      {"content", answer.content()}});
  }
  catalog::ToolResult result;
  result.mutable_question()->set_message("Apply?");
  result.mutable_question()->set_schema(R"({"type":"object"})");
  result.mutable_question()->set_state("q1");
  return result;
}

}  // namespace

grpc::Status FakeTreeService::GetPrompt(grpc::ServerContext* context,
                                        const v1::GetPromptRequest* request,
                                        v1::GetPromptResponse* response) {
  return Serve(*context, request->info(), response,
               [&](const catalog::Call& call) { return catalog().GetPrompt(call, *request); });
}

grpc::Status FakeTreeService::Complete(grpc::ServerContext* context,
                                       const v1::CompleteRequest* request,
                                       v1::CompleteResponse* response) {
  return Serve(*context, request->info(), response,
               [&](const catalog::Call& call) { return catalog().Complete(call, *request); });
}

grpc::Status FakeWriteService::DeliverAnswer(grpc::ServerContext* /*context*/,
                                             const v1::DeliverAnswerRequest* request,
                                             v1::DeliverAnswerResponse* /*response*/) {
  if (request->answer().state() != "q1" && request->call_key().empty())
    return rpc::ToGrpcStatus(absl::NotFoundError("No such question."));
  const MutexLock lock(mutex_);
  answer_ = request->answer();
  delivered_.NotifyAll();
  return grpc::Status::OK;
}

grpc::Status FakeWriteService::AwaitAnswer(grpc::ServerContext* context,
                                           const v1::AwaitAnswerRequest* /*request*/,
                                           v1::AwaitAnswerResponse* response) {
  const rpc::IncomingCall incoming(*context, stop());
  const MutexLock lock(mutex_);
  while (!answer_ && !incoming.deadline().cancelled()) delivered_.Wait(mutex_, incoming.deadline());
  if (answer_) *response->mutable_answer() = *answer_;
  return grpc::Status::OK;
}

grpc::Status FakeAuthService::Authenticate(grpc::ServerContext* /*context*/,
                                           const v1::AuthenticateRequest* /*request*/,
                                           v1::AuthenticateResponse* response) {
  ++calls;
  if (refusal != 0) {
    response->mutable_refusal()->set_status(refusal);
    response->mutable_refusal()->set_reason("Not you.");
    return grpc::Status::OK;
  }
  v1::Caller caller;
  caller.set_user("ann");
  caller.set_expire_time_ms(INT64_MAX);
  caller.mutable_everywhere()->set_read(true);
  *response->mutable_caller() = signer_.Sign(caller);
  response->set_user("ann");
  response->set_reuse_ms(4000);
  return grpc::Status::OK;
}

FakeServices::FakeServices()
    : tree_catalog(OneTree, {"read"}, clock), write_catalog(OneTree, {"write"}, clock) {
  [[maybe_unused]] static const bool kKeptBetweenTests = (grpc_init(), true);
  AddReadTools(*this);
  AddReadContent(tree_catalog);
  write_catalog.Add(catalog::Tool{.name = "apply", .toolset = "write", .handler = AskThenReport});
  write_catalog.Add(
      catalog::Resource{.uri = "ui://card",
                        .name = "card",
                        .meta = {{"border", true}},
                        .read = [](const catalog::Call& /*call*/,
                                   const catalog::Choices& /*choices*/) { return "<html>"; }});
  server = grpc::ServerBuilder()
               .RegisterService(&tree)
               .RegisterService(&write)
               .RegisterService(&auth)
               .BuildAndStart();
}

FakeServices::~FakeServices() { server->Shutdown(); }

Channels FakeServices::channels() const {
  const std::shared_ptr<grpc::Channel> channel = server->InProcessChannel({});
  return {channel, channel, channel};
}

}  // namespace gramps_mcp::gateway
