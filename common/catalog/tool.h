// How a service declares its tools, resources and prompts. The gateway lists and routes them by
// these declarations alone.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/base/deadline.h"
#include "common/base/json.h"
#include "gramps_mcp/v1/catalog.pb.h"

namespace gramps_mcp::catalog {

// All but the last are on by default.
inline constexpr std::array<std::string_view, 7> kToolsets = {
    "read", "write", "research", "library", "notebook", "dna", "records"};

inline constexpr std::string_view kAppMimeType = "text/html;profile=mcp-app";

// Resources under this prefix go on with a tree's id, by which the gateway routes them.
inline constexpr std::string_view kTreeResources = "gramps://trees/";

// What a caller needs on a tree to use a tool there. The default is safe for a tool that knows
// nothing of privacy: no caller from whom anything is hidden has it.
enum class Access {
  kRead,         // To read the whole tree.
  kView,         // To read any of it. The tool hides what must be hidden.
  kHistory,      // The same, except for those who may not see private records, as in Gramps.
  kWrite,        // Any right to write. The tool itself checks how far that goes.
  kOversee,      // To read every tree. For answers that may mention other trees or their users.
  kNotebook,     // To use the notebook. The tool hides what must be hidden.
  kKeepRecords,  // To change its shared records too.
};

// What a tool does to the world, for its annotations.
enum class Effect { kNone, kAdds, kChanges };

// One verified call.
struct Call {
  v1::Caller caller;
  v1::SignedCaller signed_caller;  // To pass on to another service.
  v1::Client client;
  std::vector<std::string> toolsets;  // What the connection narrowed itself to; empty means all.
  Deadline deadline = Deadline::Never();
};

struct ToolCall {
  const Call& call;
  std::string tree;  // One on which the caller has the tool's access.
  Json arguments;    // Checked against the tool's schema, and without `tree`.
  const v1::CallToolRequest& request;
};

using ToolResult = v1::CallToolResponse;

struct Tool {
  std::string name;
  std::string title;
  std::string description;
  std::string toolset;  // Empty: always offered.
  Access access = Access::kRead;
  Effect effect = Effect::kNone;
  bool takes_tree = true;
  Json properties = Json::object();  // The arguments' schemas, by name.
  std::vector<std::string> required;
  Json output_schema;
  Json meta;
  // Which clients get the tool; all if unset. Tools for different clients may share a name.
  std::function<bool(const v1::Client&)> offered_to;
  // Adjusts the arguments before they are checked.
  std::function<void(Json& arguments)> normalise;
  // A failure becomes a result with `isError`, so its message is for the model.
  std::function<absl::StatusOr<ToolResult>(const ToolCall&)> handler;
};

// A prompt's arguments, or a resource template's variables, by name. One named "tree" is the id of
// a tree on which the caller has the declared access.
using Choices = std::map<std::string, std::string>;

// The values that an argument may be about to get in a tree, the likeliest first.
using Completer = std::function<absl::StatusOr<std::vector<std::string>>(
    const Call&, const std::string& tree, std::string_view typed)>;

struct Resource {
  struct Instance {
    std::string uri;
    std::string name;
  };

  std::string uri;  // A template if some of its segments are "{name}".
  std::string name;
  std::string description;
  std::string mime_type;
  std::string toolset;            // Empty: always offered.
  Access access = Access::kRead;  // Needed on the tree that it names, or else on any.
  bool listed = true;
  Json meta;
  // For a template: those of its resources in one tree that are listed too.
  std::function<absl::StatusOr<std::vector<Instance>>(const Call&, const std::string& tree)> list;
  std::map<std::string, Completer> completers;
  // NOT_FOUND if the choices name nothing.
  std::function<absl::StatusOr<std::string>(const Call&, const Choices&)> read;
};

struct Prompt {
  struct Argument {
    std::string name;
    std::string description;
    Completer complete;
  };

  std::string name;
  std::string title;
  std::string description;
  std::string toolset;
  Access access = Access::kRead;
  std::vector<Argument> arguments;  // All optional, and followed by `tree`.
  // Gets every argument. `tree` is empty if it is not clear which is meant.
  std::function<absl::StatusOr<std::string>(const Call&, const Choices&)> write;
};

// A result that is the JSON object `value`.
inline ToolResult StructuredResult(const Json& value) {
  ToolResult result;
  result.set_structured(Dump(value));
  return result;
}

}  // namespace gramps_mcp::catalog
