#pragma once

#include <atomic>
#include <deque>
#include <set>
#include <thread>

#include "tree-service/toolsets/library/media_files.h"
#include "tree-service/toolsets/library/text_cache.h"

namespace gramps_mcp::tree_service::library {

// The text of media files, which is extracted in the background, once for each content. Safe for
// concurrent use.
class ExtractionQueue {
 public:
  // Each has its own thread, so that a file which a caller requested never waits for indexing.
  enum class Priority { kRequested, kIndexing };

  // `files` and `clock` must outlive this object.
  ExtractionQueue(MediaFiles& files, std::filesystem::path cache_directory, Clock& clock)
      : files_(files), clock_(clock), cache_(std::move(cache_directory), clock) {}
  ~ExtractionQueue();

  // If the text has not been extracted yet, queues the file and returns nothing. A failed
  // extraction is remembered, and returned, for a while.
  absl::StatusOr<std::optional<Document>> Get(const MediaFile& file, PageRange range,
                                              Priority priority);

  // Returns when none of `files` is waiting to be extracted any more, or at the deadline.
  void Await(const std::vector<MediaFile>& files, Priority priority, const Deadline& deadline);

 private:
  struct Lane {
    std::map<std::string, std::deque<MediaFile>> by_tree;  // Trees take turns.
    std::string last_tree;
    std::set<std::string> record_keys;  // Of the files that wait here or are being extracted.
    std::jthread thread;
  };
  struct Failure {
    absl::Status status;
    absl::Time until;
  };

  void Work(Lane& lane);
  std::optional<MediaFile> TakeNext(Lane& lane);
  absl::Status ExtractOnce(const MediaFile& file);
  absl::Status RecentFailure(const MediaFile& file) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  MediaFiles& files_;
  Clock& clock_;
  TextCache cache_;
  std::stop_source stopping_;
  Mutex mutex_;
  Condition changed_;
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);  // By record key.
  std::set<std::string> extracting_ ABSL_GUARDED_BY(mutex_);         // Content keys.
  // By priority. Declared last, so that its threads end before the other members do.
  std::array<Lane, 2> lanes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service::library
