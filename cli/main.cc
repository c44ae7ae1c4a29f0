#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "common/base/crypto.h"
#include "common/base/version.h"
#include "common/port/this_process.h"

namespace cli = gramps_mcp::cli;

int main(int argc, char** argv) {
  using cli::Mode;
  gramps_mcp::KeepCryptoUntilExit();
  gramps_mcp::port::MakeNewFilesPrivate();

  CLI::App app(
      "An MCP server through which AI assistants read and safely change family trees in Gramps "
      "Web.\n"
      "Without a subcommand, serves MCP over HTTP with all its parts in one process.",
      "gramps-mcp");
  app.footer(
      "Start with `gramps-mcp init`. Settings are environment variables: see docs/settings.md.");
  app.set_version_flag("--version", absl::StrCat("gramps-mcp ", gramps_mcp::Version()));
  app.require_subcommand(0, 1)->fallthrough();
  std::string env_file;
  app.add_option("--env-file", env_file, "Read settings that the environment lacks from this file");

  Mode mode = Mode::kAllInOne;
  const auto add_mode = [&](const char* name, Mode selected, const char* description) {
    app.add_subcommand(name, description)->callback([&mode, selected] { mode = selected; });
  };
  add_mode("stdio", Mode::kStdio, "Serve MCP on standard input and output");
  add_mode("gateway", Mode::kGateway, "Run only the gateway");
  add_mode("tree-service", Mode::kTreeService, "Run only the service that reads");
  add_mode("write-service", Mode::kWriteService, "Run only the service that writes");
  add_mode("auth-service", Mode::kAuthService, "Run only the service that says who is calling");
  const CLI::App* doctor =
      app.add_subcommand("doctor", "Check the settings, backends and accounts");

  const CLI::App* health = app.add_subcommand("health", "Check that the server answers over HTTP");

  cli::InitRequest setup{.program = argv[0]};
  CLI::App* init = app.add_subcommand(
      "init", "Ask for your Gramps Web and account, check them, and write the --env-file");
  init->add_option("--url", setup.url, "The address of any page of your Gramps Web");
  init->add_option("--username", setup.username, "The password is read from standard input");
  init->add_option("--name", setup.tree_name, "What to call the tree")->capture_default_str();
  init->add_flag("--force", setup.force, "Replace the file without asking");

  CLI::App* journal = app.add_subcommand("journal", "Inspect and close change sets");
  journal->require_subcommand(1);
  bool all = false;
  std::string change_id;
  CLI::App* list = journal->add_subcommand("list", "List recent and unsettled sets");
  list->add_flag("--all", all, "List every set that is kept");
  CLI::App* show = journal->add_subcommand("show", "Show what a set was to do, and how it ended");
  CLI::App* resolve = journal->add_subcommand(
      "resolve", "Settle a set if that is possible, or else close it as it stands");
  for (CLI::App* command : {show, resolve}) command->add_option("change_id", change_id)->required();

  CLI::App* keys = app.add_subcommand("keys", "Make, list and revoke API keys");
  keys->require_subcommand(1);
  gramps_mcp::auth_service::KeyRequest key;
  CLI::App* create_key = keys->add_subcommand("create", "Make a key and print it, this once");
  create_key->add_option("--owner", key.owner, "The e-mail address whose rights cap the key's")
      ->required();
  create_key->add_option("--tree", key.trees, "A tree that it reaches; by default all its owner's");
  create_key
      ->add_option("--scopes", key.scopes,
                   "read, add or write, each including those before; and notebook")
      ->capture_default_str();
  create_key->add_option("--expires", key.expires, "Such as 90d or 12h")->capture_default_str();
  create_key->add_option("--name", key.name, "What it is for");
  create_key->add_flag("--hide-private", key.hide_private,
                       "Hide private records; it then cannot change the tree");
  create_key->add_flag("--hide-living", key.hide_living, "Hide living people");
  const CLI::App* list_keys = keys->add_subcommand("list", "List the keys and their last use");
  std::string revoked;
  CLI::App* revoke_key = keys->add_subcommand("revoke", "End a key within five seconds");
  revoke_key->add_option("id", revoked, "Its id, or the key itself")->required();

  CLI::App* notebook =
      app.add_subcommand("notebook", "Back up and move research pages and records");
  notebook->require_subcommand(1);
  std::string file = "-";
  std::vector<std::string> exported_trees;
  CLI::App* export_notebook = notebook->add_subcommand("export", "Write everything as JSON lines");
  export_notebook->add_option("file", file, "By default standard output");
  export_notebook->add_option("--tree", exported_trees, "Only this tree")->allow_extra_args(false);
  CLI::App* import_notebook =
      notebook->add_subcommand("import", "Read an export into empty notebooks");
  import_notebook->add_option("file", file, "By default standard input");
  std::string page_id;
  std::string author = "local";
  CLI::App* delete_page =
      notebook->add_subcommand("delete-page", "Delete a research page for good");
  delete_page->add_option("id", page_id)->required();
  delete_page->add_option("--author", author, "Its author's e-mail address")->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  cli::Environment environment = cli::ProcessEnvironment();
  setup.file = env_file;
  if (*init) return cli::RunInit(setup, environment);
  if (!env_file.empty()) {
    absl::StatusOr<cli::Environment> from_file = cli::ReadEnvFile(env_file);
    if (!from_file.ok()) return cli::ExitStatus(from_file.status());
    std::erase_if(environment, [](const auto& variable) { return variable.second.empty(); });
    environment.merge(*from_file);
  }
  if (*doctor) return cli::RunDoctor(environment);
  if (*health) return cli::CheckHealth(environment);
  if (*list) return cli::ListJournals(environment, all);
  if (*show) return cli::ShowJournal(environment, change_id);
  if (*resolve) return cli::ResolveJournal(environment, change_id);
  if (*create_key) return cli::CreateKey(environment, key);
  if (*list_keys) return cli::ListKeys(environment);
  if (*revoke_key) return cli::RevokeKey(environment, revoked);
  if (*export_notebook) return cli::ExportNotebook(environment, exported_trees, file);
  if (*import_notebook) return cli::ImportNotebook(environment, file);
  if (*delete_page) return cli::DeleteNotebookPage(environment, author, page_id);
  return cli::RunServer(mode, environment);
}
