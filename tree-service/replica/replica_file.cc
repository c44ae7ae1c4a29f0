#include "tree-service/replica/replica_file.h"

#include <fstream>

#include "absl/crc/crc32c.h"
#include "common/base/crypto.h"
#include "common/base/version.h"

namespace gramps_mcp::tree_service {
namespace {

namespace fs = std::filesystem;

// The file is a line of JSON, each record as a `RecordStart` and its bytes, and the CRC-32C of
// those.
constexpr int kReplicaFormat = 1;
constexpr size_t kNameLength = 32;
constexpr auto kLongestWrite = std::chrono::minutes(10);

struct RecordStart {
  uint16_t type;
  uint16_t exact;
  uint32_t size;
};

std::string FileNameOf(std::string_view tree) { return Sha256Hex(tree).substr(0, kNameLength); }

std::string IdentityOf(const std::string& origin) {
  return Sha256Hex(Dump(Json::array({kReplicaFormat, Version(), model::PackedKeys(), origin})));
}

template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
T ReadValue(std::istream& in) {
  T value{};
  in.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

// Of a stream with `size` bytes before its checksum. Packed records are read unchecked, so this
// comes first.
bool IsIntact(std::istream& in, int64_t size) {
  absl::crc32c_t checksum{0};
  std::string block(1 << 18, '\0');
  for (int64_t left = size; left > 0 && in.read(block.data(), std::min(left, std::ssize(block)));
       left -= in.gcount())
    checksum = absl::ExtendCrc32c(checksum, std::string_view(block).substr(0, in.gcount()));
  return size > 0 && ReadValue<absl::crc32c_t>(in) == checksum && in.good();
}

bool IsOldDraft(const fs::directory_entry& file) {
  std::error_code ignored;
  return file.path().has_extension() &&
         file.last_write_time(ignored) < fs::file_time_type::clock::now() - kLongestWrite;
}

void RemoveFiles(const fs::path& directory,
                 absl::FunctionRef<bool(const fs::directory_entry&)> is_unwanted) {
  std::error_code error, ignored;
  for (fs::directory_iterator at(directory, error), end; !error && at != end; at.increment(error)) {
    if (is_unwanted(*at)) fs::remove(at->path(), ignored);
  }
}

}  // namespace

ReplicaFile::ReplicaFile(const fs::path& directory, std::string_view tree)
    : path_(directory / FileNameOf(tree)) {}

void ReplicaFile::KeepOnly(const fs::path& directory, const std::vector<std::string>& trees) {
  std::set<std::string> kept;
  for (const std::string& tree : trees) kept.insert(FileNameOf(tree));
  RemoveFiles(directory, [&](const fs::directory_entry& file) {
    return IsOldDraft(file) || !kept.contains(file.path().stem());
  });
}

bool ReplicaFile::Exists() const {
  std::error_code ignored;
  return fs::exists(path_, ignored);
}

void ReplicaFile::Remove() const {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

absl::Status ReplicaFile::Write(const std::string& origin, const HistoryMark& mark,
                                absl::Time load_time, const Snapshot& snapshot) const {
  std::error_code error;
  fs::create_directory(path_.parent_path(), error);
  if (!error) fs::permissions(path_.parent_path(), fs::perms::owner_all, error);
  if (error) return absl::UnavailableError(error.message());
  RemoveFiles(path_.parent_path(), IsOldDraft);
  const fs::path draft = absl::StrCat(path_.string(), ".", RandomHex(8));
  std::ofstream out(draft, std::ios::binary);
  fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, error);
  absl::crc32c_t checksum{0};
  const auto write = [&](std::string_view bytes) {
    checksum = absl::ExtendCrc32c(checksum, bytes);
    out << bytes;
  };
  write(Dump({{"identity", IdentityOf(origin)},
              {"history_count", mark.count},
              {"history_time", mark.time},
              {"load_time_ms", absl::ToUnixMillis(load_time)},
              {"bytes", snapshot.bytes()}}) +
        "\n");
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    for (const SharedRecord& record : snapshot.All(names.type).items()) {
      write(BytesOf(RecordStart{static_cast<uint16_t>(names.type),
                                static_cast<uint16_t>(record->exact()),
                                static_cast<uint32_t>(record->packed().size())}));
      write(record->packed());
    }
  }
  out << BytesOf(checksum);
  out.close();
  if (out.fail()) error.assign(errno == 0 ? EIO : errno, std::generic_category());
  if (!error) fs::rename(draft, path_, error);
  if (!error) return absl::OkStatus();
  const absl::Status failure = absl::UnavailableError(error.message());
  fs::remove(draft, error);
  return failure;
}

absl::StatusOr<std::vector<SharedRecord>> ReplicaFile::Read(const std::string& origin,
                                                            const Accept& accept) const {
  std::ifstream in(path_, std::ios::binary | std::ios::ate);
  const int64_t size = int64_t{in.tellg()} - int64_t{sizeof(absl::crc32c_t)};
  if (!IsIntact(in.seekg(0), size)) return absl::DataLossError("It is damaged.");
  std::string line;
  std::getline(in.seekg(0), line);
  const Json header = ParseOrNull(line);
  if (json::At(header, "identity") != IdentityOf(origin))
    return absl::DataLossError("It is from another Gramps, account or version.");
  RETURN_IF_ERROR(
      accept({.mark = {json::Integer(json::At(header, "history_count")),
                       header.value("history_time", 0.0)},
              .load_time = absl::FromUnixMillis(json::Integer(json::At(header, "load_time_ms"))),
              .bytes = static_cast<size_t>(json::Integer(json::At(header, "bytes")))}));
  std::vector<SharedRecord> records;
  for (int64_t left = size - std::ssize(line) - 1; left > 0;) {
    const auto start = ReadValue<RecordStart>(in);
    std::string packed(start.size, '\0');
    if (!in.read(packed.data(), start.size)) return absl::DataLossError("It cannot be read.");
    records.push_back(std::make_shared<const Record>(static_cast<model::RecordType>(start.type),
                                                     std::move(packed), start.exact != 0));
    left -= int64_t{sizeof start} + start.size;
  }
  return records;
}

}  // namespace gramps_mcp::tree_service
