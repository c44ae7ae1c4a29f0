// PDF files, read by Poppler's programs. Without those, everything fails as `CheckPoppler` does.
#pragma once

#include "tree-service/toolsets/library/document.h"
#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

// FAILED_PRECONDITION, with what to install, if one of the programs is missing.
absl::Status CheckPoppler();

absl::StatusOr<Document> DocumentOfPdf(std::string_view file, const Deadline& deadline);

absl::StatusOr<int> CountPdfPages(std::string_view file, const Deadline& deadline);

// In grey, as a PGM file. Empty if the page has a text of its own.
absl::StatusOr<std::string> PdfPageForOcr(std::string_view file, int page,
                                          const Deadline& deadline);

// Drawn at whatever resolution makes `region` fill the picture.
absl::StatusOr<Picture> PictureOfPdf(std::string_view file, int page, const Region& region,
                                     const Deadline& deadline);

}  // namespace gramps_mcp::tree_service::library
