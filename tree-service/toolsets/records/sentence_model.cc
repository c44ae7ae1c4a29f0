#include "tree-service/toolsets/records/sentence_model.h"

#define ORT_API_MANUAL_INIT
#include <onnxruntime_cxx_api.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <fstream>
#include <sstream>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "common/base/crypto.h"
#include "common/base/text.h"
#include "common/port/shared_library.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr size_t kMaxTokens = 256;  // What the model was trained on.
constexpr size_t kMaxBytesRead = 8192;

// As BERT wants them: lower case, no accents, and each mark and each Han character on its own.
std::vector<std::string> BertWords(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  const icu::UnicodeString letters = icu::Normalizer2::getNFDInstance(error)->normalize(
      icu::UnicodeString::fromUTF8(LowerCase(text.substr(0, kMaxBytesRead))), error);
  std::vector<std::string> words(1);
  for (int32_t at = 0; at < letters.length(); at = letters.moveIndex32(at, 1)) {
    const UChar32 letter = letters.char32At(at);
    const bool space = u_isUWhiteSpace(letter);
    const bool alone = u_ispunct(letter) || (letter < 128 && absl::ascii_ispunct(letter)) ||
                       uscript_hasScript(letter, USCRIPT_HAN);
    if (space || alone) words.emplace_back();
    if (space || (U_GET_GC_MASK(letter) & (U_GC_MN_MASK | U_GC_C_MASK)) != 0) continue;
    icu::UnicodeString(letter).toUTF8String(words.back());
    if (alone) words.emplace_back();
  }
  std::erase(words, "");
  return words;
}

class WordPieces {
 public:
  explicit WordPieces(const std::filesystem::path& vocabulary) {
    std::ifstream file(vocabulary);
    int64_t number = 0;
    for (std::string line; std::getline(file, line);)
      numbers_.emplace(absl::StripTrailingAsciiWhitespace(line), number++);
  }

  bool ok() const {
    return numbers_.contains("[CLS]") && numbers_.contains("[SEP]") && numbers_.contains("[UNK]");
  }

  std::vector<int64_t> Of(std::string_view text) const {
    std::vector<int64_t> tokens = {numbers_.at("[CLS]")};
    for (const std::string& word : BertWords(text))
      std::ranges::copy(OfWord(word), std::back_inserter(tokens));
    tokens.resize(std::min(tokens.size(), kMaxTokens - 1));
    tokens.push_back(numbers_.at("[SEP]"));
    return tokens;
  }

 private:
  // The longest known piece first.
  std::vector<int64_t> OfWord(std::string_view word) const {
    constexpr size_t kLongestWord = 100;
    std::vector<int64_t> pieces;
    for (size_t length = word.size(); !word.empty();) {
      if (length == 0 || length > kLongestWord) return {numbers_.at("[UNK]")};
      const auto piece =
          numbers_.find(absl::StrCat(pieces.empty() ? "" : "##", word.substr(0, length--)));
      if (piece == numbers_.end()) continue;
      pieces.push_back(piece->second);
      word.remove_prefix(length + 1);
      length = word.size();
    }
    return pieces;
  }

  absl::flat_hash_map<std::string, int64_t> numbers_;
};

// The library is large and only similarity needs it, so the program is not linked with it.
absl::Status LoadOnnxRuntime() {
  ASSIGN_OR_RETURN(void* entry, port::LoadSymbol("libonnxruntime.so.1", "OrtGetApiBase"));
  const OrtApi* api = reinterpret_cast<decltype(&OrtGetApiBase)>(entry)()->GetApi(ORT_API_VERSION);
  if (api == nullptr) return absl::FailedPreconditionError("it is too old");
  Ort::InitApi(api);
  return absl::OkStatus();
}

// Calls run side by side instead, and no idle pool spins.
Ort::SessionOptions OnOneThread() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  return options;
}

class OnnxModel final : public SentenceModel {
 public:
  OnnxModel(WordPieces pieces, const std::filesystem::path& file)
      : pieces_(std::move(pieces)), session_(environment_, file.c_str(), OnOneThread()) {}

  absl::StatusOr<std::array<float, kEmbeddingSize>> Embed(std::string_view text) override try {
    std::vector<int64_t> tokens = pieces_.Of(text);
    std::vector<int64_t> attended(tokens.size(), 1), segments(tokens.size(), 0);
    const std::array<int64_t, 2> shape = {1, std::ssize(tokens)};
    const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
    const auto tensor = [&](std::vector<int64_t>& values) {
      return Ort::Value::CreateTensor<int64_t>(memory, values.data(), values.size(), shape.data(),
                                               shape.size());
    };
    const std::array<Ort::Value, 3> inputs = {tensor(tokens), tensor(attended), tensor(segments)};
    constexpr std::array kInputNames = {"input_ids", "attention_mask", "token_type_ids"};
    const char* output_name = "last_hidden_state";
    const std::vector<Ort::Value> outputs = session_.Run(
        Ort::RunOptions(), kInputNames.data(), inputs.data(), inputs.size(), &output_name, 1);
    const size_t count = outputs[0].GetTensorTypeAndShapeInfo().GetElementCount();
    if (count != tokens.size() * kEmbeddingSize)
      return absl::FailedPreconditionError("The model in GRAMPS_MCP_MODEL_DIR is another one.");
    std::array<float, kEmbeddingSize> sum{};  // Points the same way as the mean.
    const float* states = outputs[0].GetTensorData<float>();
    for (size_t at = 0; at < count; ++at) sum[at % kEmbeddingSize] += states[at];
    return sum;
  } catch (const Ort::Exception& failure) {
    return absl::InternalError(absl::StrCat("The embedding model failed: ", failure.what()));
  }

 private:
  const WordPieces pieces_;
  Ort::Env environment_{ORT_LOGGING_LEVEL_FATAL};
  Ort::Session session_;
};

}  // namespace

std::string SentenceModel::FingerprintOf(const std::filesystem::path& folder) {
  std::string digests;
  for (const File& file : kFiles) {
    std::ostringstream content;
    const bool is_there =
        !folder.empty() && content << std::ifstream(folder / file.path, std::ios::binary).rdbuf();
    digests += is_there ? Sha256Hex(content.view()) : file.sha256;
  }
  return Sha256Hex(digests).substr(0, 16);
}

absl::StatusOr<std::unique_ptr<SentenceModel>> SentenceModel::Load(
    const std::filesystem::path& folder) {
  static const absl::Status kRuntime = LoadOnnxRuntime();
  RETURN_IF_ERROR(Prefixed(kRuntime, "Similarity needs ONNX Runtime, which cannot be loaded: "));
  const auto damaged = [](std::string_view file) {
    return absl::FailedPreconditionError(
        absl::StrCat("The file ", file,
                     " in GRAMPS_MCP_MODEL_DIR is damaged. "
                     "Once it is deleted, it is downloaded again."));
  };
  WordPieces pieces(folder / kFiles[0].path);
  if (!pieces.ok()) return damaged(kFiles[0].path);
  try {
    return std::make_unique<OnnxModel>(std::move(pieces), folder / kFiles[1].path);
  } catch (const Ort::Exception&) {
    return damaged(kFiles[1].path);
  }
}

}  // namespace gramps_mcp::tree_service::records
