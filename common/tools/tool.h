// How a service declares its tools and resources. The gateway lists and routes them by these
// declarations alone.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "common/base/deadline.h"
#include "common/base/json.h"
#include "gramps_mcp/v1/catalog.pb.h"

namespace gramps_mcp {

inline constexpr std::array<std::string_view, 2> kToolsets = {"read", "write"};

inline constexpr std::string_view kAppMimeType = "text/html;profile=mcp-app";

// What a caller needs on a tree to use a tool there.
enum class Access {
  kRead,
  kWrite,    // Any right to write. The tool itself checks how far that goes.
  kOversee,  // The right to read every tree, for what may tell of other trees or their users.
};

// One verified call.
struct Call {
  v1::Caller caller;
  v1::Client client;
  std::vector<std::string> toolsets;  // What the connection narrowed itself to; empty means all.
  Deadline deadline = Deadline::Never();
};

struct ToolCall {
  const Call& call;
  std::string tree;  // One on which the caller has the tool's access.
  Json arguments;    // Checked against the tool's schema, and without `tree`.
  const v1::Answer& answer;
  const std::string& call_key;
};

using ToolResult = v1::CallToolResponse;

struct Tool {
  std::string name;
  std::string title;
  std::string description;
  std::string toolset;  // Empty: always offered.
  Access access = Access::kRead;
  bool only_looks = false;  // For writers alone, yet changes nothing.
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

struct Resource {
  std::string uri;  // A template if it ends in "{name}".
  std::string name;
  std::string description;
  std::string mime_type;
  Access access = Access::kRead;  // Needed on at least one tree.
  bool listed = true;
  Json meta;
  // Gets what stands in the URI in place of "{name}". NOT_FOUND if that names nothing.
  std::function<absl::StatusOr<std::string>(const Call&, std::string_view variable)> read;
};

// A result that is the JSON object `value`.
inline ToolResult StructuredResult(const Json& value) {
  ToolResult result;
  result.set_structured(Dump(value));
  return result;
}

}  // namespace gramps_mcp
