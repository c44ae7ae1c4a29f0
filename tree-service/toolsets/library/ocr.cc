#include "tree-service/toolsets/library/ocr.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "re2/re2.h"
#include "tree-service/toolsets/library/subprocess.h"

namespace gramps_mcp::tree_service::library {
namespace {

// Confidences run to 100. On a page that is poor as a whole, as handwriting or a photograph is,
// short and doubtful words are noise.
constexpr double kLeastForPrintedPage = 55;
constexpr double kLeastForWord = 30;
constexpr double kLeastForWordOfPoorPage = 88;
constexpr size_t kShortestWordOfPoorPage = 4;

struct RecognisedWord {
  std::string line;  // Its block, paragraph and line.
  double confidence = 0;
  std::string_view text;
};

std::vector<RecognisedWord> WordsOfTable(std::string_view table) {
  std::vector<RecognisedWord> words;
  for (const std::string_view row : absl::StrSplit(table, '\n')) {
    const std::vector<std::string_view> cells = absl::StrSplit(row, '\t');
    if (cells.size() != 12 || cells[0] != "5") continue;
    RecognisedWord word{absl::StrCat(cells[2], ".", cells[3], ".", cells[4]), 0,
                        absl::StripAsciiWhitespace(cells[11])};
    if (absl::SimpleAtod(cells[10], &word.confidence) && !word.text.empty())
      words.push_back(std::move(word));
  }
  return words;
}

absl::StatusOr<ChildOutcome> RunTesseract(std::vector<std::string> arguments,
                                          std::string_view input, const OcrOptions& options,
                                          const Deadline& deadline) {
  const std::string program = FindInstalled({"tesseract"});
  if (program.empty()) {
    return absl::FailedPreconditionError(
        "Scans are not searched, because the server lacks Tesseract. Its operator can install "
        "tesseract-ocr, or set GRAMPS_MCP_OCR_LANGUAGES=off.");
  }
  if (!options.models_directory.empty())
    arguments.insert(arguments.end(), {"--tessdata-dir", options.models_directory});
  return RunChild({program, std::move(arguments), absl::Seconds(180)}, input, deadline);
}

absl::Status MissingModel(std::string_view name) {
  return absl::FailedPreconditionError(
      absl::StrCat("Tesseract lacks the model ", Quote(name),
                   " of GRAMPS_MCP_OCR_LANGUAGES. The server's operator must install it: Debian "
                   "calls it tesseract-ocr-",
                   name, "."));
}

}  // namespace

bool HasOcr(const OcrOptions& options) {
  return !options.languages.empty() && !FindInstalled({"tesseract"}).empty();
}

absl::Status CheckTesseract(const OcrOptions& options, const Deadline& deadline) {
  if (options.languages.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ChildOutcome child, RunTesseract({"--list-langs"}, "", options, deadline));
  const std::vector<std::string_view> installed = absl::StrSplit(child.output, '\n');
  for (const std::string& name : options.languages) {
    if (!absl::c_contains(installed, name)) return MissingModel(name);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> RecogniseText(std::string_view pgm, const OcrOptions& options,
                                          const Deadline& deadline) {
  ASSIGN_OR_RETURN(const ChildOutcome child,
                   RunTesseract({"stdin", "stdout", "-l", absl::StrJoin(options.languages, "+"),
                                 "-c", "tessedit_create_tsv=1"},
                                pgm, options, deadline));
  // It would go on with the other models, and the poorer text would be kept.
  if (std::string name; RE2::PartialMatch(child.errors, "Failed loading language '([^']*)'", &name))
    return MissingModel(name);
  if (!child.succeeded) return absl::DataLossError("Tesseract failed to read it.");
  return TextOfWordTable(child.output);
}

std::string TextOfWordTable(std::string_view table) {
  const std::vector<RecognisedWord> words = WordsOfTable(table);
  double sum = 0;
  for (const RecognisedWord& word : words) sum += word.confidence;
  const bool is_poor = sum < kLeastForPrintedPage * static_cast<double>(words.size());
  std::string text;
  for (std::string_view line; const RecognisedWord& word : words) {
    if (word.confidence < (is_poor ? kLeastForWordOfPoorPage : kLeastForWord) ||
        (is_poor && Characters(word.text) < kShortestWordOfPoorPage))
      continue;
    absl::StrAppend(&text, text.empty() ? "" : (word.line == line ? " " : "\n"), word.text);
    line = word.line;
  }
  // The model for Fraktur gives these signs for the ligatures ch and ck.
  static const LazyRE2 kCh = {R"((\pL)<h?)"}, kCk = {R"((\p{Ll})>k?)"};
  RE2::GlobalReplace(&text, *kCh, "\\1ch");
  RE2::GlobalReplace(&text, *kCk, "\\1ck");
  // Fraktur's hyphen is a double stroke, which is read as any of these.
  static const LazyRE2 kBrokenWord = {R"((\pL)[-=⸗¬]+\n(\p{Ll}\S*) ?)"};
  RE2::GlobalReplace(&text, *kBrokenWord, "\\1\\2\n");
  return absl::StrReplaceAll(absl::StripTrailingAsciiWhitespace(text),
                             {{"ſ", "s"}, {"\n\n", "\n"}});
}

}  // namespace gramps_mcp::tree_service::library
