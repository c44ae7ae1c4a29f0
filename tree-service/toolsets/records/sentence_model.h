#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string_view>

#include "common/base/status.h"

namespace gramps_mcp::tree_service::records {

inline constexpr size_t kEmbeddingSize = 384;

// all-MiniLM-L6-v2 on ONNX Runtime. Safe for concurrent use.
class SentenceModel {
 public:
  static constexpr std::string_view kName = "Xenova/all-MiniLM-L6-v2";
  static constexpr std::array<std::string_view, 2> kFiles = {"vocab.txt", "onnx/model.onnx"};

  // `folder` holds `kFiles`.
  static absl::StatusOr<std::unique_ptr<SentenceModel>> Load(const std::filesystem::path& folder);

  virtual ~SentenceModel() = default;

  // It reads about the first 200 words.
  virtual absl::StatusOr<std::array<float, kEmbeddingSize>> Embed(std::string_view text) = 0;
};

}  // namespace gramps_mcp::tree_service::records
