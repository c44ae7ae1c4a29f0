// Files that wait outside the tree. They are kept in the Store, in parts, so that any process can
// reach one and none holds one whole.
#pragma once

#include "common/base/clock.h"
#include "common/store/store.h"
#include "gramps_mcp/v1/upload.pb.h"

namespace gramps_mcp::uploads {

inline constexpr absl::Duration kUploadLifetime = absl::Hours(24);

struct Owner {
  std::string tree;
  std::string user;
};

bool IsUploadId(std::string_view text);

// "2.4 MB", "310 KB".
std::string SizeInWords(int64_t bytes);

// Cheap to copy, and safe for concurrent use. The references must outlive every copy.
class Uploads {
 public:
  Uploads(store::Store& store, Clock& clock) : store_(store), clock_(clock) {}

  // Returns the file so far. `room` is for all waiting files, and one owner may take half of it.
  // INVALID_ARGUMENT and RESOURCE_EXHAUSTED are refusals, after which nothing of the file is left.
  // A file that waits already is given in place of its copy, and waits anew.
  absl::StatusOr<v1::Upload> Add(const Owner& owner, const v1::UploadPart& part,
                                 int64_t room) const;

  // Does nothing to a file that is complete.
  absl::Status Abandon(const Owner& owner, const std::string& id) const;

  // Removes a file, complete or not. Fails as `Find` does.
  absl::Status Discard(const Owner& owner, const std::string& id) const;

  // The complete ones, the oldest first.
  absl::StatusOr<std::vector<v1::Upload>> List(const Owner& owner) const;

  // NOT_FOUND alike for one that is gone, is not complete, or is somebody else's.
  absl::StatusOr<v1::Upload> Find(const Owner& owner, const std::string& id) const;

  // The part that begins at `offset`.
  absl::StatusOr<std::string> Read(const v1::Upload& upload, int64_t offset) const;

  absl::Status Remove(const v1::Upload& upload) const;

 private:
  absl::StatusOr<std::vector<v1::Upload>> ListAfterSweep(const std::string& prefix) const;
  absl::StatusOr<v1::Upload> Renew(v1::Upload upload) const;
  absl::Status CheckRoom(const v1::Upload& grown, int64_t room) const;
  absl::StatusOr<v1::Upload> Append(v1::Upload upload, const v1::UploadPart& part,
                                    int64_t room) const;

  store::Store& store_;
  Clock& clock_;
};

}  // namespace gramps_mcp::uploads
