#include "gateway/mcp/tool_calls.h"

#include "absl/strings/escaping.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "gateway/mcp/eras.h"

namespace gramps_mcp::gateway {
namespace {

constexpr absl::Duration kLongestWaitForUser = absl::Minutes(10);
constexpr absl::Duration kLongestWaitForProgress = absl::Seconds(45);  // Clients give up at 60.
constexpr absl::Duration kProgressInterval = absl::Seconds(1);
constexpr std::string_view kQuestionKey = "confirm";

// `review_url` is empty unless the question names a page.
Json ElicitationParams(const v1::Question& question, const std::string& review_url,
                       const v1::Client& client) {
  if (question.schema().empty()) {
    return {{"mode", "url"},
            {"message", question.message()},
            {"url", review_url},
            {"elicitationId", question.state()}};
  }
  Json params = {{"message", JoinPresent({question.message(), review_url}, "\n")},
                 {"requestedSchema", ParseOrNull(question.schema())}};
  if (IsModern(client)) params["mode"] = "form";
  return params;
}

absl::StatusOr<std::string> UrlOfPage(const std::string& path, const MessageContext& context) {
  if (path.empty() || !context.pages_url) return "";
  ASSIGN_OR_RETURN(const std::string base, context.pages_url());
  return base + path;
}

absl::StatusOr<v1::CallToolResponse> WithPageUrls(absl::StatusOr<v1::CallToolResponse> response,
                                                  const MessageContext& context) {
  RETURN_IF_ERROR(response.status());
  for (const auto& [name, path] : {std::pair("review_url", response->review_path()),
                                   std::pair("upload_url", response->upload_path())}) {
    ASSIGN_OR_RETURN(const std::string url, UrlOfPage(path, context));
    if (url.empty()) continue;
    Json result = ParseOrNull(response->structured());
    result[name] = url;
    response->set_structured(Dump(result));
  }
  return response;
}

v1::Answer Failed(std::string_view state, std::string_view reason) {
  v1::Answer answer;
  answer.set_state(state);
  answer.set_action(v1::Answer::ACTION_FAILED);
  answer.set_content(reason);
  return answer;
}

std::optional<v1::Answer> ReadAnswer(std::string_view state, const Json& result) {
  static const std::map<std::string, v1::Answer::Action> kActions = {
      {"accept", v1::Answer::ACTION_ACCEPT},
      {"decline", v1::Answer::ACTION_DECLINE},
      {"cancel", v1::Answer::ACTION_CANCEL}};
  const auto action = kActions.find(json::Text(json::At(result, "action")));
  if (action == kActions.end()) return std::nullopt;
  v1::Answer answer;
  answer.set_state(state);
  answer.set_action(action->second);
  answer.set_content(Shorten(Dump(json::At(result, "content")), 1000));
  return answer;
}

Result InputRequired(const std::string& state, Json params) {
  Result result{.needs_input = true};
  result.members.Add("requestState", state)
      .Add("inputRequests",
           {{kQuestionKey, {{"method", "elicitation/create"}, {"params", std::move(params)}}}});
  return result;
}

std::string ContentOf(const v1::CallToolResponse& response) {
  if (response.has_image()) {
    Json blocks = Json::array({{{"type", "image"},
                                {"mimeType", response.image().mime_type()},
                                {"data", absl::Base64Escape(response.image().data())}}});
    if (!response.text().empty()) blocks.push_back({{"type", "text"}, {"text", response.text()}});
    return Dump(blocks);
  }
  if (!response.text().empty())
    return Dump(Json::array({{{"type", "text"}, {"text", response.text()}}}));
  std::string content = R"([{"type":"text","text":)";
  AppendQuoted(content, response.structured());
  content += "}]";
  return content;
}

Result FinalResult(const v1::CallToolResponse& response, const v1::Client& client) {
  Result result;
  if (!response.meta().empty()) result.meta = ParseOrNull(response.meta());
  result.members.AddRaw("content", ContentOf(response)).Add("isError", response.is_error());
  if (!response.structured().empty() && client.protocol_version() >= kStructuredRevision) {
    result.members.AddRaw("structuredContent", response.structured());
  }
  return result;
}

std::optional<RpcError> ReadRequest(const Json& params, v1::CallToolRequest& request) {
  if (!json::At(params, "name").is_string())
    return RpcError{kInvalidParams, "`name` must be a string."};
  request.set_name(json::Text(json::At(params, "name")));
  const Json& arguments = json::At(params, "arguments");
  if (!arguments.is_null() && !arguments.is_object()) {
    return RpcError{kInvalidParams, "`arguments` must be an object."};
  }
  request.set_arguments(arguments.is_null() ? "{}" : Dump(arguments));
  if (!IsModern(request.info().client())) return std::nullopt;

  const Json& responses = json::At(params, "inputResponses");
  const Json& response = json::At(responses, kQuestionKey);
  std::optional<v1::Answer> answer =
      ReadAnswer(json::Text(json::At(params, "requestState")), response);
  if ((!responses.is_null() && !responses.is_object()) || (!response.is_null() && !answer)) {
    return RpcError{kInvalidParams, "`inputResponses` must hold the results of `inputRequests`."};
  }
  if (answer) *request.mutable_answer() = *std::move(answer);
  return std::nullopt;
}

}  // namespace

ResultOrError ToolCalls::Call(const Json& params, const std::string& key,
                              const MessageContext& context, const Deadline& deadline) {
  const v1::Client& client = context.info.client();
  v1::CallToolRequest request;
  *request.mutable_info() = context.info;
  if (std::optional<RpcError> error = ReadRequest(params, request)) return *std::move(error);
  if (!IsModern(client)) request.set_call_key(key);

  request.set_request_id(RandomHex(16));
  request.set_links_to_pages(context.pages_url != nullptr);

  const std::string& tree = context.TreeIn(json::At(params, "arguments"));
  ProgressStream progress(params, context);
  absl::StatusOr<v1::CallToolResponse> response =
      CallWhenReady(request, tree, context, progress, deadline);
  while (response.ok() && response->has_question()) {
    const v1::Question& question = response->question();
    const absl::StatusOr<std::string> url = UrlOfPage(question.review_path(), context);
    if (!url.ok()) {
      response = url.status();
      break;
    }
    Json elicitation = ElicitationParams(question, *url, client);
    if (IsModern(client)) return InputRequired(question.state(), std::move(elicitation));
    *request.mutable_answer() = AskInMidCall(question.state(), elicitation, context, deadline);
    // The service is told even of a question that got no answer, so that it can close it or leave
    // it to the review page.
    const bool given_up = request.answer().action() == v1::Answer::ACTION_FAILED;
    const Deadline last = given_up ? Deadline::In(absl::Seconds(5), services_.clock()) : deadline;
    absl::StatusOr<v1::SignedCaller> caller = services_.Renew(context.identity, last);
    if (!caller.ok()) {
      response =
          absl::AbortedError(absl::StrCat(caller.status().message(), " Nothing was written."));
      break;
    }
    *request.mutable_info()->mutable_caller() = *std::move(caller);
    response = CallWhenReady(request, tree, context, progress, last);
  }
  response = WithPageUrls(std::move(response), context);
  if (absl::IsNotFound(response.status())) {
    return RpcError{kInvalidParams, std::string(response.status().message())};
  }
  if (response.ok()) return FinalResult(*response, client);
  v1::CallToolResponse failure;
  failure.set_is_error(true);
  failure.set_text(response.status().message());
  return FinalResult(failure, client);
}

// A service that is still preparing waits a moment before it says so, which paces this loop.
absl::StatusOr<v1::CallToolResponse> ToolCalls::CallWhenReady(v1::CallToolRequest& request,
                                                              const std::string& tree,
                                                              const MessageContext& context,
                                                              ProgressStream& progress,
                                                              const Deadline& deadline) {
  const absl::Time give_up = deadline.now() + kLongestWaitForProgress;
  const auto report_writing = [&](const Deadline& until_answered) {
    progress.Report(ProgressOfWrite(request, context, until_answered));
    return kProgressInterval;
  };
  // A legacy client's hanging up cancels no change to the tree. It ends any other call, whose
  // answer nobody can get.
  std::optional<PolledStop> hung_up;
  if (!IsModern(context.info.client()))
    hung_up.emplace([&] { return context.stream.ClientIsGone(); });
  while (true) {
    absl::StatusOr<v1::CallToolResponse> response =
        services_.CallTool(request, tree, deadline, hung_up ? hung_up->token() : std::stop_token(),
                           progress.is_wanted() ? PeriodicTask::Task(report_writing) : nullptr);
    if (!response.ok() || !response->has_progress() || deadline.now() >= give_up || stop_.raised())
      return response;
    progress.Report(response->progress());
    ASSIGN_OR_RETURN(*request.mutable_info()->mutable_caller(),
                     services_.Renew(context.identity, deadline));
  }
}

v1::Progress ToolCalls::ProgressOfWrite(const v1::CallToolRequest& call,
                                        const MessageContext& context, const Deadline& deadline) {
  v1::GetProgressRequest request;
  *request.mutable_info() = context.info;
  request.set_request_id(call.request_id());
  // A write can outlast the signature that it began with.
  *request.mutable_info()->mutable_caller() =
      services_.Renew(context.identity, deadline).value_or(call.info().caller());
  const absl::StatusOr<v1::GetProgressResponse> response = services_.GetProgress(request, deadline);
  if (response.ok()) return response->progress();
  v1::Progress unknown;
  unknown.set_message("Working on the changes.");
  return unknown;
}

v1::Answer ToolCalls::AskInMidCall(const std::string& state, const Json& params,
                                   const MessageContext& context, const Deadline& deadline) {
  context.stream.Send(RequestMessage(state, "elicitation/create", params));
  const PolledStop unanswerable([&] { return !context.stream.CanBeAnswered(); });
  const Deadline waiting =
      deadline.Until(unanswerable.token()).Until(stop_.on_raised()).Within(kLongestWaitForUser);
  absl::StatusOr<v1::Answer> answer = AwaitAnswer(state, context, waiting);
  if (answer.ok() && answer->action() != v1::Answer::ACTION_FAILED) return *std::move(answer);
  context.stream.Send(RequestMessage(nullptr, "notifications/cancelled", {{"requestId", state}}));
  if (answer.ok()) return *std::move(answer);
  return Failed(state, absl::IsDeadlineExceeded(answer.status()) ? "No answer came in time."
                                                                 : answer.status().message());
}

absl::StatusOr<v1::Answer> ToolCalls::AwaitAnswer(const std::string& state,
                                                  const MessageContext& context,
                                                  const Deadline& deadline) {
  v1::AwaitAnswerRequest request;
  *request.mutable_info() = context.info;
  request.set_state(state);
  while (true) {
    RETURN_IF_ERROR(deadline.Check());
    // The signed caller may expire before the user answers.
    const absl::StatusOr<v1::SignedCaller> caller = services_.Renew(context.identity, deadline);
    if (absl::IsPermissionDenied(caller.status())) return caller.status();
    if (caller.ok()) *request.mutable_info()->mutable_caller() = *caller;
    const absl::StatusOr<v1::AwaitAnswerResponse> response =
        services_.AwaitAnswer(request, deadline);
    if (response.ok() && response->has_answer()) return response->answer();
    if (absl::IsNotFound(response.status())) return response.status();
    // The question is in the Store, so it outlasts a restart of write-service.
    if (!response.ok()) RETURN_IF_ERROR(deadline.Sleep(absl::Milliseconds(500)));
    context.stream.KeepAlive();
  }
}

absl::Status ToolCalls::TakeResponse(const Message& response, const MessageContext& context) {
  const std::string& state = json::Text(response.id);
  if (state.empty()) return absl::NotFoundError("No question has this id.");
  v1::DeliverAnswerRequest request;
  *request.mutable_info() = context.info;
  *request.mutable_answer() =
      ReadAnswer(state, response.result)
          .value_or(
              Failed(state, absl::StrCat("The client could not ask: ",
                                         Quote(json::Text(json::At(response.error, "message"))))));
  return services_.DeliverAnswer(request);
}

void ToolCalls::CancelElsewhere(const std::string& key, const MessageContext& context) {
  const v1::Client& client = context.info.client();
  if (IsModern(client) || !(client.can_ask() || client.opens_urls())) return;
  v1::DeliverAnswerRequest request;
  *request.mutable_info() = context.info;
  *request.mutable_answer() = Failed("", "The call was cancelled.");
  request.set_call_key(key);
  services_.DeliverAnswer(request).IgnoreError();  // Most cancellations come too late.
}

}  // namespace gramps_mcp::gateway
