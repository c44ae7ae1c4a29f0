#include "auth-service/account.h"

#include "absl/strings/str_join.h"
#include "common/base/crypto.h"
#include "common/base/log.h"

namespace gramps_mcp::auth_service {
namespace {

std::string_view AbilitiesOf(const v1::Rights& rights) {
  if (rights.write()) return "Read, and propose any change";
  if (rights.create()) return "Read, and propose new records other than families";
  return rights.hide_private() ? "Read, without private records" : "Read";
}

}  // namespace

absl::StatusOr<WebResponse> AccountPages::Show(const WebRequest& request) const {
  const absl::StatusOr<v1::Session> session =
      parts_.sessions.Find(kAccountTicket, request.Cookie(kAccountCookie));
  if (absl::IsUnauthenticated(session.status())) return parts_.sign_in.ForAccount(request);
  RETURN_IF_ERROR(session.status());
  const Standing standing = parts_.membership.StandingOf(session->email(), {}, request.deadline());
  ASSIGN_OR_RETURN(WebResponse response, Draw(*session, standing));
  if (request.Field("page").empty()) return response;
  const absl::Status opened = ResearchOf(standing).OpenPage(request, *response.mutable_account());
  if (absl::IsNotFound(opened)) return NothingThere(opened);
  RETURN_IF_ERROR(opened);
  return response;
}

absl::StatusOr<WebResponse> AccountPages::Submit(const WebRequest& request) const {
  const absl::StatusOr<v1::Session> session =
      parts_.sessions.Find(kAccountTicket, request.Cookie(kAccountCookie));
  if (!session.ok() && !absl::IsUnauthenticated(session.status())) return session.status();
  if (!session.ok() ||
      !SecretsEqual(request.Field("csrf"), parts_.tickets.Derive("csrf", session->id()))) {
    return Notice(403, "Nothing was changed",
                  "That form has expired, or did not come from your account page.", Url(),
                  "Open your account page");
  }
  const std::string& email = session->email();
  const std::string action = request.Field("action");
  if (action == "create-key") return CreateKey(request, *session);
  if (action == "sign-out") {
    RETURN_IF_ERROR(parts_.sessions.End(email, session->id()));
    WebResponse response = Notice(200, "You are signed out",
                                  "Your assistants and keys keep working.", Url(), "Sign in again");
    request.SetCookie(response, kAccountCookie, "", absl::ZeroDuration());
    return response;
  }
  if (AccountResearch::Handles(action)) {
    const absl::Status done =
        ResearchOf(parts_.membership.StandingOf(email, {}, request.deadline())).Act(request);
    if (absl::IsNotFound(done)) return NothingThere(done);
    RETURN_IF_ERROR(done);
    return Redirect(Url() + "#research");
  }
  if (action == "disconnect") {
    RETURN_IF_ERROR(parts_.sessions.End(email, request.Field("id")));
  } else if (action == "revoke-key") {
    const absl::StatusOr<v1::ApiKey> key = parts_.keys.Revoke(request.Field("id"), email);
    if (!key.ok() && !absl::IsNotFound(key.status())) return key.status();
    if (key.ok()) Log(Level::kInfo, email, " revoked the API key ", key->id());
  } else {
    return Invalid("The account page has no action ", Quote(action), ".");
  }
  return Redirect(Url());
}

absl::StatusOr<WebResponse> AccountPages::CreateKey(const WebRequest& request,
                                                    const v1::Session& session) const {
  const Standing standing = parts_.membership.StandingOf(session.email(), {}, request.deadline());
  RETURN_IF_ERROR(CheckMayCreateKeys(standing));
  std::vector<std::string> usable;
  for (const v1::AccountPage::Tree& tree : TreesOf(standing)) usable.push_back(tree.id());
  const absl::StatusOr<std::string> key = parts_.keys.Create(
      {.owner = session.email(),
       .trees = request.Values("tree"),
       .scopes = absl::StrJoin(request.Values("scopes"), ","),
       .expires = request.Field("expires"),
       .name = request.Field("name"),
       .hide_private = !request.Field("hide_private").empty(),
       .hide_living = !request.Field("hide_living").empty(),
       // Reloading the page sends the form again.
       .seed = parts_.tickets.Derive("key", session.id() + request.Field("nonce"))},
      usable);
  if (!key.ok() && !absl::IsInvalidArgument(key.status())) return key.status();
  ASSIGN_OR_RETURN(WebResponse response, Draw(session, standing));
  v1::AccountPage& page = *response.mutable_account();
  if (key.ok()) {
    Log(Level::kInfo, session.email(), " made an API key");
    page.set_new_key(*key);
    page.set_new_key_command(ConnectCommand(parts_.options, *key));
  } else {
    response.set_status(400);
    page.set_problem(key.status().message());
  }
  return response;
}

AccountResearch AccountPages::ResearchOf(const Standing& standing) const {
  std::vector<std::string> trees;
  for (const v1::AccountPage::Tree& tree : TreesOf(standing)) {
    if (standing.admin || RightsOf(standing.roles.at(tree.id())).notebook())
      trees.push_back(tree.id());
  }
  return {parts_.store, standing.email, std::move(trees)};
}

WebResponse AccountPages::NothingThere(const absl::Status& missing) const {
  return Notice(404, "Nothing is there", missing.message(), Url(), "Open your account page");
}

absl::Status AccountPages::CheckMayCreateKeys(const Standing& standing) const {
  RETURN_IF_ERROR(parts_.keys.CheckMayHold(standing.email));
  return standing.CheckAdmitted();
}

std::vector<v1::AccountPage::Tree> AccountPages::TreesOf(const Standing& standing) const {
  std::vector<v1::AccountPage::Tree> rows;
  for (const gramps::Tree* tree : parts_.trees.All()) {
    if (!standing.admin && !standing.roles.contains(tree->id())) continue;
    const GrampsRole role = standing.admin ? GrampsRole::kAdmin : standing.roles.at(tree->id());
    v1::AccountPage::Tree& row = rows.emplace_back();
    row.set_id(tree->id());
    row.set_name(tree->name());
    row.set_role(standing.admin ? "Server admin" : RoleName(role));
    row.set_abilities(AbilitiesOf(RightsOf(role)));
  }
  return rows;
}

absl::StatusOr<WebResponse> AccountPages::Draw(const v1::Session& session,
                                               const Standing& standing) const {
  ASSIGN_OR_RETURN(const std::vector<v1::ApiKey> keys, parts_.keys.List(session.email()));
  ASSIGN_OR_RETURN(const std::vector<v1::Session> sessions, parts_.sessions.Of(session.email()));
  WebResponse response;
  response.set_status(200);
  v1::AccountPage& page = *response.mutable_account();
  page.set_action(Url());
  page.set_csrf(parts_.tickets.Derive("csrf", session.id()));
  page.set_email(session.email());
  page.set_mcp_url(parts_.options.McpUrl());
  page.set_time_ms(absl::ToUnixMillis(parts_.clock.TimeNow()));
  page.set_key_nonce(RandomHex(16));
  page.set_no_keys_reason(CheckMayCreateKeys(standing).message());
  if (standing.incomplete) page.set_problem("Gramps Web did not answer, so a tree may be missing.");
  for (v1::AccountPage::Tree& tree : TreesOf(standing)) *page.add_trees() = std::move(tree);
  RETURN_IF_ERROR(ResearchOf(standing).AddTo(page));
  page.mutable_keys()->Assign(keys.begin(), keys.end());
  for (const v1::Session& other : sessions) {
    if (other.generation() > 0) *page.add_clients() = other;  // Those that hold tokens.
  }
  return response;
}

}  // namespace gramps_mcp::auth_service
