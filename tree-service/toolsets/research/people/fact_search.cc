#include "tree-service/toolsets/research/people/fact_search.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "common/base/folding.h"
#include "common/base/text.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kQuotedFactBytes = 120;

std::vector<std::string> WordsOfFact(std::string_view folded) {
  // Chinese and Japanese have no spaces, so each of their characters is a word.
  static const LazyRE2 kWord = {R"((\p{Han}|(?:[^\PL\p{Han}]|[\pN\pM])+\*?))"};
  std::vector<std::string> words;
  for (std::string word; RE2::FindAndConsume(&folded, *kWord, &word);) words.push_back(word);
  return words;
}

// What every word that counts as `sought` begins with.
std::string_view StemOfSought(std::string_view sought) {
  return absl::StripSuffix(sought, sought.ends_with('*') ? "*" : (sought.size() > 3 ? "s" : ""));
}

bool CountsAsSought(std::string_view word, std::string_view sought) {
  word = absl::StripSuffix(word, "*");
  return absl::ConsumePrefix(&word, StemOfSought(sought)) &&
         (word.empty() || word == "s" || sought.ends_with('*'));
}

// Gramps can describe an event as "Birth of Cooper, Ann", which says nothing about a trade.
bool OnlyNamesPerson(std::string_view description, const Event& event, const Person& person) {
  return absl::ConsumePrefix(&description, event.type) && description.starts_with(" of ") &&
         absl::c_any_of(person.words, [&](const NameWord& word) {
           return absl::StrContains(description, word.written);
         });
}

}  // namespace

FactSearch::FactSearch(const Genealogy& tree, std::string_view text)
    : tree_(tree), words_(WordsOfFact(Fold(text, Folding::kAllAccents))) {
  for (const std::string& word : words_) letters_.Add(StemOfSought(word));
}

bool FactSearch::HasAll(std::string_view type, std::string_view value) const {
  const std::string folded = Fold(absl::StrCat(type, " ", value), Folding::kAllAccents);
  const auto may_have = [&](const std::string& word) {
    return absl::StrContains(folded, StemOfSought(word));
  };
  if (!absl::c_all_of(words_, may_have)) return false;
  const std::vector<std::string> words = WordsOfFact(folded);
  return absl::c_all_of(words_, [&](const std::string& sought) {
    return absl::c_any_of(words,
                          [&](const std::string& word) { return CountsAsSought(word, sought); });
  });
}

std::optional<FactSearch::Match> FactSearch::Find(PersonId id) const {
  const auto said = [](std::string_view type, std::string_view value) {
    return JoinPresent({std::string(type), Shorten(value, kQuotedFactBytes)}, ": ");
  };
  const auto in_attributes = [&](const Record& record) {
    for (const auto attribute : record.as<model::AnyRecord>().attributes()) {
      if (HasAll(attribute.type(), attribute.value()))
        return said(attribute.type(), attribute.value());
    }
    return std::string();
  };
  const Person& person = tree_[id];
  for (const EventId own : tree_.LifeEvents(id)) {
    const Event& event = tree_[own];
    if (!event.letters.MayInclude(letters_)) continue;
    std::string_view description = event.record->as<model::Event>().description();
    if (OnlyNamesPerson(description, event, person)) description = "";
    if (HasAll(event.type, description)) return Match{own, said(event.type, description)};
    if (const std::string words = in_attributes(*event.record); !words.empty())
      return Match{own, absl::StrCat(event.type, ", ", words)};
  }
  if (!person.letters.MayInclude(letters_)) return std::nullopt;
  if (std::string words = in_attributes(*person.record); !words.empty())
    return Match{std::nullopt, std::move(words)};
  return std::nullopt;
}

}  // namespace gramps_mcp::tree_service::research
