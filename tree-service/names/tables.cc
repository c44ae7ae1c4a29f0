#include "tree-service/names/tables.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/base/table_text.h"

namespace gramps_mcp::tree_service::names {
namespace {

constexpr std::string_view kGivenNames =
#include "given_names.inc"
    ;
constexpr std::string_view kTitles =
#include "titles.inc"
    ;

// The ending of a Latin case, and that of the nominative.
constexpr std::pair<std::string_view, std::string_view> kLatinCases[] = {
    {"i", "us"},  {"o", "us"},  {"um", "us"}, {"ae", "a"},  {"am", "a"}, {"ae", "as"}, {"am", "as"},
    {"is", "es"}, {"em", "es"}, {"e", "es"},  {"em", "is"}, {"is", ""},  {"em", ""}};

const absl::flat_hash_map<std::string, NameForms>& FormsBySpelling() {
  static const auto kForms = [] {
    absl::flat_hash_map<std::string, NameForms> forms;
    for (uint16_t name = 0; const std::string_view line : TableLines(kGivenNames)) {
      bool is_pet = false;
      for (const std::string_view word : absl::StrSplit(line, ' ')) {
        is_pet |= word == "|";
        if (word != "|") forms[Simplified(word)].push_back({name, is_pet});
      }
      ++name;
    }
    return forms;
  }();
  return kForms;
}

}  // namespace

std::string Simplified(std::string_view word) {
  std::string simple = absl::StrReplaceAll(
      word,
      {{"ae", "a"}, {"oe", "o"}, {"ue", "u"}, {"ph", "f"}, {"ck", "k"}, {"y", "i"}, {"w", "v"}});
  simple.erase(std::ranges::unique(simple).begin(), simple.end());
  return simple.starts_with("mc") ? "mac" + simple.substr(2) : simple;
}

NameForms FormsOf(std::string_view word) {
  constexpr size_t kShortestStem = 3;
  const auto& forms = FormsBySpelling();
  if (const auto found = forms.find(Simplified(word)); found != forms.end()) return found->second;
  for (const auto& [ending, nominative] : kLatinCases) {
    std::string_view stem = word;
    if (!absl::ConsumeSuffix(&stem, ending) || stem.size() < kShortestStem) continue;
    const auto found = forms.find(Simplified(absl::StrCat(stem, nominative)));
    if (found != forms.end()) return found->second;
  }
  return {};
}

std::string_view TitleOf(std::string_view word) {
  static const auto kInEnglish = [] {
    absl::flat_hash_map<std::string_view, std::string_view> titles;
    for (const std::string_view line : TableLines(kTitles)) {
      for (const std::string_view form : absl::StrSplit(line, ' '))
        titles[form] = line.substr(0, line.find(' '));
    }
    return titles;
  }();
  const auto found = kInEnglish.find(word);
  return found == kInEnglish.end() ? "" : found->second;
}

}  // namespace gramps_mcp::tree_service::names
