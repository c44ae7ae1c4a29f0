#pragma once

#include "common/catalog/paging.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service::research {

inline constexpr int kUsualDossierSections = 30;

// A family group sheet in Markdown, as `dossier`. It has a section for each person and each couple.
// `paging` selects among these, and each page has its own footnotes.
Json Dossier(const Genealogy& tree, const Record& person_or_family, const catalog::Paging& paging);

}  // namespace gramps_mcp::tree_service::research
