#pragma once

#include <string_view>

#include "common/model/date.h"

namespace gramps_mcp::model {

// Reads a date as genealogists write it. Never guesses and never drops a word: INVALID_ARGUMENT
// says whether the text is ambiguous, impossible, incomplete or not understood, and why.
absl::StatusOr<Date> ParseDate(std::string_view text);

}  // namespace gramps_mcp::model
