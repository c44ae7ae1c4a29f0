#include "write-service/plan/scans.h"

#include "common/model/records.h"
#include "common/uploads/file_type.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {

void ListScans(Draft& draft, const std::vector<PlannedOperation>& planned, v1::Plan& plan) {
  constexpr int kMaxScans = 10;
  Wording wording(draft);
  std::map<model::RecordKey, v1::Scan*> scans;
  const auto scan_of = [&](const model::RecordKey& key, const std::string& media) -> v1::Scan* {
    if (scans.contains(key)) return scans[key];
    const std::string_view type = model::As<model::Media>(draft.Current(key)).mime();
    if (plan.scans_size() == kMaxScans ||
        !(type.starts_with("image/") || type == uploads::kPdfType))
      return nullptr;
    v1::Scan* scan = scans[key] = plan.add_scans();
    scan->set_media(media);
    scan->set_title(wording.Title(key.type, draft.Current(key)));
    return scan;
  };
  for (const PlannedOperation& operation : planned) {
    if (operation.file) scan_of(operation.target, operation.file->id());
  }
  for (const PlannedOperation& operation : planned) {
    for (const auto link : model::As<model::AnyRecord>(operation.own.after).media()) {
      const model::RecordKey key{model::RecordType::kMedia, std::string(link.ref())};
      if (json::Holds(json::At(operation.own.before, field::kMediaList), link.fields.json()) ||
          draft.VisibilityOf(key) == model::Visibility::kHidden)
        continue;
      v1::Scan* scan = scan_of(key, key.handle);
      const Json& edges = link.fields[field::kRect].json();
      if (scan == nullptr || edges.empty()) continue;
      v1::Scan::Region& region = *scan->add_regions();
      region.set_label(wording.TypedLabel(operation.target));
      for (const Json& edge : edges) region.add_edges(static_cast<int>(json::Integer(edge)));
    }
  }
}

}  // namespace gramps_mcp::write_service
