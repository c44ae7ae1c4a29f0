// The words in people's names, each distinct word once.
#pragma once

#include <ranges>

#include "tree-service/graph/ids.h"
#include "tree-service/names/name_parts.h"
#include "tree-service/names/spelling.h"
#include "tree-service/snapshot/record.h"

namespace gramps_mcp::tree_service {

struct Word {
  names::Spelling spelling;
  WordId id;
};

// A word as it stands in one person's names.
struct NameWord {
  enum class Origin : uint8_t { kName, kNickname, kOtherName, kHusband, kJoined };

  bool IsPrimary(names::Role as) const { return origin == Origin::kName && role == as; }

  const Word* word;
  std::string_view written;
  Origin origin;
  names::Role role;
};

// Copies share their storage. A `Word` keeps its address for as long as somebody bears it.
class NameIndex {
 public:
  struct Entry {
    std::shared_ptr<const Word> word;
    std::vector<PersonId> bearers;  // In no particular order, and some more than once.
  };

  // Reads names during one update of the index, which must outlive it.
  class Reader {
   public:
    explicit Reader(NameIndex& index) : index_(index) {}

    std::vector<NameWord> WordsOf(const Record& person);

    // Adds the titles that one of their events gives somebody.
    void AddTitles(const Record& event, std::vector<NameWord>& words);

   private:
    void Add(const names::NameParser& name, NameWord::Origin origin, std::vector<NameWord>& words);

    NameIndex& index_;
  };

  size_t slots() const { return entries_.slots(); }

  // In no particular order.
  auto entries() const {
    return std::views::iota(uint32_t{0}, static_cast<uint32_t>(slots())) |
           std::views::transform(
               [this](uint32_t slot) -> const Entry& { return entries_[{slot}]; }) |
           std::views::filter([](const Entry& entry) { return !entry.bearers.empty(); });
  }

  bool Has(std::string_view word) const { return by_text_.Find(word) != nullptr; }

  // How often it stands in names, counting a husband's surname for his wife too.
  size_t UsesOf(const Word& word) const { return entries_[word.id].bearers.size(); }

  void AddBearer(PersonId person, const std::vector<NameWord>& words);
  void RemoveBearer(PersonId person, const std::vector<NameWord>& words);

  // Drops those of `words` that nobody bears any more.
  void Prune(const std::vector<NameWord>& words);

 private:
  const Word* Intern(const std::string& text);

  IdTable<WordId, Entry> entries_;
  SharedMap<std::string_view, const Word*> by_text_;
};

}  // namespace gramps_mcp::tree_service
