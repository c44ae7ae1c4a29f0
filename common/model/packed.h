// JSON in a third of its size, which can be walked and written out without being unpacked.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json.h"

namespace gramps_mcp::model {

std::string Pack(const Json& value);

// The keys that `Pack` writes as numbers. What it made with other keys cannot be read.
const std::vector<std::string_view>& PackedKeys();

// A view of one value in what `Pack` made, which must outlive it. Like the readers of JSON, it
// gives nothing for what is not there.
class Packed {
 public:
  // Walks the items of a list, or the members of an object.
  class Iterator;

  Packed() = default;  // Null.
  explicit Packed(const char* start, std::string_view name = "") : start_(start), name_(name) {}

  // Its key, if it is a member.
  std::string_view name() const { return name_; }

  std::string_view text() const;
  int64_t integer() const;                          // 1 for true.
  std::string_view type() const { return text(); }  // In this form a type is its name.

  // Whether it has this member as anything but false or 0. So a `private` that we do not understand
  // hides.
  bool HasFlag(std::string_view key) const;

  // Whether it is null, "", [] or {}.
  bool IsBlank() const;

  // Whether Gramps' `strip` drops it: if it is blank, unless it is a type whose name is "".
  bool IsStripped() const;

  Packed operator[](std::string_view key) const;
  Packed Item(int64_t index) const;

  Iterator begin() const;
  Iterator end() const;

  // With `strip`, objects leave out their stripped members.
  void AppendJson(std::string& out, bool strip) const;

  Json Unpacked() const;

 private:
  std::string_view payload() const;

  const char* start_ = "";
  std::string_view name_;
};

class Packed::Iterator {
 public:
  Iterator() = default;
  Iterator(const char* at, bool named) : at_(at), named_(named) {}

  Packed operator*() const;
  Iterator& operator++();
  bool operator==(const Iterator& other) const { return at_ == other.at_; }

 private:
  const char* at_ = nullptr;
  bool named_ = false;
};

}  // namespace gramps_mcp::model
