#pragma once

#include "auth-service/keys/keys.h"
#include "auth-service/oauth/sign_in.h"
#include "common/catalog/caller.h"

namespace gramps_mcp::auth_service {

// The page on which a person sees their trees and manages their keys, clients and research.
// tree-service owns the research, so a response carries the call that the gateway is to make for
// it. Safe for concurrent use.
class AccountPages {
 public:
  // All must outlive this object.
  struct Dependencies {
    const AuthOptions& options;
    const gramps::Trees& trees;
    const Tickets& tickets;
    SignIn& sign_in;
    Sessions& sessions;
    Membership& membership;
    Keys& keys;
    const catalog::CallerSigner& signer;
    Clock& clock;
  };

  explicit AccountPages(const Dependencies& dependencies) : deps_(dependencies) {}

  absl::StatusOr<WebResponse> Show(const WebRequest& request) const;    // GET /account
  absl::StatusOr<WebResponse> Submit(const WebRequest& request) const;  // POST /account

 private:
  std::string Url() const { return deps_.options.AccountUrl(); }
  std::string UrlAfter(const std::string& action) const;
  absl::StatusOr<WebResponse> MakePage(const v1::Session& session, const UserRoles& user) const;
  absl::StatusOr<WebResponse> CreateKey(const WebRequest& request,
                                        const v1::Session& session) const;
  std::vector<v1::AccountPage::Tree> TreesOf(const UserRoles& user) const;
  v1::CallInfo NotebookCaller(const UserRoles& user) const;
  v1::NotebookCall& AddNotebookCall(WebResponse& response) const;
  absl::Status CheckMayCreateKeys(const UserRoles& user) const;

  const Dependencies deps_;
};

}  // namespace gramps_mcp::auth_service
