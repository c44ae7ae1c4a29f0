#include "common/uploads/uploads.h"

#include "absl/strings/str_format.h"
#include "common/base/crypto.h"
#include "common/base/json.h"
#include "common/base/text.h"
#include "common/catalog/page_paths.h"
#include "common/uploads/file_type.h"
#include "re2/re2.h"

namespace gramps_mcp::uploads {
namespace {

constexpr std::string_view kIdPrefix = "upload-";
constexpr int kMaxWaitingFiles = 100;  // Of one owner.
constexpr size_t kLongestNameBytes = 200;
constexpr absl::Duration kAbandonedAfter = absl::Minutes(10);
// For when no sweep comes. It is longer than a file waits, since its first parts are older than it.
constexpr absl::Duration kStoredLifetime = absl::Hours(36);

store::Collection AllUploads() { return store::Collection::Shared("uploads"); }

std::string PrefixOf(const Owner& owner) { return Sha256Hex(Dump({owner.tree, owner.user})) + ":"; }

store::StoreKey KeyOf(const Owner& owner, const std::string& id) {
  return {AllUploads(), PrefixOf(owner) + id};
}

Owner OwnerOf(const v1::Upload& upload) { return {upload.tree(), upload.user()}; }

store::StoreKey PartKey(const v1::Upload& upload, int64_t offset) {
  return {store::Collection::OfTree(upload.tree(), "upload-parts"),
          absl::StrCat(upload.id(), ":", offset)};
}

// A sender who went away, or a process that died, leaves a file that is not complete.
bool HasExpired(const v1::Upload& upload, absl::Time now) {
  return now > absl::FromUnixMillis(upload.update_time_ms()) +
                   (upload.checksum().empty() ? kAbandonedAfter : kUploadLifetime);
}

// Any bytes might be text, so a file is taken for it only if its name says so too.
absl::StatusOr<std::string_view> TypeOf(const std::string& name, std::string_view start) {
  if (start.empty()) return Invalid("It is empty.");
  if (const std::optional<FileType> image = ImageTypeOf(start)) return image->mime;
  if (LooksLikePdf(start)) return kPdfType;
  if (RE2::PartialMatch(name, R"((?i)\.(txt|md|csv|ged)$)") && LooksLikeText(start))
    return kTextType;
  return Invalid("Its content is not that of a picture (", kImageFormatsInWords,
                 "), a PDF or a .txt file, whatever its name says.");
}

}  // namespace

bool IsUploadId(std::string_view text) {
  static const RE2 kForm(absl::StrCat(kIdPrefix, "[0-9a-f]{12}"));
  return RE2::FullMatch(text, kForm);
}

std::string SizeInWords(int64_t bytes) {
  if (bytes < 1 << 20) return absl::StrCat((bytes + 1023) >> 10, " KB");
  return absl::StrFormat("%.3g MB", static_cast<double>(bytes) / (1 << 20));
}

absl::StatusOr<v1::Upload> Uploads::Add(const Owner& owner, const v1::UploadPart& part,
                                        int64_t room) const {
  v1::Upload upload;
  if (part.upload().empty()) {
    upload.set_id(absl::StrCat(kIdPrefix, RandomHex(6)));
    upload.set_tree(owner.tree);
    upload.set_user(owner.user);
    const std::string name = part.name().substr(part.name().find_last_of("/\\") + 1);
    upload.set_name(name.empty() ? "file" : OneLine(Shorten(name, kLongestNameBytes)));
  } else {
    const auto begun = store::Load<v1::Upload>(store_, KeyOf(owner, part.upload()));
    if (absl::IsNotFound(begun.status()) || (begun.ok() && !begun->checksum().empty()))
      return Invalid("This upload is over. Send the file again.");
    ASSIGN_OR_RETURN(upload, begun);
  }
  absl::StatusOr<v1::Upload> grown = Append(upload, part, room);
  if (grown.ok()) return grown;
  upload.set_size(upload.size() + 1);  // The new part may have been stored.
  Remove(upload).IgnoreError();        // Otherwise a later sweep does.
  return Prefixed(grown.status(), Quote(upload.name()), " was not kept. ");
}

absl::StatusOr<v1::Upload> Uploads::Append(v1::Upload upload, const v1::UploadPart& part,
                                           int64_t room) const {
  const size_t size = part.data().size();
  if (part.offset() != upload.size() || size > catalog::kUploadPartBytes ||
      (size < catalog::kUploadPartBytes && !part.is_last()))
    return Invalid("Its parts did not arrive whole and in order. Send it again.");
  if (part.offset() == 0) {
    ASSIGN_OR_RETURN(const std::string_view type, TypeOf(upload.name(), part.data()));
    upload.set_type(type);
  }
  upload.set_size(part.offset() + std::ssize(part.data()));
  upload.set_update_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  RETURN_IF_ERROR(CheckRoom(upload, room));
  if (part.is_last()) {
    Md5 checksum;
    for (int64_t at = 0; at < part.offset(); at += catalog::kUploadPartBytes) {
      ASSIGN_OR_RETURN(const std::string earlier, Read(upload, at));
      checksum.Add(earlier);
    }
    checksum.Add(part.data());
    upload.set_checksum(std::move(checksum).Hex());
    ASSIGN_OR_RETURN(const std::vector<v1::Upload> waiting, List(OwnerOf(upload)));
    if (const auto same = std::ranges::find(waiting, upload.checksum(), &v1::Upload::checksum);
        same != waiting.end()) {
      RETURN_IF_ERROR(Remove(upload));
      return Renew(*same);
    }
  }
  store::Batch batch;
  batch.Put(KeyOf(OwnerOf(upload), upload.id()), upload.SerializeAsString(), kStoredLifetime);
  if (size > 0) batch.Put(PartKey(upload, part.offset()), part.data(), kStoredLifetime);
  RETURN_IF_ERROR(store_.Apply(batch));
  return upload;
}

absl::StatusOr<v1::Upload> Uploads::Renew(v1::Upload upload) const {
  for (int64_t at = 0; at < upload.size(); at += catalog::kUploadPartBytes) {
    ASSIGN_OR_RETURN(const std::string part, Read(upload, at));
    RETURN_IF_ERROR(store_.Apply(store::Batch().Put(PartKey(upload, at), part, kStoredLifetime)));
  }
  upload.set_update_time_ms(absl::ToUnixMillis(clock_.TimeNow()));
  RETURN_IF_ERROR(store_.Apply(store::Batch().Put(KeyOf(OwnerOf(upload), upload.id()),
                                                  upload.SerializeAsString(), kStoredLifetime)));
  return upload;
}

absl::Status Uploads::CheckRoom(const v1::Upload& grown, int64_t room) const {
  if (grown.size() > catalog::kMaxUploadBytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "It is larger than ", SizeInWords(catalog::kMaxUploadBytes), ", which is the limit."));
  }
  ASSIGN_OR_RETURN(const std::vector<v1::Upload> all, ListAfterSweep(""));
  int64_t used = grown.size(), own = grown.size(), own_files = 1;
  for (const v1::Upload& other : all) {
    if (other.id() == grown.id()) continue;
    used += other.size();
    if (other.tree() != grown.tree() || other.user() != grown.user()) continue;
    own += other.size();
    ++own_files;
  }
  if (own > room / 2 || own_files > kMaxWaitingFiles) {
    return absl::ResourceExhaustedError(
        absl::StrCat("You can have ", kMaxWaitingFiles, " files waiting, of ", room / 2 >> 20,
                     " MB together. Have your assistant file or discard some."));
  }
  if (used <= room) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      "The server has no room for more waiting files. Try again later, or ask its operator to "
      "raise GRAMPS_MCP_UPLOADS_MB.");
}

