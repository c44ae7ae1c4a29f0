#pragma once

#include "absl/container/flat_hash_map.h"
#include "tree-service/privacy/view.h"
#include "tree-service/toolsets/library/extraction_queue.h"

namespace gramps_mcp::tree_service::library {

// The words in the sources, citations, notes and media of a view. It holds nothing else, so not
// even a rank can tell of what is hidden. For one thread at a time.
//
// The records that it gives are those of the view that it last followed, which must still live.
class SearchIndex {
 public:
  struct Match {
    const Record* record;
    int page;  // Of its file, or 0 for the record itself.
    int64_t row;
  };

  // The documents whose text it lacks.
  struct Backlog {
    size_t documents = 0;  // All that have a text, lacking or not.
    std::vector<MediaFile> waiting;
    std::vector<std::pair<const Record*, absl::Status>> failed;
  };

  static absl::StatusOr<std::unique_ptr<SearchIndex>> Make(std::string tree);

  // Writes only what differs from the last view. After a failure, the index is of no more use.
  absl::Status Follow(const View& view);

  // Takes in the texts that are ready, until the deadline, and asks for the others.
  Backlog TakeTexts(ExtractionQueue& texts, const Deadline& deadline);

  // What has all of `terms`, the best first. Without terms, every record.
  absl::StatusOr<std::vector<Match>> Find(const std::vector<std::string>& terms);

  // The text around the terms, which are marked as **bold**.
  std::string Snippet(const Match& match, const std::vector<std::string>& terms);

 private:
  struct Entry {
    const Record* record = nullptr;
    int64_t serial = 0;  // Of the last view that had it.
    size_t fingerprint = 0;
  };

  SearchIndex(std::string tree, std::unique_ptr<Database> database)
      : tree_(std::move(tree)), database_(std::move(database)) {}

  absl::Status Update(const View& view, const Record& record);
  absl::Status Erase(int64_t number);
  absl::Status AddPages(int64_t number, const Document& document);

  const std::string tree_;
  const std::unique_ptr<Database> database_;
  int64_t serial_ = 0;
  int64_t last_number_ = 0;
  absl::flat_hash_map<std::pair<model::RecordType, std::string>, int64_t> numbers_;
  absl::flat_hash_map<int64_t, Entry> entries_;  // By number.
  size_t documents_ = 0;
  std::map<int64_t, absl::Status> lacking_text_;  // With why, if it does not fit in.
};

}  // namespace gramps_mcp::tree_service::library
