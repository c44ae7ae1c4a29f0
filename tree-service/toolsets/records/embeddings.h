#pragma once

#include <future>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "common/base/clock.h"
#include "common/base/deadline.h"
#include "common/base/mutex.h"
#include "common/store/store.h"
#include "tree-service/toolsets/records/sentence_model.h"

namespace gramps_mcp::tree_service::records {

// The folder that holds the model, and the hub from which a missing file is downloaded.
struct ModelOptions {
  std::filesystem::path folder;
  std::string hub;
  std::string ca_file;
};

// A text's vector, quantized to one byte for each dimension. That changes a cosine by about 0.001.
struct Embedding {
  static Embedding Of(std::span<const float, kEmbeddingSize> values);

  // The cosine to each of `others`.
  std::vector<double> CosinesTo(std::span<const Embedding> others) const;

  std::array<int8_t, kEmbeddingSize> quantized;
};

// Embeds each text once: what it has worked out stays in memory and, for a while, in the Store. The
// model is downloaded and loaded when first needed. Safe for concurrent use.
class Embeddings {
 public:
  // `store` and `clock` must outlive this object.
  Embeddings(ModelOptions options, store::Store& store, Clock& clock)
      : options_(std::move(options)), store_(store), clock_(clock) {}
  ~Embeddings() { stopping_.request_stop(); }

  // Works for a few seconds at most, and then fails with `NotYet`. What it has done by then is
  // kept.
  absl::StatusOr<std::vector<Embedding>> Of(const std::string& tree,
                                            const std::vector<std::string>& texts);

 private:
  using Loaded = absl::StatusOr<std::shared_ptr<SentenceModel>>;

  std::string Fingerprint();
  Loaded Model();
  Loaded FetchAndLoad();
  absl::Status Download(const SentenceModel::File& file);
  absl::StatusOr<Embedding> LoadOrCompute(const store::Collection& collection,
                                          const std::string& text, store::Batch& to_store);

  const ModelOptions options_;
  store::Store& store_;
  Clock& clock_;
  std::stop_source stopping_;
  Mutex mutex_;
  absl::flat_hash_map<std::string, Embedding> in_memory_ ABSL_GUARDED_BY(mutex_);
  std::string fingerprint_ ABSL_GUARDED_BY(mutex_);
  std::shared_future<Loaded> model_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service::records
