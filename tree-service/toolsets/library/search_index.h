#pragma once

#include "absl/container/flat_hash_map.h"
#include "tree-service/privacy/view.h"
#include "tree-service/toolsets/library/extraction_queue.h"

namespace gramps_mcp::tree_service::library {

// The words in the sources, citations, notes and media of a view. It holds nothing else, so not
// even the ranking depends on hidden records. For one thread at a time.
//
// The records that it gives are those of the view that it last followed.
class SearchIndex {
 public:
  struct Match {
    const Record* record;
    int page;  // Of its file, or 0 for the record itself.
    int64_t row;
    bool is_machine_read = false;
  };

  // The documents whose text it lacks.
  struct Backlog {
    size_t documents = 0;   // All that have a text, lacking or not.
    size_t unfinished = 0;  // Those that are still being read.
    std::vector<MediaFile> waiting;
    std::vector<std::pair<const Record*, absl::Status>> failed;
  };

  // `texts` must outlive the index.
  static absl::StatusOr<std::unique_ptr<SearchIndex>> Make(std::string tree,
                                                           ExtractionQueue& texts);

  // Makes this the index of `view`, in time that follows its differences from the last view, whose
  // records it holds for that purpose. After a failure the index must be discarded.
  absl::Status Follow(const SharedView& view);

  // Frees those records if nobody has their view any more. `Follow` must then be called before
  // anything else, and looks at every record once, though it still writes only what has changed.
  void ReleaseRecordsIfViewIsGone();

  // Indexes the documents whose text has been extracted, until the deadline, and queues the others.
  Backlog TakeTexts(const Deadline& deadline);

  // What has all of `terms`, the best first. Without terms, every record.
  absl::StatusOr<std::vector<Match>> Find(const std::vector<std::string>& terms);

  // The text around the terms, which are marked as **bold**.
  std::string Snippet(const Match& match, const std::vector<std::string>& terms);

 private:
  using Key = std::pair<model::RecordType, std::string>;  // With the handle.
  struct Entry {
    const Record* record = nullptr;  // Null after a release.
    size_t fingerprint = 0;          // Of what is indexed for it.
    bool is_document = false;
    int indexed_pages = 0;  // How many of its file's pages have a row.
    std::set<int> machine_read;
  };

  SearchIndex(std::string tree, ExtractionQueue& texts, std::unique_ptr<store::Database> database)
      : tree_(std::move(tree)), texts_(texts), database_(std::move(database)) {}

  absl::Status ApplyDifference(const Snapshot& records, const Record* was, const Record* is);
  absl::Status Update(const Snapshot& records, const Record& record);
  absl::Status Remove(const Key& key);
  absl::Status EraseRows(int64_t number);
  absl::Status AddPages(int64_t number, const FileText& text);

  const std::string tree_;
  ExtractionQueue& texts_;
  const std::unique_ptr<store::Database> database_;
  std::weak_ptr<const View> view_;
  std::map<model::RecordType, SharedList<SharedRecord>> followed_;  // Empty after a release.
  int64_t last_number_ = 0;
  absl::flat_hash_map<Key, int64_t> numbers_;
  absl::flat_hash_map<int64_t, Entry> entries_;  // By number.
  size_t documents_ = 0;
  // The documents whose pages are not all indexed, by number, with the failure if adding them
  // failed.
  std::map<int64_t, absl::Status> lacking_text_;
};

}  // namespace gramps_mcp::tree_service::library
