#include "tree-service/toolsets/library/provenance.h"

namespace gramps_mcp::tree_service::library {

void Provenance::Add(const Record& record) {
  if (!seen_.insert(&record).second) return;
  holders_.push_back(&record);
  if (record.type() == model::RecordType::kSource) return references_.push_back({&record, nullptr});
  if (record.type() == model::RecordType::kCitation) {
    const SharedRecord& source =
        records_.Find(model::RecordType::kSource, record.as<model::Citation>().source());
    if (!source) return;
    if (seen_.insert(source.get()).second) holders_.push_back(source.get());
    return references_.push_back({source.get(), &record});
  }
  // Referrers lists citations before sources, so the more precise references come first.
  for (const Record* from : records_.Referrers(record.handle())) {
    if (from->type() == model::RecordType::kCitation ||
        from->type() == model::RecordType::kSource || from->type() == model::RecordType::kMedia) {
      Add(*from);
    }
  }
  for (const std::string_view handle : record.as<model::AnyRecord>().citations()) {
    if (const SharedRecord& citation = records_.Find(model::RecordType::kCitation, handle))
      Add(*citation);
  }
}

}  // namespace gramps_mcp::tree_service::library