absl::StatusOr<std::vector<v1::Upload>> Uploads::ListAfterSweep(const std::string& prefix) const {
  ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> entries,
                   store::ListAll(store_, AllUploads(), prefix));
  std::vector<v1::Upload> uploads;
  for (const store::Store::Entry& entry : entries) {
    ASSIGN_OR_RETURN(v1::Upload upload, store::Decode<v1::Upload>(entry.value));
    if (HasExpired(upload, clock_.TimeNow())) {
      RETURN_IF_ERROR(Remove(upload));
    } else {
      uploads.push_back(std::move(upload));
    }
  }
  return uploads;
}

absl::StatusOr<std::vector<v1::Upload>> Uploads::List(const Owner& owner) const {
  ASSIGN_OR_RETURN(std::vector<v1::Upload> uploads, ListAfterSweep(PrefixOf(owner)));
  std::erase_if(uploads, [](const v1::Upload& upload) { return upload.checksum().empty(); });
  std::ranges::stable_sort(uploads, {}, &v1::Upload::update_time_ms);
  return uploads;
}

absl::StatusOr<v1::Upload> Uploads::Find(const Owner& owner, const std::string& id) const {
  absl::StatusOr<v1::Upload> upload = store::Load<v1::Upload>(store_, KeyOf(owner, id));
  const bool waits =
      upload.ok() && !upload->checksum().empty() && !HasExpired(*upload, clock_.TimeNow());
  if (waits || (!upload.ok() && !absl::IsNotFound(upload.status()))) return upload;
  return absl::NotFoundError(absl::StrCat(
      "You have no upload ", Quote(id),
      " in this tree. A file waits for a day, or until it is filed. upload_files lists yours."));
}

absl::Status Uploads::Abandon(const Owner& owner, const std::string& id) const {
  const auto upload = store::Load<v1::Upload>(store_, KeyOf(owner, id));
  if (absl::IsNotFound(upload.status())) return absl::OkStatus();
  RETURN_IF_ERROR(upload.status());
  return upload->checksum().empty() ? Remove(*upload) : absl::OkStatus();
}

absl::Status Uploads::Discard(const Owner& owner, const std::string& id) const {
  const auto upload = store::Load<v1::Upload>(store_, KeyOf(owner, id));
  return upload.ok() ? Remove(*upload) : Find(owner, id).status();
}

absl::StatusOr<std::string> Uploads::Read(const v1::Upload& upload, int64_t offset) const {
  ASSIGN_OR_RETURN(std::optional<std::string> part, store_.Get(PartKey(upload, offset)));
  if (!part) return absl::DataLossError("A part of the uploaded file is gone. Upload it again.");
  return *std::move(part);
}

absl::Status Uploads::Remove(const v1::Upload& upload) const {
  store::Batch batch;
  batch.Delete(KeyOf(OwnerOf(upload), upload.id()));
  for (int64_t at = 0; at < upload.size(); at += catalog::kUploadPartBytes)
    batch.Delete(PartKey(upload, at));
  return store_.Apply(batch);
}

}  // namespace gramps_mcp::uploads
