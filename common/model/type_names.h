#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/json.h"

namespace gramps_mcp::model {

// The names of Gramps' built-in types, such as "Birth" for EventType 12. They depend only on the
// backend's version.
class TypeNames {
 public:
  struct Name {
    std::string stable;  // As Gramps spells it in records: "Father Age".
    std::string shown;   // As it shows it to people: "Father's Age".
    std::string sent;    // `stable` as a GET gives it, which in one case ends in a space.
  };
  struct Class {
    std::map<int64_t, Name> built_in;
    std::optional<int64_t> custom;  // The number that marks a custom type, if there may be such.
  };

  // The keys are class names, such as "EventType", and must outlive this object.
  explicit TypeNames(std::map<std::string_view, Class> by_class) : by_class_(std::move(by_class)) {}

  const Class& Of(std::string_view type_class) const { return by_class_.at(type_class); }

  // What a GET gives for a type in its stored form. Nothing if its class or number is unknown.
  std::optional<std::string> AsSent(std::string_view type_class, const Json& type) const;

  // The name of a type in its stored form.
  std::string NameOf(std::string_view type_class, const Json& type) const;

 private:
  std::map<std::string_view, Class> by_class_;
};

}  // namespace gramps_mcp::model
