// Printed text in pictures, read by Tesseract's program.
#pragma once

#include <string>
#include <vector>

#include "common/base/deadline.h"

namespace gramps_mcp::tree_service::library {

struct OcrOptions {
  std::vector<std::string> languages;  // Tesseract's models, such as "eng". None turns it off.
  std::string models_directory;        // Empty for its own.
};

// Whether it is turned on and installed.
bool HasOcr(const OcrOptions& options);

// FAILED_PRECONDITION, with what to install, if it is turned on and it or a model is missing.
absl::Status CheckTesseract(const OcrOptions& options, const Deadline& deadline);

absl::StatusOr<std::string> RecogniseText(std::string_view pgm, const OcrOptions& options,
                                          const Deadline& deadline);

// The words of Tesseract's table of which it is sure enough, in their lines. A word that is broken
// at a line's end is joined, and the long s is an s.
std::string TextOfWordTable(std::string_view table);

}  // namespace gramps_mcp::tree_service::library
