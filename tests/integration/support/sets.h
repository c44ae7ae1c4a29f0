// Sets of one operation each, which `+` joins.
#pragma once

#include "common/base/json.h"

namespace gramps_mcp {

inline Json Create(std::string_view type, std::string_view object) {
  return Json::array({{{"op", "create"}, {"type", type}, {"object", Json::parse(object)}}});
}

inline Json Update(std::string_view type, std::string_view handle, std::string_view changes,
                   const char* how = "changes") {
  return Json::array(
      {{{"op", "update"}, {"type", type}, {"handle", handle}, {how, Json::parse(changes)}}});
}

inline Json Delete(std::string_view type, std::string_view handle) {
  return Json::array({{{"op", "delete"}, {"type", type}, {"handle", handle}}});
}

inline Json Merge(std::string_view type, std::string_view handle, std::string_view duplicate) {
  return Json::array(
      {{{"op", "merge"}, {"type", type}, {"handle", handle}, {"duplicate", duplicate}}});
}

inline Json operator+(Json set, const Json& more) {
  set.insert(set.end(), more.begin(), more.end());
  return set;
}

}  // namespace gramps_mcp
