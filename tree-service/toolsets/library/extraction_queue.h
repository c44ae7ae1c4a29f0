#pragma once

#include <atomic>
#include <deque>
#include <set>
#include <thread>

#include "tree-service/toolsets/library/files.h"
#include "tree-service/toolsets/library/text_cache.h"

namespace gramps_mcp::tree_service::library {

// The text of media files, which is extracted in the background, once for each content. Safe for
// concurrent use.
class ExtractionQueue {
 public:
  // What someone asks for by name has a thread of its own, so it never waits for a whole library.
  enum class Need { kByName, kForIndex };

  // `files` must outlive this object.
  ExtractionQueue(Files& files, std::filesystem::path cache_directory)
      : files_(files), cache_(std::move(cache_directory)) {}
  ~ExtractionQueue();

  // Nothing if it is yet to be extracted, which this sees to. A failure is remembered for a while.
  absl::StatusOr<std::optional<Document>> Get(const MediaFile& file, PageRange range, Need need);

  // Returns when none of `files` is waiting to be extracted any more, or at the deadline.
  void Await(const std::vector<MediaFile>& files, Need need, const Deadline& deadline);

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

  Files& files_;
  TextCache cache_;
  std::stop_source stopping_;
  Mutex mutex_;
  Condition changed_;
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);  // By record key.
  std::set<std::string> contents_in_hand_ ABSL_GUARDED_BY(mutex_);
  std::array<Lane, 2> lanes_ ABSL_GUARDED_BY(mutex_);  // By need. Last, so its threads end first.
};

}  // namespace gramps_mcp::tree_service::library
