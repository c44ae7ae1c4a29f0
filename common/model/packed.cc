#include "common/model/packed.h"

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/log/check.h"
#include "common/model/fields.h"
#include "common/model/shape.h"

namespace gramps_mcp::model {
namespace {

// A value starts with one of these. From kText to kLiteral, the size of a payload and the payload
// follow. A member starts with its key's number, or with kSpeltKey and the key as a value.
enum Tag : uint8_t {
  kNull,
  kNoText,
  kNoItems,
  kNoMembers,
  kFalse,
  kTrue,
  kInteger,  // A varint follows, with its sign in the lowest bit.
  kText,
  kList,
  kObject,
  kLiteral,  // Any other number, as JSON.
  kZero,     // And small numbers after it.
};
constexpr uint8_t kSpeltKey = 255;

struct KeyTable {
  KeyTable() {
    for (const char* name : {field::kCalendar, field::kDateval, field::kModifier, field::kNewyear,
                             field::kQuality, field::kSortval, field::kYear}) {
      Add(name);
    }
    for (const RecordTypeNames& type : kRecordTypes) AddFieldsOf(ShapeOf(type.type));
    CHECK_LE(names.size(), kSpeltKey);
  }

  void Add(std::string_view name) {
    if (numbers.emplace(name, names.size()).second) names.push_back(name);
  }

  void AddFieldsOf(const Shape& shape) {
    for (const Field& field : shape.fields) {
      Add(field.name);
      if (field.kind == Field::Kind::kText) of_text.insert(field.name);
      if (field.kind == Field::Kind::kType) of_types.insert(field.name);
      if (field.shape != nullptr) AddFieldsOf(*field.shape);
    }
  }

  std::vector<std::string_view> names;
  absl::flat_hash_map<std::string_view, uint8_t> numbers;
  absl::flat_hash_set<std::string_view> of_text;
  absl::flat_hash_set<std::string_view> of_types;
};

const KeyTable& KnownKeys() {
  static const KeyTable kTable;
  return kTable;
}

uint8_t ByteAt(const char* at) { return static_cast<uint8_t>(*at); }

void AppendByte(std::string& out, uint64_t byte) { out += static_cast<char>(byte); }

void AppendVarint(std::string& out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) AppendByte(out, number | 0x80);
  AppendByte(out, number);
}

uint64_t ReadVarint(const char*& at) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const uint64_t byte = ByteAt(at++);
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
}

void AppendSized(std::string& out, Tag tag, Tag if_empty, std::string_view payload) {
  AppendByte(out, payload.empty() ? if_empty : tag);
  if (payload.empty()) return;
  AppendVarint(out, payload.size());
  out += payload;
}

void AppendPacked(std::string& out, const Json& value) {
  std::string payload;
  if (value.is_object()) {
    for (const auto& [name, member] : json::Members(value)) {
      const auto known = KnownKeys().numbers.find(name);
      AppendByte(payload, known == KnownKeys().numbers.end() ? kSpeltKey : known->second);
      if (known == KnownKeys().numbers.end()) AppendSized(payload, kText, kNoText, name);
      AppendPacked(payload, member);
    }
    AppendSized(out, kObject, kNoMembers, payload);
  } else if (value.is_array()) {
    for (const Json& item : value) AppendPacked(payload, item);
    AppendSized(out, kList, kNoItems, payload);
  } else if (value.is_string()) {
    AppendSized(out, kText, kNoText, json::Text(value));
  } else if (!value.is_number()) {
    AppendByte(out, value.is_null() ? kNull : (value == true ? kTrue : kFalse));
  } else if (value.is_number_float() || std::abs(value.get<double>()) > 1e18) {
    AppendSized(out, kLiteral, kNull, Dump(value));
  } else if (const int64_t number = json::Integer(value); number >= 0 && number <= 255 - kZero) {
    AppendByte(out, kZero + number);
  } else {
    AppendByte(out, kInteger);
    AppendVarint(out, 2 * std::abs(number) + (number < 0 ? 1 : 0));
  }
}

// What follows a value's tag and size. It ends where the value does.
std::string_view PayloadAt(const char* start) {
  const uint8_t tag = ByteAt(start++);
  const uint64_t number = tag < kInteger || tag >= kZero ? 0 : ReadVarint(start);
  return {start, tag == kInteger ? 0 : number};
}

}  // namespace

