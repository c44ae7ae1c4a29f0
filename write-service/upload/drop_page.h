// How files get to the server: through an address, or from a drop zone in the chat.
#pragma once

#include "common/catalog/catalog.h"
#include "write-service/app_page.h"
#include "write-service/writer.h"

namespace gramps_mcp::write_service {

// What the holder of an upload address can do. Each fails with NOT_FOUND unless the address is
// open. `writer` must outlive this object.
class DropPage {
 public:
  explicit DropPage(Writer& writer) : writer_(writer) {}

  // The path and query of a new address.
  absl::StatusOr<std::string> NewAddress(const uploads::Owner& owner) const;

  absl::StatusOr<v1::OpenUploadPageResponse> Open(const v1::OpenUploadPageRequest& request) const;
  absl::StatusOr<v1::AddUploadPartResponse> Add(const v1::AddUploadPartRequest& request) const;
  absl::StatusOr<v1::AbandonUploadResponse> Abandon(const v1::AbandonUploadRequest& request) const;

 private:
  absl::StatusOr<uploads::Owner> OwnerOf(const std::string& secret) const;

  Writer& writer_;
};

const AppPage& DropApp();

// `upload_files`, its page, and the tool that the page calls. `writer` must outlive `catalog`.
void RegisterUploadTools(Writer& writer, catalog::Catalog& catalog);

}  // namespace gramps_mcp::write_service
