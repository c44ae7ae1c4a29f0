// A person's research pages on their account page.
#pragma once

#include <string>
#include <vector>

#include "auth-service/web.h"
#include "common/store/store.h"

namespace gramps_mcp::auth_service {

class AccountResearch {
 public:
  // `trees` are those whose notebooks the person may use. `store` must outlive this object.
  AccountResearch(store::Store& store, std::string email, std::vector<std::string> trees)
      : store_(store), email_(std::move(email)), trees_(std::move(trees)) {}

  static bool Handles(std::string_view action) {
    return action.ends_with("-page") || action.ends_with("-project") ||
           action.ends_with("-bookmark");
  }

  absl::Status AddTo(v1::AccountPage& page) const;

  // These take `tree` from the request. NOT_FOUND for what is not the person's own.
  absl::Status OpenPage(const WebRequest& request, v1::AccountPage& page) const;
  absl::Status Act(const WebRequest& request) const;

 private:
  absl::Status CheckTree(const std::string& tree) const;

  store::Store& store_;
  const std::string email_;
  const std::vector<std::string> trees_;
};

}  // namespace gramps_mcp::auth_service
