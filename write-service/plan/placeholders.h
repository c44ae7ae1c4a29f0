#pragma once

#include <string>

#include "gramps_mcp/v1/changes.pb.h"

namespace gramps_mcp::write_service {

// Turns the wording of a plan into the spans of a review card.
//
// A card must know where in its lines each editable text stands, and which new records a line
// mentions. An editable text reaches those lines by way of records, which hold only strings. So the
// set is planned a second time with placeholders, which `Parse` then finds in the lines.
class Placeholders {
 public:
  Placeholders();

  // Stands in place of the editable text that has this key.
  std::string ForEdit(std::string_view key) const;

  // Follows the label of the record that this operation creates.
  std::string ForMention(int operation) const;

  v1::CardLine Parse(std::string_view line) const;

 private:
  std::string delimiter_;  // Random, so that no text in a tree can imitate it.
};

}  // namespace gramps_mcp::write_service
