#include "tree-service/toolsets/library/words.h"

#include <sqlite3.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "common/base/folding.h"
#include "tree-service/toolsets/library/snippet.h"

namespace gramps_mcp::tree_service::library {
namespace {

enum class Letter { kNone, kInWord, kWordByItself };

Letter LetterOf(UChar32 code) {
  if (code < 0x80) return code > 0 && absl::ascii_isalnum(code) ? Letter::kInWord : Letter::kNone;
  if ((U_GET_GC_MASK(code) & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) == 0) return Letter::kNone;
  // These scripts have no spaces, so their words are found as phrases.
  UErrorCode error = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(code, &error);
  return script == USCRIPT_HAN || script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA ||
                 script == USCRIPT_THAI
             ? Letter::kWordByItself
             : Letter::kInWord;
}

// Visits each folded word, with where it starts and ends, for as long as `visit` returns true.
void ForEachWord(std::string_view text,
                 absl::FunctionRef<bool(const std::string&, int32_t, int32_t)> visit) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto size = static_cast<int32_t>(text.size());
  const auto next_letter = [&](int32_t& at) {
    UChar32 code = 0;
    U8_NEXT(bytes, at, size, code);  // NOLINT: ICU's macro.
    return LetterOf(code);
  };
  for (int32_t end = 0; end < size;) {
    const int32_t start = end;
    const Letter first = next_letter(end);
    if (first == Letter::kNone) continue;
    for (int32_t ahead = end; first == Letter::kInWord && ahead < size;) {
      if (next_letter(ahead) != Letter::kInWord) break;
      end = ahead;
    }
    const std::string word = Fold(text.substr(start, end - start), Folding::kAllAccents);
    if (!word.empty() && !visit(word, start, end)) return;
  }
}

int Tokenize(Fts5Tokenizer* /*tokenizer*/, void* context, int /*flags*/, const char* text, int size,
             int (*emit)(void*, int, const char*, int, int, int)) {
  int code = SQLITE_OK;
  ForEachWord({text, static_cast<size_t>(size)},
              [&](const std::string& word, int32_t start, int32_t end) {
                code = emit(context, 0, word.data(), static_cast<int>(word.size()), start, end);
                return code == SQLITE_OK;
              });
  return code;
}

// FTS5's own `highlight` copies all that it has so far for each match.
void MarkMatches(const Fts5ExtensionApi* api, Fts5Context* row, sqlite3_context* result,
                 int /*count*/, sqlite3_value** arguments) {
  const int column = sqlite3_value_int(arguments[0]);
  const char* bytes = nullptr;
  int size = 0, matches = 0;
  api->xColumnText(row, column, &bytes, &size);
  api->xInstCount(row, &matches);
  enum class Place : char { kOutside, kFirst, kLater };  // Of a word, in a match.
  std::vector<Place> places;
  for (int match = 0, phrase = 0, in_column = 0, first = 0; match < matches; ++match) {
    if (api->xInst(row, match, &phrase, &in_column, &first) != SQLITE_OK || in_column != column)
      continue;
    const int end = first + std::max(1, api->xPhraseSize(row, phrase));
    places.resize(std::max<size_t>(places.size(), end));
    places[first] = std::max(places[first], Place::kFirst);
    std::fill(places.begin() + first + 1, places.begin() + end, Place::kLater);
  }
  const std::string_view text(bytes, size);
  std::string marked;
  size_t word = 0, copied = 0;
  ForEachWord(text, [&](const std::string& /*folded*/, int32_t start, int32_t end) {
    if (word == places.size()) return false;
    if (places[word++] == Place::kOutside) return true;
    const bool goes_on = places[word - 1] == Place::kLater;
    if (goes_on) marked.pop_back();
    marked += text.substr(copied, start - copied);
    if (!goes_on) marked += kMatchStart;
    (marked += text.substr(start, end - start)) += kMatchEnd;
    copied = end;
    return true;
  });
  marked += text.substr(copied);
  sqlite3_result_text(result, marked.data(), static_cast<int>(marked.size()), SQLITE_TRANSIENT);
}

}  // namespace

std::string SpacedWords(std::string_view text) {
  std::string words;
  ForEachWord(text, [&](const std::string& word, int32_t /*start*/, int32_t /*end*/) {
    absl::StrAppend(&words, words.empty() ? " " : "", word, " ");
    return true;
  });
  return words;
}

absl::Status AddWordTokenizer(store::Database& database) {
  // FTS5 hands out its API through a bound pointer, which SQLiteCpp cannot bind.
  fts5_api* api = nullptr;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database.connection().getHandle(), "SELECT fts5(?)", -1, &statement,
                         nullptr) == SQLITE_OK) {
    sqlite3_bind_pointer(statement, 1, static_cast<void*>(&api), "fts5_api_ptr", nullptr);
    sqlite3_step(statement);
  }
  sqlite3_finalize(statement);
  fts5_tokenizer tokenizer = {
      .xCreate =
          [](void* context, const char** /*arguments*/, int /*count*/, Fts5Tokenizer** made) {
            *made = static_cast<Fts5Tokenizer*>(context);  // It has no state, but may not be null.
            return SQLITE_OK;
          },
      .xDelete = [](Fts5Tokenizer* /*tokenizer*/) {},
      .xTokenize = Tokenize};
  if (api != nullptr &&
      api->xCreateTokenizer(api, "words", api, &tokenizer, nullptr) == SQLITE_OK &&
      api->xCreateFunction(api, "marked", nullptr, MarkMatches, nullptr) == SQLITE_OK)
    return absl::OkStatus();
  return absl::FailedPreconditionError("The server's SQLite was built without FTS5.");
}

}  // namespace gramps_mcp::tree_service::library
