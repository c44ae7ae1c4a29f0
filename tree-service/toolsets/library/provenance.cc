#include "tree-service/toolsets/library/provenance.h"

namespace gramps_mcp::tree_service::library {

namespace {

bool IsTranscript(const Record& record) {
  return record.type() == model::RecordType::kNote &&
         record.as<model::Note>().type() == "Transcript";
}

void AddOnce(const Record* record, std::vector<const Record*>& records) {
  if (record != nullptr && std::ranges::count(records, record) == 0) records.push_back(record);
}

}  // namespace

std::vector<const Record*> ScansOf(const Snapshot& records, const Record& note) {
  std::vector<const Record*> scans;
  if (!IsTranscript(note)) return scans;
  for (const Record* holder : records.Referrers(note.handle())) {
    if (holder->type() == model::RecordType::kMedia) AddOnce(holder, scans);
    if (holder->type() != model::RecordType::kCitation) continue;
    for (const auto link : holder->as<model::Citation>().media())
      AddOnce(records.Find(model::RecordType::kMedia, link.ref()).get(), scans);
  }
  return scans;
}

std::vector<const Record*> TranscriptsOf(const Snapshot& records, const Record& media) {
  std::vector<const Record*> holders = records.Referrers(media.handle()), notes;
  std::erase_if(
      holders, [](const Record* holder) { return holder->type() != model::RecordType::kCitation; });
  holders.insert(holders.begin(), &media);
  for (const Record* holder : holders) {
    for (const std::string_view handle : holder->as<model::AnyRecord>().notes()) {
      const SharedRecord& note = records.Find(model::RecordType::kNote, handle);
      if (note && IsTranscript(*note)) AddOnce(note.get(), notes);
    }
  }
  return notes;
}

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
