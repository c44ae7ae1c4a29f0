// The facts of people and families as Markdown.
#pragma once

#include "tree-service/toolsets/research/description/event_order.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {

// A tree's text as one line that Markdown shows as it is.
std::string AsMarkdown(std::string_view text);

// Numbers citations in the order in which its tables first use them.
class FactSheet {
 public:
  struct Row {
    std::string fact;
    std::string details;
  };

  // `tree` must outlive this object.
  explicit FactSheet(const Genealogy& tree) : tree_(tree) {}

  // All that a person or a family holds, but for its links to relatives.
  std::vector<Row> RowsOf(const Record& record);

  // The footnote marks for the citations of some objects, or else a mark that there are none.
  std::string Marks(const std::vector<model::Packed>& objects);

  static std::string Table(const std::vector<Row>& rows);

  // For all marks so far.
  std::string Footnotes() const;

 private:
  void AddEvents(const Record& holder, std::vector<Row>& rows);
  void AddItems(const Record& record, const model::Field& field, std::vector<Row>& rows);
  std::string OfEvent(const OrderedEvent& event);
  std::string MarksIfAny(const std::vector<model::Packed>& objects);

  const Genealogy& tree_;
  const Phrases phrases_{tree_, Phrases::Citations::kLeftOut};
  std::vector<const Record*> citations_;
  absl::flat_hash_map<const Record*, size_t> numbers_;
};

}  // namespace gramps_mcp::tree_service::research
