#pragma once

#include "auth-service/account_research.h"
#include "auth-service/keys/keys.h"
#include "auth-service/oauth/sign_in.h"

namespace gramps_mcp::auth_service {

// The page on which a person sees their trees and manages their keys, clients and research. Safe
// for concurrent use.
class AccountPages {
 public:
  // All must outlive this object.
  struct Parts {
    const AuthOptions& options;
    const gramps::Trees& trees;
    const Tickets& tickets;
    SignIn& sign_in;
    Sessions& sessions;
    Membership& membership;
    Keys& keys;
    store::Store& store;
    absl::Clock& clock;
  };

  explicit AccountPages(const Parts& parts) : parts_(parts) {}

  absl::StatusOr<WebResponse> Show(const WebRequest& request) const;    // GET /account
  absl::StatusOr<WebResponse> Submit(const WebRequest& request) const;  // POST /account

 private:
  std::string Url() const { return parts_.options.base_url + "/account"; }
  absl::StatusOr<WebResponse> Draw(const v1::Session& session, const Standing& standing) const;
  absl::StatusOr<WebResponse> CreateKey(const WebRequest& request,
                                        const v1::Session& session) const;
  std::vector<v1::AccountPage::Tree> TreesOf(const Standing& standing) const;
  AccountResearch ResearchOf(const Standing& standing) const;
  WebResponse NothingThere(const absl::Status& missing) const;
  absl::Status CheckMayCreateKeys(const Standing& standing) const;

  const Parts parts_;
};

}  // namespace gramps_mcp::auth_service
