#include "tree-service/toolsets/library/extraction_queue.h"

namespace gramps_mcp::tree_service::library {
namespace {

absl::Duration TimeToRemember(const absl::Status& failure) {
  if (absl::IsDataLoss(failure) || absl::IsResourceExhausted(failure)) return absl::Hours(1);
  return absl::IsNotFound(failure) ? absl::Minutes(1) : absl::Seconds(10);
}

}  // namespace

ExtractionQueue::~ExtractionQueue() {
  const MutexLock lock(mutex_);
  stopping_.request_stop();
  changed_.NotifyAll();
}

absl::StatusOr<std::optional<Document>> ExtractionQueue::Get(const MediaFile& file, PageRange range,
                                                             Priority priority) {
  ASSIGN_OR_RETURN(std::optional<Document> document, cache_.Get(file.content_key, range));
  if (document) return document;
  const MutexLock lock(mutex_);
  RETURN_IF_ERROR(RecentFailure(file));
  Lane& lane = lanes_[static_cast<size_t>(priority)];
  if (lane.record_keys.insert(file.record_key).second) {
    lane.by_tree[file.tree].push_back(file);
    if (!lane.thread.joinable()) lane.thread = std::jthread([this, &lane] { Work(lane); });
    changed_.NotifyAll();
  }
  return std::nullopt;
}

void ExtractionQueue::Await(const std::vector<MediaFile>& files, Priority priority,
                            const Deadline& deadline) {
  const MutexLock lock(mutex_);
  for (const MediaFile& file : files) {
    while (lanes_[static_cast<size_t>(priority)].record_keys.contains(file.record_key)) {
      if (!deadline.Check().ok()) return;
      changed_.Wait(mutex_, deadline);
    }
  }
}

void ExtractionQueue::Work(Lane& lane) {
  while (const std::optional<MediaFile> file = TakeNext(lane)) {
    const absl::Status status = ExtractOnce(*file);
    const MutexLock lock(mutex_);
    const absl::Time now = clock_.TimeNow();
    if (!status.ok()) failures_.try_emplace(file->record_key, status, now + TimeToRemember(status));
    if (lane.by_tree.empty())
      std::erase_if(failures_, [&](const auto& failure) { return failure.second.until < now; });
    extracting_.erase(file->content_key);
    lane.record_keys.erase(file->record_key);
    changed_.NotifyAll();
  }
}

std::optional<MediaFile> ExtractionQueue::TakeNext(Lane& lane) {
  const MutexLock lock(mutex_);
  while (!stopping_.stop_requested()) {
    auto next = lane.by_tree.upper_bound(lane.last_tree);
    if (next == lane.by_tree.end()) next = lane.by_tree.begin();
    if (next == lane.by_tree.end() ||
        !extracting_.insert(next->second.front().content_key).second) {
      changed_.Wait(mutex_, absl::InfiniteDuration());
      continue;
    }
    MediaFile file = std::move(next->second.front());
    next->second.pop_front();
    if (next->second.empty()) lane.by_tree.erase(next);
    lane.last_tree = file.tree;
    return file;
  }
  return std::nullopt;
}

// While the file waited, the other lane or another process may have dealt with it.
absl::Status ExtractionQueue::ExtractOnce(const MediaFile& file) {
  {
    const MutexLock lock(mutex_);
    RETURN_IF_ERROR(RecentFailure(file));
  }
  ASSIGN_OR_RETURN(const std::optional<Document> known, cache_.Get(file.content_key, {}));
  if (known) return absl::OkStatus();
  const Deadline until_stopped = Deadline::Never(clock_).Until(stopping_.get_token());
  ASSIGN_OR_RETURN(const Document document, files_.Extract(file, until_stopped));
  return cache_.Put(file.content_key, document);
}

absl::Status ExtractionQueue::RecentFailure(const MediaFile& file) {
  const auto failure = failures_.find(file.record_key);
  if (failure == failures_.end()) return absl::OkStatus();
  if (clock_.TimeNow() < failure->second.until) return failure->second.status;
  failures_.erase(failure);
  return absl::OkStatus();
}

}  // namespace gramps_mcp::tree_service::library