std::string Pack(const Json& value) {
  std::string packed;
  AppendPacked(packed, value);
  packed.shrink_to_fit();
  return packed;
}

const std::vector<std::string_view>& PackedKeys() { return KnownKeys().names; }

std::string_view Packed::payload() const { return PayloadAt(start_); }

std::string_view Packed::text() const { return ByteAt(start_) == kText ? payload() : ""; }

int64_t Packed::integer() const {
  const uint8_t tag = ByteAt(start_);
  if (tag >= kZero) return tag - kZero;
  if (tag != kInteger) return tag == kTrue ? 1 : 0;
  const char* at = start_ + 1;
  const auto folded = static_cast<int64_t>(ReadVarint(at));
  return folded % 2 == 0 ? folded / 2 : -(folded / 2);
}

bool Packed::HasFlag(std::string_view key) const {
  const Packed flag = (*this)[key];
  return !flag.name_.empty() && ByteAt(flag.start_) != kFalse && ByteAt(flag.start_) != kZero;
}

bool Packed::IsBlank() const { return ByteAt(start_) <= kNoMembers; }

bool Packed::IsStripped() const {
  if (ByteAt(start_) != kNoText) return IsBlank();
  return !KnownKeys().of_types.contains(name_) || KnownKeys().of_text.contains(name_);
}

Packed Packed::operator[](std::string_view key) const {
  if (ByteAt(start_) != kObject) return {};
  const auto known = KnownKeys().numbers.find(key);
  const std::string_view members = payload();
  // Comparing numbers is several times faster than comparing names.
  for (const char* at = members.data(); at != members.data() + members.size();) {
    const Packed member = ByteAt(at) == kSpeltKey ? *Iterator(at, /*named=*/true) : Packed(at + 1);
    if (known == KnownKeys().numbers.end() ? ByteAt(at) == kSpeltKey && member.name() == key
                                           : ByteAt(at) == known->second)
      return *Iterator(at, /*named=*/true);
    at = std::to_address(member.payload().end());
  }
  return {};
}

Packed Packed::Item(int64_t index) const {
  for (const Packed item : *this) {
    if (index-- == 0) return item;
  }
  return {};
}

Packed::Iterator Packed::begin() const {
  const uint8_t tag = ByteAt(start_);
  return tag == kList || tag == kObject
             ? Iterator(std::to_address(payload().begin()), tag == kObject)
             : end();
}

Packed::Iterator Packed::end() const { return {std::to_address(payload().end()), false}; }

Packed Packed::Iterator::operator*() const {
  if (!named_) return Packed(at_);
  if (ByteAt(at_) != kSpeltKey) return Packed(at_ + 1, KnownKeys().names[ByteAt(at_)]);
  const std::string_view key = PayloadAt(at_ + 1);
  return Packed(std::to_address(key.end()), key);
}

Packed::Iterator& Packed::Iterator::operator++() {
  return *this = {std::to_address((**this).payload().end()), named_};
}

Json Packed::Unpacked() const {
  std::string json;
  AppendJson(json, /*strip=*/false);
  return ParseOrNull(json);
}

void Packed::AppendJson(std::string& out, bool strip) const {
  constexpr std::array<std::string_view, kInteger> kConstants = {"null", "\"\"",  "[]",
                                                                 "{}",   "false", "true"};
  const uint8_t tag = ByteAt(start_);
  if (tag < kInteger) {
    out += kConstants[tag];
  } else if (tag == kText) {
    AppendQuoted(out, payload());
  } else if (tag == kLiteral) {
    out += payload();
  } else if (tag != kList && tag != kObject) {
    absl::StrAppend(&out, integer());
  } else {
    out += tag == kList ? '[' : '{';
    const size_t start = out.size();
    for (const Packed part : *this) {
      if (tag == kObject && strip && part.IsStripped()) continue;
      if (out.size() > start) out += ',';
      if (tag == kObject) {
        AppendQuoted(out, part.name());
        out += ':';
      }
      part.AppendJson(out, strip);
    }
    out += tag == kList ? ']' : '}';
  }
}

}  // namespace gramps_mcp::model
