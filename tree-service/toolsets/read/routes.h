// The read routes of a backend, as its OpenAPI document describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::tree_service::read {

inline constexpr int kMaxPageSize = 1000;

struct Parameter {
  enum class Place { kPath, kQuery, kBody };

  std::string name;
  Place place = Place::kQuery;
  Json schema;  // Portable, with the parameter's description.
  bool required = false;
  bool repeated = false;  // A list goes as one query parameter per item, not joined by commas.

  friend bool operator==(const Parameter&, const Parameter&) = default;
};

struct Route {
  std::string name;  // A tool name made from the operation's id.
  std::string description;
  std::string method;
  std::string path;  // Below `/api`, with "{name}" for each path parameter.
  std::vector<Parameter> parameters;

  const Parameter* Find(std::string_view parameter) const;

  // A timeline is wanted whole, so its pages are as large as pages can be.
  bool IsTimeline() const { return absl::StrContains(path, "timeline"); }

  // The answers of these routes depend on the service account and not on the caller, and may be
  // about other trees and users.
  bool IsAboutInstallation() const {
    return path.starts_with("/trees/") || path.starts_with("/tasks/");
  }

  // The type of record that the route's handles name, if it is known.
  std::optional<model::RecordType> HandleType() const;
};

// Every route that only reads and that an assistant may use.
std::vector<Route> ReadRoutes(const Json& document);

// Whether a parameter holds one or several handles, for which a Gramps id will do.
bool HoldsHandles(std::string_view parameter);

}  // namespace gramps_mcp::tree_service::read
