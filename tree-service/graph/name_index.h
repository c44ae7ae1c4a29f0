// The words in people's names, each distinct word once.
#pragma once

#include <ranges>

#include "tree-service/graph/ids.h"
#include "tree-service/graph/spelling.h"
#include "tree-service/snapshot/record.h"

namespace gramps_mcp::tree_service {

struct Word {
  Spelling spelling;
  WordId id;
};

// A word as it stands in one person's names.
struct NameWord {
  enum class Origin : uint8_t { kName, kNickname, kOtherName, kHusband };

  const Word* word;
  std::string_view written;
  Origin origin;
  bool surname;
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

   private:
    const std::vector<const Word*>& WordsIn(std::string_view written);

    NameIndex& index_;
    absl::flat_hash_map<std::string_view, std::vector<const Word*>> known_;  // ICU is slow.
  };

  size_t slots() const { return entries_.slots(); }

  // In no particular order.
  auto entries() const {
    return std::views::iota(uint32_t{0}, static_cast<uint32_t>(slots())) |
           std::views::transform(
               [this](uint32_t slot) -> const Entry& { return entries_[{slot}]; }) |
           std::views::filter([](const Entry& entry) { return !entry.bearers.empty(); });
  }

  void AddBearer(PersonId person, const std::vector<NameWord>& words);
  void RemoveBearer(PersonId person, const std::vector<NameWord>& words);

  // Drops those of `words` that nobody bears any more.
  void Prune(const std::vector<NameWord>& words);

 private:
  const Word* Intern(std::string plain_word);

  IdTable<WordId, Entry> entries_;
  SharedMap<std::string_view, const Word*> by_text_;
};

}  // namespace gramps_mcp::tree_service
