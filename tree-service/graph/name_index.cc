#include "tree-service/graph/name_index.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service {
namespace {

// What people write where they know no name.
bool IsPlaceholder(std::string_view word) {
  constexpr std::string_view kPlaceholders[] = {"unknown", "unk", "nn", "private", "living"};
  return absl::c_contains(kPlaceholders, word);
}

}  // namespace

std::vector<NameWord> NameIndex::Reader::WordsOf(const Record& record) {
  using enum NameWord::Origin;
  std::vector<NameWord> words;
  const auto add = [&](std::string_view text, NameWord::Origin origin, bool surname = false) {
    if (text.empty()) return;
    for (const std::string_view written : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      for (const Word* word : WordsIn(written)) words.push_back({word, written, origin, surname});
    }
  };
  const auto read = [&](model::Name<model::Packed> name, NameWord::Origin origin) {
    add(name.first_name(), origin);
    // The main surname comes first, wherever it stands among a patronymic and others.
    for (const bool main : {true, false}) {
      for (const auto surname : name.surnames()) {
        if (surname.is_primary() != main) continue;
        add(surname.surname(), origin, /*surname=*/true);
        add(surname.prefix(), kOtherName, /*surname=*/true);
      }
    }
    for (const std::string_view part : {name.nickname(), name.call_name(), name.family_nickname()})
      add(part, kNickname);
    for (const std::string_view part : {name.suffix(), name.title()}) add(part, kOtherName);
  };
  const auto person = record.as<model::Person>();
  read(person.primary_name(), kName);
  for (const auto name : person.alternate_names()) read(name, kOtherName);
  for (const auto attribute : person.attributes()) {
    if (attribute.type() == "Nickname") add(attribute.value(), kNickname);
  }
  return words;
}

const std::vector<const Word*>& NameIndex::Reader::WordsIn(std::string_view written) {
  const auto [entry, is_new] = known_.try_emplace(written);
  if (!is_new) return entry->second;
  for (std::string& plain : PlainWords(written)) {
    if (!IsPlaceholder(plain)) entry->second.push_back(index_.Intern(std::move(plain)));
  }
  return entry->second;
}

const Word* NameIndex::Intern(std::string plain_word) {
  if (const Word* const* known = by_text_.Find(plain_word)) return *known;
  const WordId id = entries_.Append();
  const auto& word = entries_.Edit(id).word =
      std::make_shared<const Word>(Spelling(std::move(plain_word)), id);
  by_text_.Set(word->spelling.text, word.get());
  return word.get();
}

void NameIndex::AddBearer(PersonId person, const std::vector<NameWord>& words) {
  for (const NameWord& name : words) entries_.Edit(name.word->id).bearers.push_back(person);
}

void NameIndex::RemoveBearer(PersonId person, const std::vector<NameWord>& words) {
  for (const NameWord& name : words) std::erase(entries_.Edit(name.word->id).bearers, person);
}

void NameIndex::Prune(const std::vector<NameWord>& words) {
  for (const NameWord& name : words) {
    if (!entries_[name.word->id].bearers.empty()) continue;
    by_text_.Erase(name.word->spelling.text);
    entries_.Edit(name.word->id) = {};
  }
}

}  // namespace gramps_mcp::tree_service
