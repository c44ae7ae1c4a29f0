#pragma once

#include <set>
#include <vector>

#include "tree-service/snapshot/snapshot.h"

namespace gramps_mcp::tree_service::library {

// The media, citations and sources that a record belongs to.
class Provenance {
 public:
  struct Reference {
    const Record* source;
    const Record* citation;  // May be null.
  };

  Provenance(const Snapshot& records, const Record& record) : records_(records) { Add(record); }

  // The record itself, and all that it belongs to.
  const std::vector<const Record*>& holders() const { return holders_; }

  // The ways to cite the record.
  const std::vector<Reference>& references() const { return references_; }

 private:
  void Add(const Record& record);

  const Snapshot& records_;
  std::set<const Record*> seen_;
  std::vector<const Record*> holders_;
  std::vector<Reference> references_;
};

// A note of the type Transcript belongs to the media that have it, and to those of the citations
// that have it. These two lead from either to the other.
std::vector<const Record*> ScansOf(const Snapshot& records, const Record& note);
std::vector<const Record*> TranscriptsOf(const Snapshot& records, const Record& media);

}  // namespace gramps_mcp::tree_service::library
