#pragma once

#include "tree-service/matching/resemblance.h"

namespace gramps_mcp::tree_service {

// Points that no agreement can make up for.
inline constexpr double kRulesOut = -100;

// Weighs agreement by how rare the names are in the tree of `b`. Parents give their children alike
// names on purpose, so those of `siblings` must agree more closely.
void CompareNames(PersonIn a, PersonIn b, bool siblings, Resemblance& verdict);

// How well the names of two relatives agree: not at all, in a given name alone, or with a surname.
enum class NameAgreement { kNone, kGivenName, kFullName };
NameAgreement AgreementOf(PersonIn a, PersonIn b);

}  // namespace gramps_mcp::tree_service
