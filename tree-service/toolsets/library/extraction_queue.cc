#include "tree-service/toolsets/library/extraction_queue.h"

namespace gramps_mcp::tree_service::library {
namespace {

absl::Duration TimeToRemember(const absl::Status& failure) {
  if (absl::IsDataLoss(failure) || absl::IsResourceExhausted(failure) ||
      absl::IsUnimplemented(failure))
    return absl::Hours(1);
  return absl::IsNotFound(failure) ? absl::Minutes(1) : absl::Seconds(10);
}

}  // namespace

ExtractionQueue::~ExtractionQueue() {
  const MutexLock lock(mutex_);
  stopping_.request_stop();
  changed_.NotifyAll();
}

bool ExtractionQueue::HasText(const Record& media) const {
  const FileKind kind = KindOf(media);
  return kind == FileKind::kImage ? files_.reads_scans() : kind != FileKind::kOther;
}

ExtractionQueue::Lane& ExtractionQueue::LaneOf(const MediaFile& file, Priority priority) {
  return lanes_[2 * static_cast<size_t>(priority) + (file.batch_start > 0 ? 1 : 0)];
}

FileText ExtractionQueue::Read(const MediaFile& file, PageRange range, Priority priority) {
  // An image has no text of its own, and its first batch says how many pages it has.
  const bool is_image = file.kind == FileKind::kImage;
  const MediaFile first = is_image ? files_.BatchWith(1, file) : file;
  absl::StatusOr<std::optional<Document>> own =
      Get(first, is_image ? PageRange() : range, priority);
  if (!own.ok()) return {.failure = own.status()};
  if (!own->has_value()) return {.waiting = {first}};
  FileText text{*std::move(own)};
  if (file.kind == FileKind::kText || !files_.reads_scans()) return text;
  std::vector<std::string>& pages = text.document->pages;
  pages.resize(std::max(0, std::min(range.last, text.document->page_count) - range.first + 1));
  std::map<int, std::vector<int>> empty_by_batch;
  for (int page = range.first; page < range.first + std::ssize(pages); ++page) {
    if (pages[page - range.first].empty())
      empty_by_batch[(page - 1) / kPagesPerBatch].push_back(page);
  }
  for (const std::vector<int>& wanted : std::views::values(empty_by_batch))
    AddBatch(files_.BatchWith(wanted.front(), file), wanted, range.first, priority, text);
  return text;
}

void ExtractionQueue::AddBatch(const MediaFile& batch, const std::vector<int>& wanted,
                               int first_page, Priority priority, FileText& text) {
  const absl::StatusOr<std::optional<Document>> read = Get(batch, {1, kPagesPerBatch}, priority);
  if (!read.ok()) return text.failure.Update(read.status());
  if (!read->has_value()) {
    text.unread.insert(wanted.begin(), wanted.end());
    return text.waiting.push_back(batch);
  }
  for (const int page : wanted) {
    const size_t at = page - batch.batch_start;
    if (at >= (*read)->pages.size() || (*read)->pages[at].empty()) continue;
    text.document->pages[page - first_page] = (*read)->pages[at];
    text.machine_read.insert(page);
  }
}

absl::StatusOr<std::optional<Document>> ExtractionQueue::Get(const MediaFile& file, PageRange range,
                                                             Priority priority) {
  ASSIGN_OR_RETURN(std::optional<Document> document, cache_.Get(file.content_key, range));
  if (document) return document;
  const MutexLock lock(mutex_);
  RETURN_IF_ERROR(RecentFailure(file));
  Lane& lane = LaneOf(file, priority);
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
    while (LaneOf(file, priority).record_keys.contains(file.record_key)) {
      if (!deadline.Check().ok()) return;
      changed_.Wait(mutex_, deadline);
    }
  }
}

void ExtractionQueue::Work(Lane& lane) {
  std::optional<HeldFile> held;
  while (const std::optional<MediaFile> file = TakeNext(lane)) {
    const absl::Status status = ExtractOnce(*file, held ? *held : held.emplace());
    const MutexLock lock(mutex_);
    const absl::Time now = clock_.TimeNow();
    if (!status.ok()) failures_.try_emplace(file->record_key, status, now + TimeToRemember(status));
    if (lane.by_tree.empty()) {
      std::erase_if(failures_, [&](const auto& failure) { return failure.second.until < now; });
      held.reset();
    }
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
absl::Status ExtractionQueue::ExtractOnce(const MediaFile& file, HeldFile& held) {
  {
    const MutexLock lock(mutex_);
    RETURN_IF_ERROR(RecentFailure(file));
  }
  ASSIGN_OR_RETURN(const std::optional<Document> known, cache_.Get(file.content_key, {}));
  if (known) return absl::OkStatus();
  const Deadline until_stopped = Deadline::Never(clock_).Until(stopping_.get_token());
  ASSIGN_OR_RETURN(const Document document, files_.Extract(file, held, until_stopped));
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
