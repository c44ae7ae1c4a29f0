#include "write-service/upload/drop_page.h"

#include "common/base/crypto.h"
#include "common/catalog/page_paths.h"

namespace gramps_mcp::write_service {
namespace {

constexpr absl::Duration kAddressLifetime = absl::Hours(1);

store::StoreKey AddressKey(const std::string& secret) {
  return {store::Collection::Shared("upload-addresses"), Sha256Hex(secret)};
}

}  // namespace

const AppPage& DropApp() {
  static const AppPage kApp("upload",
#include "drop.html.inc"
  );
  return kApp;
}

absl::StatusOr<std::string> DropPage::NewAddress(const uploads::Owner& owner) const {
  const std::string secret = RandomHex(16);
  v1::UploadAddress address;
  address.set_tree(owner.tree);
  address.set_user(owner.user);
  RETURN_IF_ERROR(writer_.store().Apply(
      store::Batch().Put(AddressKey(secret), address.SerializeAsString(), kAddressLifetime)));
  return WithQuery(catalog::kUploadPath, {{catalog::kUploadSecretField, secret}});
}

absl::StatusOr<uploads::Owner> DropPage::OwnerOf(const std::string& secret) const {
  if (!writer_.options().takes_uploads) return absl::NotFoundError("This server takes no uploads.");
  const auto address = store::Load<v1::UploadAddress>(writer_.store(), AddressKey(secret));
  if (absl::IsNotFound(address.status())) {
    return absl::NotFoundError(
        "This upload address has expired, or is not complete. Ask your assistant for a new one.");
  }
  RETURN_IF_ERROR(address.status());
  return uploads::Owner{address->tree(), address->user()};
}

absl::StatusOr<v1::OpenUploadPageResponse> DropPage::Open(
    const v1::OpenUploadPageRequest& request) const {
  RETURN_IF_ERROR(OwnerOf(request.secret()).status());
  v1::OpenUploadPageResponse page;
  page.set_html(DropApp().html());
  page.set_script_hash(DropApp().script_hash());
  return page;
}

absl::StatusOr<v1::AddUploadPartResponse> DropPage::Add(
    const v1::AddUploadPartRequest& request) const {
  ASSIGN_OR_RETURN(const uploads::Owner owner, OwnerOf(request.secret()));
  v1::AddUploadPartResponse response;
  ASSIGN_OR_RETURN(*response.mutable_upload(),
                   writer_.uploads().Add(owner, request.part(), writer_.options().upload_room));
  response.mutable_upload()->clear_user();
  return response;
}

absl::StatusOr<v1::AbandonUploadResponse> DropPage::Abandon(
    const v1::AbandonUploadRequest& request) const {
  ASSIGN_OR_RETURN(const uploads::Owner owner, OwnerOf(request.secret()));
  RETURN_IF_ERROR(writer_.uploads().Abandon(owner, request.upload()));
  return v1::AbandonUploadResponse();
}

}  // namespace gramps_mcp::write_service
