#include "tree-service/toolsets/records/embeddings.h"

#include <cmath>
#include <fstream>
#include <numeric>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "common/base/crypto.h"
#include "common/base/log.h"
#include "common/catalog/progress.h"
#include "common/http/client.h"

namespace gramps_mcp::tree_service::records {
namespace {

constexpr absl::Duration kWorkPerCall = absl::Seconds(4);
constexpr absl::Duration kStoredFor = absl::Hours(24 * 90);
constexpr absl::Duration kLongestDownload = absl::Minutes(30);
constexpr size_t kMaxInMemory = 200'000;  // About 110 MB.
constexpr size_t kLargestModelFile = 200 << 20;

// The compiler turns this into vector instructions, on x86-64 and on arm64.
int DotProduct(const Embedding& a, const Embedding& b) {
  return std::inner_product(a.quantized.begin(), a.quantized.end(), b.quantized.begin(), 0);
}

}  // namespace

Embedding Embedding::Of(std::span<const float, kEmbeddingSize> values) {
  const float largest =
      std::abs(std::ranges::max(values, {}, [](float value) { return std::abs(value); }));
  Embedding embedding{};
  for (size_t at = 0; at < kEmbeddingSize && largest > 0; ++at)
    embedding.quantized[at] = static_cast<int8_t>(std::lround(values[at] / largest * INT8_MAX));
  return embedding;
}

std::vector<double> Embedding::CosinesTo(std::span<const Embedding> others) const {
  const double own_square = DotProduct(*this, *this);
  std::vector<double> cosines;
  cosines.reserve(others.size());
  for (const Embedding& other : others) {
    const double lengths = std::sqrt(own_square * DotProduct(other, other));
    cosines.push_back(lengths == 0 ? 0 : DotProduct(*this, other) / lengths);
  }
  return cosines;
}

absl::Status Embeddings::Download(const SentenceModel::File& file) {
  const std::filesystem::path target = options_.folder / file.path;
  std::error_code error;
  std::filesystem::create_directories(target.parent_path(), error);
  if (error) return absl::UnavailableError("the folder cannot be made");
  const std::string url = absl::StrCat(absl::StripSuffix(options_.hub, "/"), "/",
                                       SentenceModel::kName, "/resolve/main/", file.path);
  Log(Level::kInfo, "Downloading ", url);
  const Deadline deadline = Deadline::In(kLongestDownload, clock_).Until(stopping_.get_token());
  ASSIGN_OR_RETURN(
      const http::HttpReply reply,
      http::MakeHttpClient(options_.ca_file)
          ->Send({.url = url, .max_reply_bytes = kLargestModelFile, .follows_redirects = true},
                 deadline));
  if (reply.status != 200)
    return absl::UnavailableError(absl::StrCat("HTTP status ", reply.status));
  if (Sha256Hex(reply.body) != file.sha256)
    return absl::UnavailableError(
        "what came is damaged or another version: check HF_ENDPOINT and any proxy");
  // The rename keeps other processes from seeing half a file.
  const std::filesystem::path draft = target.parent_path() / RandomHex(8);
  const bool written = (std::ofstream(draft, std::ios::binary) << reply.body << std::flush).good();
  if (written) std::filesystem::rename(draft, target, error);
  if (written && !error) return absl::OkStatus();
  std::filesystem::remove(draft, error);
  return absl::UnavailableError("the folder cannot be written");
}

Embeddings::Loaded Embeddings::FetchAndLoad() {
  std::error_code ignored;
  for (const SentenceModel::File& file : SentenceModel::kFiles) {
    if (std::filesystem::exists(options_.folder / file.path, ignored)) continue;
    const absl::Status fetched =
        options_.folder.empty() ? absl::UnavailableError("there is no folder") : Download(file);
    if (fetched.ok()) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("Similarity needs the model ", SentenceModel::kName, ", and its ", file.path,
                     " could not be downloaded (", fetched.message(),
                     "). The operator can put it into the folder GRAMPS_MCP_MODEL_DIR."));
  }
  return SentenceModel::Load(options_.folder);
}

std::string Embeddings::Fingerprint() {
  const MutexLock lock(mutex_);
  if (fingerprint_.empty()) fingerprint_ = SentenceModel::FingerprintOf(options_.folder);
  return fingerprint_;
}

Embeddings::Loaded Embeddings::Model() {
  std::shared_future<Loaded> model;
  {
    const MutexLock lock(mutex_);
    if (!model_.valid()) model_ = std::async(std::launch::async, &Embeddings::FetchAndLoad, this);
    model = model_;
  }
  if (model.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
    return catalog::NotYet("The embedding model (90 MB) is being fetched and loaded", 0);
  if (const MutexLock lock(mutex_); !model.get().ok()) {
    model_ = {};  // The next call tries again, perhaps with other files.
    fingerprint_.clear();
  }
  return model.get();
}

absl::StatusOr<Embedding> Embeddings::LoadOrCompute(const store::Collection& collection,
                                                    const std::string& text,
                                                    store::Batch& to_store) {
  const store::StoreKey key{collection, absl::StrCat(Fingerprint(), ":", Sha256Hex(text))};
  Embedding embedding{};
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, store_.Get(key));
  if (stored && stored->size() == kEmbeddingSize) {
    std::ranges::copy(*stored, embedding.quantized.begin());
    return embedding;
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<SentenceModel> model, Model());
  ASSIGN_OR_RETURN(const auto values, model->Embed(text));
  embedding = Embedding::Of(values);
  to_store.Put(key, std::string(embedding.quantized.begin(), embedding.quantized.end()),
               kStoredFor);
  return embedding;
}

absl::StatusOr<std::vector<Embedding>> Embeddings::Of(const std::string& tree,
                                                      const std::vector<std::string>& texts) {
  const store::Collection collection = store::Collection::OfTree(tree, "embeddings");
  std::vector<Embedding> embeddings;
  embeddings.reserve(texts.size());
  absl::Duration worked;
  store::Batch to_store;
  const absl::Cleanup keep = [&] {
    if (!to_store.writes.empty())
      store_.Apply(to_store).IgnoreError();  // They can be worked out again.
  };
  for (const std::string& text : texts) {
    const std::string digest = Sha256(absl::StrCat(tree, "\n", text));
    if (const MutexLock lock(mutex_); in_memory_.contains(digest)) {
      embeddings.push_back(in_memory_.at(digest));
      continue;
    }
    if (worked > kWorkPerCall)
      return catalog::NotYet(
          "The records are being embedded",
          static_cast<double>(embeddings.size()) / static_cast<double>(texts.size()));
    const absl::Time start = clock_.TimeNow();
    ASSIGN_OR_RETURN(const Embedding embedding, LoadOrCompute(collection, text, to_store));
    worked += clock_.TimeNow() - start;
    const MutexLock lock(mutex_);
    if (in_memory_.size() >= kMaxInMemory) in_memory_.clear();
    embeddings.push_back(in_memory_[digest] = embedding);
  }
  return embeddings;
}

}  // namespace gramps_mcp::tree_service::records
