#pragma once

#include <atomic>
#include <deque>
#include <set>
#include <thread>

#include "tree-service/toolsets/library/media_files.h"
#include "tree-service/toolsets/library/text_cache.h"

namespace gramps_mcp::tree_service::library {

// What is known of a file's text so far.
struct FileText {
  std::optional<Document>
      document;                // With the pages that were asked for. Those not read yet are empty.
  std::set<int> machine_read;  // The pages whose text is Tesseract's.
  std::set<int> unread;        // The pages that wait for it.
  std::vector<MediaFile> waiting;  // What has been queued, and is still to come.
  absl::Status failure;            // If there is a document: why some pages could not be read.
};

// The text of media files, which is extracted in the background, once for each content. Safe for
// concurrent use.
class ExtractionQueue {
 public:
  // Each has its own threads, so that a file which a caller requested never waits for indexing.
  enum class Priority { kRequested, kIndexing };

  // `files` and `clock` must outlive this object.
  ExtractionQueue(MediaFiles& files, std::filesystem::path cache_directory, Clock& clock)
      : files_(files), clock_(clock), cache_(std::move(cache_directory), clock) {}
  ~ExtractionQueue();

  // Whether a media record's file has a text to search.
  bool HasText(const Record& media) const;

  // Queues what has not been extracted yet. A failure is remembered, and returned, for a while.
  FileText Read(const MediaFile& file, PageRange range, Priority priority);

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

  // A file's own text, or one batch. Nothing if it had to be queued.
  absl::StatusOr<std::optional<Document>> Get(const MediaFile& file, PageRange range,
                                              Priority priority);
  void AddBatch(const MediaFile& batch, const std::vector<int>& wanted, int first_page,
                Priority priority, FileText& text);
  Lane& LaneOf(const MediaFile& file, Priority priority) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Work(Lane& lane);
  std::optional<MediaFile> TakeNext(Lane& lane);
  absl::Status ExtractOnce(const MediaFile& file, HeldFile& held);
  absl::Status RecentFailure(const MediaFile& file) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  MediaFiles& files_;
  Clock& clock_;
  TextCache cache_;
  std::stop_source stopping_;
  Mutex mutex_;
  Condition changed_;
  std::map<std::string, Failure> failures_ ABSL_GUARDED_BY(mutex_);  // By record key.
  std::set<std::string> extracting_ ABSL_GUARDED_BY(mutex_);         // Content keys.
  // For each priority, one for files' own text and one for batches, which are slow. Declared last,
  // so that its threads end before the other members do.
  std::array<Lane, 4> lanes_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::tree_service::library
