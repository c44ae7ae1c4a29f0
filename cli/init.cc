// `gramps-mcp init`: from an address and an account to checked settings.
#include <fstream>
#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/client_lines.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "cli/tree_settings.h"
#include "common/base/crypto.h"
#include "common/port/terminal.h"
#include "common/port/this_process.h"

namespace gramps_mcp::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNothingWritten = "Nothing was written.";

absl::StatusOr<std::string> Ask(const std::string& what, bool is_secret = false) {
  std::string answer;
  if (is_secret && port::InputIsTerminal()) {
    answer = port::AskInSecret(what + ": ");
  } else {
    if (port::InputIsTerminal()) std::cerr << what << ": ";
    std::getline(std::cin, answer);
  }
  // Windows' shells pass text on with these around it.
  answer = std::string(absl::StripSuffix(absl::StripPrefix(answer, "\uFEFF"), "\r"));
  if (answer.empty()) return Invalid(what, ": none was given.");
  return answer;
}

absl::StatusOr<fs::path> ChooseFile(const std::string& given, Variables& variables) {
  if (!given.empty()) return fs::absolute(given).lexically_normal();
  const std::string home = variables.Text("HOME");
  const std::string folder =
      variables.Text("XDG_CONFIG_HOME", home.empty() ? "" : home + "/.config");
  if (folder.empty()) return Invalid("Name the file to write with --env-file.");
  return fs::absolute(folder) / "gramps-mcp/settings.env";
}

absl::Status CheckMayWrite(const fs::path& file, bool force) {
  std::error_code ignored;
  if (!fs::exists(file, ignored)) return absl::OkStatus();
  if (!fs::is_regular_file(file, ignored)) return Invalid(file.string(), " is not a file.");
  const auto agrees = [&] {
    const std::string answer = Ask(file.string() + " exists. Replace it? [y/N]").value_or("");
    return absl::EqualsIgnoreCase(answer, "y") || absl::EqualsIgnoreCase(answer, "yes");
  };
  if (force || (port::InputIsTerminal() && agrees())) return absl::OkStatus();
  return Invalid(file.string(), " exists. Name another --env-file, or replace it with --force.");
}

absl::StatusOr<Environment> AskForSettings(InitRequest request, std::vector<std::string>& urls) {
  if (request.url.empty()) {
    ASSIGN_OR_RETURN(request.url, Ask("The address of your Gramps Web"));
  }
  urls = BackendUrlsWithin(request.url);
  if (urls.empty()) {
    return Invalid(
        "Expected an address such as https://tree.example.org, without a user name or password.");
  }
  if (request.username.empty()) {
    ASSIGN_OR_RETURN(request.username, Ask("Your user name there"));
  }
  ASSIGN_OR_RETURN(const std::string password, Ask("The password", /*is_secret=*/true));
  if (absl::StripAsciiWhitespace(password) != password)
    return Invalid("A setting cannot hold a password that begins or ends with a space.");
  const std::string prefix = VariablePrefix(absl::StripAsciiWhitespace(request.tree_name));
  return Environment{{"GRAMPS_BACKEND_URL", urls.back()},
                     {"GRAMPS_MCP_TREES", request.tree_name},
                     {prefix + "USERNAME", request.username},
                     {prefix + "PASSWORD", password}};
}

// The first of `urls` at which a Gramps Web answers, be it too old. Otherwise the last, so that the
// checks say what is wrong there.
std::string FindBackend(const std::vector<std::string>& urls, const Environment& environment) {
  const absl::StatusOr<Settings> settings = ReadOperatorSettings(environment);
  if (!settings.ok()) return urls.back();
  const BackendSettings& backends = settings->backends;
  const auto answers = [&](const std::string& url) {
    auto client = http::MakeHttpClient(backends.http.ca_file, backends.trees.front().certificates);
    gramps::Backend backend(url, gramps::MakeHttpApi(url, backends.http, std::move(client)),
                            Clock::Real());
    return !absl::IsUnavailable(backend.Document(Deadline::In(kCheckTimeout)).status());
  };
  return *std::find_if(urls.begin(), urls.end() - 1, answers);
}

// A new file takes the place of the old, so none is ever half written or readable by others.
absl::Status WritePrivately(const fs::path& file, std::string_view text) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(file, error);
  const fs::path draft = absl::StrCat(target.string(), ".", RandomHex(4));
  if (!error) fs::create_directories(target.parent_path(), error);
  if (!error && !(std::ofstream(draft) << text << std::flush))
    error.assign(errno, std::generic_category());
  if (!error) fs::rename(draft, target, error);
  if (!error) return absl::OkStatus();
  const absl::Status failure = Invalid(file.string(), " cannot be written: ", error.message(), ".");
  fs::remove(draft, error);
  return failure;
}

// How a client starts this program. In a container, only the image knows that.
std::vector<std::string> LaunchCommand(const std::string& program, Variables& variables) {
  if (const std::string given = variables.Text("MCP_LAUNCH_COMMAND"); !given.empty())
    return absl::StrSplit(given, ' ', absl::SkipEmpty());
  const fs::path found = port::FindProgram(program, variables.Text("PATH"));
  return {found.empty() ? program : found.string()};
}

absl::Status Initialise(const InitRequest& request, Environment environment) {
  Variables variables(environment);
  ASSIGN_OR_RETURN(const fs::path file, ChooseFile(request.file, variables));
  RETURN_IF_ERROR(CheckMayWrite(file, request.force));
  std::vector<std::string> urls;
  ASSIGN_OR_RETURN(Environment chosen, AskForSettings(request, urls));
  // A client does not start the server in this shell, so these must go into the file.
  for (const char* name : {"GRAMPS_MCP_DATA_DIR", "GRAMPS_BACKEND_CA_FILE"}) {
    if (const std::string path = variables.Text(name); !path.empty())
      chosen[name] = fs::absolute(path);
  }
  if (ParseEnvFile(FormatEnvFile(chosen)).value_or(Environment()) != chosen)
    return Invalid("The name, the user name and the password must each be one line of UTF-8.");

  std::erase_if(environment,
                [](const auto& variable) { return variable.first.starts_with("GRAMPS_MCP_TREE"); });
  environment.erase("MCP_HOST");  // The image sets it, but these settings are for stdio.
  for (const auto& [name, value] : chosen) environment[name] = value;
  SetLogLevel(Level::kError);
  chosen["GRAMPS_BACKEND_URL"] = environment["GRAMPS_BACKEND_URL"] = FindBackend(urls, environment);
  if (RunDoctor(environment) != 0) return Invalid("The checks failed.");

  RETURN_IF_ERROR(
      WritePrivately(file, "# docs/settings.md lists every setting.\n" + FormatEnvFile(chosen)));
  std::vector<std::string> command = LaunchCommand(request.program, variables);
  command.insert(command.end(), {"stdio", "--env-file", file});
  std::cout << "\nWrote " << file.string() << ", which only you can read. Now tell your client:\n\n"
            << ClientLines(command);
  return absl::OkStatus();
}

}  // namespace

int RunInit(const InitRequest& request, const Environment& environment) {
  const absl::Status status = Initialise(request, environment);
  return ExitStatus({status.code(), absl::StrCat(status.message(), " ", kNothingWritten)});
}

}  // namespace gramps_mcp::cli
