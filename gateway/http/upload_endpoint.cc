#include "gateway/http/upload_endpoint.h"

#include "common/catalog/page_paths.h"
#include "gateway/http/page_response.h"
#include "gateway/http/web_endpoint.h"

namespace gramps_mcp::gateway {
namespace {

constexpr size_t kMaxUploadRequestBytes = catalog::kMaxUploadBytes + (1 << 20);

absl::Status UploadTooLarge() {
  return absl::ResourceExhaustedError(
      absl::StrCat("A file, or the files of one request together, can have ",
                   catalog::kMaxUploadBytes >> 20, " MB at most."));
}

int HttpStatusOfUpload(const absl::Status& outcome) {
  if (outcome.ok()) return 201;
  if (absl::IsNotFound(outcome)) return 404;
  if (absl::IsResourceExhausted(outcome)) return 413;
  return absl::IsInvalidArgument(outcome) ? 400 : 503;
}

void AnswerUpload(const absl::Status& outcome, const Json& kept, httplib::Response& response) {
  Json answer = {{"uploads", kept}};
  if (!outcome.ok()) answer["error"] = outcome.message();
  response.status = HttpStatusOfUpload(outcome);
  response.set_content(Dump(answer) + "\n", "application/json");
}

// The files of one request. Each is kept once it is whole, whatever happens to the next.
class IncomingFiles {
 public:
  IncomingFiles(Services& services, const std::string& secret) : services_(services) {
    request_.set_secret(secret);
  }

  absl::Status Receive(const httplib::Request& request, const Connection& connection) {
    const auto add = [&](const char* bytes, size_t size) { return Add({bytes, size}); };
    const auto begin = [&](const httplib::FormData& field) { return Begin(field.filename); };
    const httplib::ContentReader& read = *connection.body_reader;
    const bool is_whole = request.is_multipart_form_data()
                              ? read(begin, add)
                              : Begin(request.get_param_value("name")) && is_file_ && read(add);
    if (is_whole && EndFile() && !kept_.empty()) return absl::OkStatus();
    if (!part().upload().empty()) Abandon();
    RETURN_IF_ERROR(status_);
    if (connection.has_used_its_bytes()) return UploadTooLarge();
    if (is_file_)
      return Invalid(
          "The upload was interrupted, and nothing of the file was kept. Send it again.");
    return Invalid("The request has no file. Send one as with `curl -F file=@scan.jpg ADDRESS`.");
  }

  const Json& kept() const { return kept_; }

 private:
  v1::UploadPart& part() { return *request_.mutable_part(); }

  // Each of these four returns whether to go on. A field without a name is no file.
  bool Begin(const std::string& name) {
    if (!EndFile()) return false;
    is_file_ = !name.empty();
    part().set_name(Shorten(name, 1000));
    return true;
  }

  bool Add(std::string_view bytes) {
    while (is_file_ && !bytes.empty()) {
      if (part().data().size() == catalog::kUploadPartBytes && !SendPart()) return false;
      const std::string_view fitting =
          bytes.substr(0, catalog::kUploadPartBytes - part().data().size());
      part().mutable_data()->append(fitting);
      bytes.remove_prefix(fitting.size());
    }
    return true;
  }

  bool EndFile() {
    if (!is_file_) return true;
    part().set_is_last(true);
    if (!SendPart()) return false;
    is_file_ = false;
    request_.clear_part();
    return true;
  }

  bool SendPart() {
    const absl::StatusOr<v1::AddUploadPartResponse> added = services_.AddUploadPart(request_);
    status_ = added.status();
    if (!added.ok()) return false;
    if (part().is_last()) kept_.push_back(catalog::UploadAsJson(added->upload()));
    part().set_upload(added->upload().id());
    part().set_offset(added->upload().size());
    part().clear_data();
    return true;
  }

  void Abandon() {
    v1::AbandonUploadRequest abandon;
    abandon.set_secret(request_.secret());
    abandon.set_upload(part().upload());
    services_.AbandonUpload(abandon)
        .IgnoreError();  // write-service also finds it by itself, later.
  }

  Services& services_;
  v1::AddUploadPartRequest request_;
  bool is_file_ = false;
  absl::Status status_;
  Json kept_ = Json::array();
};

}  // namespace

HttpServer::Handler RouteUpload(Services& services, const httplib::Request& request,
                                httplib::Response& response, Connection& connection) {
  response.set_header("Cache-Control", "no-store");
  response.set_header("Referrer-Policy", "same-origin");
  response.set_header("X-Content-Type-Options", "nosniff");
  v1::OpenUploadPageRequest open;
  open.set_secret(Shorten(request.get_param_value(catalog::kUploadSecretField), 100));
  absl::StatusOr<v1::OpenUploadPageResponse> page = services.OpenUploadPage(open);
  if (request.method != "POST") {
    if (page.ok())
      return [&response, page] { SetPage(page->html(), page->script_hash(), response); };
    RefuseVisitor(page.status(), request, response);
    return nullptr;
  }
  if (page.ok() && request.get_header_value_u64("Content-Length") > kMaxUploadRequestBytes)
    page = UploadTooLarge();
  if (!page.ok()) {
    AnswerUpload(page.status(), Json::array(), response);
    return nullptr;
  }
  connection.ExpectFile(kMaxUploadRequestBytes);
  return [&, secret = open.secret()] {
    IncomingFiles files(services, secret);
    const absl::Status outcome = files.Receive(request, connection);
    AnswerUpload(outcome, files.kept(), response);
  };
}

}  // namespace gramps_mcp::gateway
