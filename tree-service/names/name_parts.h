// Takes a name apart, for the index of a tree and for a search alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gramps_mcp::tree_service::names {

enum class Role : uint8_t {
  kGiven,
  kSurname,  // Or the father's name after "ap", "ben" and the like.
  kByname,   // "of Castile", "the Great", or a grandfather's name in a patronymic.
  // The rest match only exactly.
  kParticle,
  kTitle,       // In English.
  kOrdinal,     // A regnal number in Roman numerals, "jr" or "sr".
  kDescriptor,  // "Son" or "Infant", in place of a given name.
  kUnknown,     // "Unknown", "NN" and the like.
};

struct NamePart {
  std::string text;  // Plain Latin letters and digits, or one Chinese or Korean character.
  std::string_view written;
  Role role = Role::kGiven;
  std::string joined;  // With the particles or characters before it: "vandeneikel", "xiaoming".
};

// Where a text stands in a name.
enum class NameField { kGiven, kPrefix, kSurname, kSuffix, kTitle, kSought };

// Reads the fields of one name in order, since "Gruffydd ap" may end one and "Rhys" be the next.
// The texts must outlive the parts.
class NameParser {
 public:
  // A sought name has no fields, so a surname without a particle comes out as a given name.
  void Read(std::string_view text, NameField field);

  std::vector<NamePart> parts;

 private:
  Role RoleOfName(NameField field) const;

  std::string particles_;          // Those since the last name.
  Role announced_ = Role::kGiven;  // What the last particle makes of the names after it.
  bool has_patronym_ = false;
};

}  // namespace gramps_mcp::tree_service::names
