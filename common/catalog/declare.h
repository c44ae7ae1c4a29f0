// One declaration gives a tool both its schema and the struct in which it gets its arguments:
//
//   struct DescribeArguments : Arguments {
//     std::string id = Required("id", schema::String("A Gramps id."));
//     std::optional<int> depth = Optional<int>("depth", schema::Between(1, 9));
//   };
//   Tool tool = WithArguments<DescribeArguments>({.name = "describe"}, handler);
#pragma once

#include <optional>

#include "absl/log/check.h"
#include "common/catalog/paging.h"
#include "common/catalog/tool.h"

namespace gramps_mcp::catalog {

// The base of a tool's argument struct. The struct's initialisers run once to fill in the tool's
// schema, and then for each call to read the arguments, which have been checked against it.
class Arguments {
 public:
  explicit Arguments(Tool& declared) : declared_(&declared) {}
  explicit Arguments(const Json& given) : given_(&given) {}

  // The rest is for the struct's initialisers. It is public because Clang checks access where the
  // struct is initialised.

  // `T` is a string, an integer, a number, a bool, a vector of those, or `Json`.
  template <typename T = std::string>
  std::optional<T> Optional(std::string_view name, const Json& schema) const {
    if (declared_ != nullptr) {
      CHECK(Fits<T>(json::Text(json::At(schema, "type"))))
          << name << " does not have its schema's type.";
      declared_->properties[name] = schema;
    }
    if (given_ == nullptr || !given_->contains(name)) return std::nullopt;
    return std::optional<T>(std::in_place, json::At(*given_, name).template get<T>());
  }

  template <typename T = std::string>
  T Required(std::string_view name, const Json& schema) const {
    if (declared_ != nullptr) declared_->required.emplace_back(name);
    return OrEmpty<T>(name, schema);
  }

  // For an optional argument whose absence means the same as "", 0, false, [] or null.
  template <typename T = std::string>
  T OrEmpty(std::string_view name, const Json& schema) const {
    std::optional<T> value = Optional<T>(name, schema);
    return value ? *std::move(value) : T();
  }

  // The arguments `limit` and `cursor`.
  PageRequest Page(const Json& limit_schema) const {
    return {Optional<int>("limit", limit_schema), Optional("cursor", Paging::CursorSchema())};
  }

 private:
  template <typename T>
  static bool Fits(std::string_view schema_type) {
    const Json sample = T();
    return sample.is_null() ||
           schema_type == (sample.is_number_integer() ? "integer" : sample.type_name());
  }

  Tool* declared_ = nullptr;
  const Json* given_ = nullptr;
};

// Reads `given`, which must fit the schema of `Declared`. This cannot be inlined into a lambda in a
// template, where Clang rejects the struct's initialisers.
template <typename Declared>
Declared ArgumentsFrom(const Json& given) {
  return Declared{Arguments(given)};
}

// `tool` with the schema of `Declared`, and a handler that calls `handle(call, arguments)`.
template <typename Declared, typename Handle>
Tool WithArguments(Tool tool, Handle handle) {
  static_cast<void>(Declared{Arguments(tool)});
  tool.handler = [handle = std::move(handle)](const ToolCall& call) -> absl::StatusOr<ToolResult> {
    return handle(call, ArgumentsFrom<Declared>(call.arguments));
  };
  return tool;
}

// Puts a tool on its toolset's list, from the tool's own file:
//
//   const Listed<Toolset> kDescribe(2, DescribeTool);
//
// `Toolset` holds what the tools work with. `position` orders them in `tools/list`.
template <typename Toolset>
class Listed {
 public:
  using Make = Tool (*)(Toolset&);

  Listed(int position, Make make) noexcept {
    CHECK(Makers().emplace(position, make).second) << "Two tools have position " << position;
  }

  // `toolset` must outlive the tools.
  static std::vector<Tool> MakeAll(Toolset& toolset) {
    std::vector<Tool> tools;
    for (const auto& [position, make] : Makers()) tools.push_back(make(toolset));
    return tools;
  }

 private:
  static std::map<int, Make>& Makers() {
    static std::map<int, Make> makers;
    return makers;
  }
};

}  // namespace gramps_mcp::catalog
