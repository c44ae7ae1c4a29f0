// Image files, read by ImageMagick's program. Without it, everything fails as `CheckImageMagick`
// does.
#pragma once

#include "tree-service/toolsets/library/picture.h"

namespace gramps_mcp::tree_service::library {

// FAILED_PRECONDITION, with what to install, if it is missing.
absl::Status CheckImageMagick();

absl::StatusOr<int> CountImagePages(std::string_view file, const Deadline& deadline);

// Upright, on white, and in its true proportions.
absl::StatusOr<Picture> PictureOfImage(std::string_view file, int page, const Region& region,
                                       const Deadline& deadline);

// The same in grey, as a PGM file.
absl::StatusOr<std::string> ImagePageForOcr(std::string_view file, int page,
                                            const Deadline& deadline);

}  // namespace gramps_mcp::tree_service::library
