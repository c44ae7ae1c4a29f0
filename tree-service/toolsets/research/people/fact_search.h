#pragma once

#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

// Looks for words in people's events and attributes. Case, accents and a final "s" do not count,
// and a word that ends in "*" may go on.
class FactSearch {
 public:
  struct Match {
    std::optional<EventId> event;  // Empty for an attribute of the person.
    std::string words;             // "Occupation: cooper".
  };

  // `tree` must outlive this object.
  FactSearch(const Genealogy& tree, std::string_view text);

  bool empty() const { return words_.empty(); }

  // The first of their facts that has all the words.
  std::optional<Match> Find(PersonId person) const;

 private:
  bool HasAll(std::string_view type, std::string_view value) const;

  const Genealogy& tree_;
  std::vector<std::string> words_;
  LetterPairs letters_;
};

}  // namespace gramps_mcp::tree_service::research
