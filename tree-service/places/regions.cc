#include "tree-service/places/regions.h"

#include <unicode/locid.h>

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "common/base/table_text.h"
#include "common/base/text.h"

namespace gramps_mcp::tree_service::places {
namespace {

constexpr std::string_view kRegionsTable =
#include "regions.inc"
    ;

// The languages in which countries are known. Each costs some milliseconds at the first use.
constexpr std::string_view kLanguages =
    "en de fr es it pt nl sv da nb fi is pl cs sk hu ro hr sl sq lt lv et ca eu gl cy ga gd br fy "
    "lb af tr id vi ru uk bg sr el he";

std::string KeyOf(std::string_view name) { return absl::StrJoin(PlaceWords(name), " "); }

class Gazetteer {
 public:
  Gazetteer() {
    const Region* parent = nullptr;
    for (std::string_view line : TableLines(kRegionsTable)) {
      if (absl::ConsumeSuffix(&line, ":")) {
        parent = line.empty() ? nullptr : &RegionNamed(line, nullptr);
        continue;
      }
      for (const std::string_view names : absl::StrSplit(line, ';')) AddRegion(names, parent);
    }
    AddCountries();
  }

  RegionNames Find(std::string_view key) const {
    if (const auto found = by_key_.find(key); found != by_key_.end()) return found->second;
    if (!key.ends_with("shire")) return {};
    for (const std::string& shire : shires_) {
      if (shire[0] == key[0] && EditDistance(shire, key) <= (key.size() < 13 ? 1 : 2))
        return by_key_.at(shire);
    }
    return {};
  }

 private:
  const Region& RegionNamed(std::string_view name, const Region* parent) {
    for (const RegionName& known : by_key_[KeyOf(name)]) {
      if (parent == nullptr && known.is_certain && !known.is_foreign) return *known.region;
    }
    return regions_.emplace_back(std::string(name), parent);
  }

  void AddRegion(std::string_view names, const Region* parent) {
    const Region* region = nullptr;
    for (std::string_view name : absl::StrSplit(names, '=')) {
      const bool is_certain = !absl::ConsumePrefix(&name, "?");
      if (region == nullptr) region = &RegionNamed(name, parent);
      by_key_[KeyOf(name)].push_back({region, is_certain, false});
      if (name.ends_with("shire")) shires_.push_back(KeyOf(name));
    }
  }

  void AddCountries() {
    absl::flat_hash_map<std::string_view, const Region*> by_code;
    WordSet seen;
    std::deque<std::string> names;
    for (const std::string_view language : absl::StrSplit(kLanguages, ' ')) {
      const icu::Locale locale(std::string(language).c_str());
      for (const char* const* code = icu::Locale::getISOCountries(); *code != nullptr; ++code) {
        icu::UnicodeString shown;
        icu::Locale("", *code).getDisplayCountry(locale, shown).toUTF8String(names.emplace_back());
        if (names.back() == *code || !seen.insert(names.back()).second) continue;
        const Region*& country = by_code[*code];
        if (country == nullptr) country = &RegionNamed(names.back(), nullptr);
        // A name that we have already, such as Georgia, keeps its meaning.
        RegionNames& known = by_key_[KeyOf(names.back())];
        if (known.empty()) known.push_back({country, true, language != "en"});
      }
    }
  }

  std::deque<Region> regions_;
  absl::flat_hash_map<std::string, RegionNames> by_key_;
  std::vector<std::string> shires_;
};

}  // namespace

std::vector<std::string> PlaceWords(std::string_view text) {
  static const absl::flat_hash_map<std::string_view, std::string_view> kInFull = {
      {"saint", "st"}, {"sainte", "st"}, {"ste", "st"},  {"sankt", "st"}, {"mt", "mount"},
      {"ft", "fort"},  {"n", "north"},   {"s", "south"}, {"e", "east"},   {"w", "west"},
      {"no", "north"}, {"so", "south"},  {"and", ""}};
  std::vector<std::string> words;
  bool in_initials = false;
  for (std::string& word : PlainWords(text)) {
    const bool is_initial = word.size() == 1 && absl::ascii_isalpha(word[0]);
    if (std::exchange(in_initials, is_initial) && is_initial) {
      words.back() += word;  // "U.S.A."
    } else {
      words.push_back(std::move(word));
    }
  }
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    if (const auto full = kInFull.find(words[at]); full != kInFull.end()) words[at] = full->second;
  }
  std::erase(words, "");
  return words;
}

RegionNames RegionsCalled(std::string_view key) {
  static const Gazetteer kGazetteer;
  return kGazetteer.Find(key);
}

}  // namespace gramps_mcp::tree_service::places
