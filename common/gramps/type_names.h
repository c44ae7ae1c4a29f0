#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/gramps/api.h"

namespace gramps_mcp {

// The names of Gramps' built-in types, such as "Birth" for EventType 12. They depend only on the
// backend's version.
class TypeNames {
 public:
  using ByNumber = std::map<int64_t, std::string>;

  static absl::StatusOr<TypeNames> Fetch(GrampsApi& api, const Deadline& deadline);

  // The custom names of one class that a tree has used.
  static absl::StatusOr<std::vector<std::string>> FetchCustom(GrampsApi& api,
                                                              std::string_view type_class,
                                                              const Deadline& deadline);

  // Includes the number that marks a custom type, as "Custom", if the class has one.
  const ByNumber& BuiltIn(std::string_view type_class) const;

  // The name of a type in its stored form.
  std::string NameOf(std::string_view type_class, const Json& type) const;

 private:
  std::map<std::string_view, ByNumber> by_class_;
};

}  // namespace gramps_mcp
