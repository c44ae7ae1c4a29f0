// What Gramps' records are made of, as far as its OpenAPI document does not say: which fields refer
// to other records, which hold types, what an omitted field becomes, and what people call each.
#pragma once

#include <string_view>
#include <vector>

#include "common/base/json.h"
#include "common/model/record_type.h"

namespace gramps_mcp::model {

struct Shape;

struct Field {
  enum class Kind {
    kText,
    kNumber,
    kFlag,
    kType,  // Such as "Birth": a built-in number or a custom name.
    kDate,
    kObject,
    kReference,  // A handle.
    kOther,      // Passed on as it is.
  };

  // The value of one item, or of the field if it is no list, when nothing is given.
  Json DefaultItem() const;
  Json Default() const { return list ? Json::array() : DefaultItem(); }

  std::string_view name;
  std::string_view label;  // Empty for Gramps' own book-keeping, which users are not shown.
  Kind kind = Kind::kText;
  bool list = false;
  Json initial;                           // For a number, a flag or a type.
  std::vector<std::string_view> choices;  // A number's meanings, from 0.
  std::string_view type_class;            // For a type.
  const Shape* shape = nullptr;           // For an object.
  RecordType target{};                    // For a reference.
};

struct Shape {
  const Field* Find(std::string_view name) const;

  // An object in the stored form with nothing filled in.
  Json Blank() const;

  std::string_view class_name;
  std::string_view main;      // The field that a bare string stands for, if any.
  std::vector<Field> fields;  // In the order in which people read them.
};

const Shape& ShapeOf(RecordType type);

// Whether Gramps adds a top-level field of this name to what it sends, and takes no value for it.
bool IsComputedField(std::string_view name);

// Whether Gramps keeps a member of this name for its own use: an object's `_class`, or the `thumb`
// of a media record. No shape lists it, no operation sets it and no preview shows it.
bool IsInternalField(std::string_view name);

// Whether any shape has a field of this name.
bool IsKnownField(std::string_view name);

}  // namespace gramps_mcp::model
