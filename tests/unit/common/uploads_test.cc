#include "common/uploads/uploads.h"

#include "common/catalog/page_paths.h"
#include "common/store/sqlite_store.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::uploads {
namespace {

constexpr int64_t kMegabyte = catalog::kUploadPartBytes;

class UploadsTest : public testing::Test {
 protected:
  // Sends `bytes` in parts. Unless `is_whole`, more would follow.
  absl::StatusOr<v1::Upload> Send(const Owner& owner, const std::string& name,
                                  std::string_view bytes, bool is_whole = true) {
    v1::UploadPart part;
    part.set_name(name);
    while (true) {
      part.set_data(bytes.substr(part.offset(), kMegabyte));
      const bool is_over = part.offset() + kMegabyte >= std::ssize(bytes);
      part.set_is_last(is_over && is_whole);
      absl::StatusOr<v1::Upload> upload = uploads_.Add(owner, part, room_);
      if (!upload.ok() || is_over) return upload;
      part.set_upload(upload->id());
      part.set_offset(upload->size());
    }
  }

  static std::string Gif(int64_t size, char filling = 'x') {
    return "GIF89a" + std::string(size - 6, filling);
  }

  size_t StoredEntries() {
    return Must(store::ListAll(*store_, store::Collection::Shared("uploads"))).size() +
           Must(store::ListAll(*store_, store::Collection::OfTree("wren", "upload-parts"))).size();
  }

  const Owner ada_{"wren", "ada"};
  const Owner tom_{"wren", "tom"};
  int64_t room_ = 8 * kMegabyte;
  TestClock clock_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
  Uploads uploads_{*store_, clock_};
};

TEST_F(UploadsTest, TypeComesFromTheBytesAndTheNameLosesItsFolders) {
  const v1::Upload upload = Must(Send(ada_, "C:\\Scans\\Taufe Müller.jpg", "%PDF-1.4\n"));
  EXPECT_EQ(upload.name(), "Taufe Müller.jpg");
  EXPECT_EQ(upload.type(), "application/pdf");
  EXPECT_TRUE(IsUploadId(upload.id()));
  EXPECT_EQ(Must(Send(ada_, "letter.TXT", "Dear Ann")).type(), "text/plain");
}

TEST_F(UploadsTest, RefusedFileLeavesNothing) {
  EXPECT_THAT(Send(ada_, "a.jpg", ""), FailsWith("\"a.jpg\" was not kept. It is empty."));
  EXPECT_THAT(Send(ada_, "a.jpg", "<html>Not found</html>"), FailsWith("whatever its name says"));
  EXPECT_THAT(Send(ada_, "a.gif", Gif(100), /*is_whole=*/false), FailsWith("whole and in order"));
  EXPECT_THAT(Send(ada_, "a.gif", Gif(5 * kMegabyte)), FailsWith("of 4 MB together"));
  EXPECT_EQ(StoredEntries(), 0);
}

TEST_F(UploadsTest, RoomIsSharedAmongOwners) {
  ASSERT_THAT(Send(ada_, "a.gif", Gif(4 * kMegabyte)), IsOk());
  ASSERT_THAT(Send(tom_, "a.gif", Gif(4 * kMegabyte)), IsOk());
  EXPECT_THAT(Send({"wren", "eve"}, "a.gif", Gif(10)), FailsWith("GRAMPS_MCP_UPLOADS_MB"));
}

TEST_F(UploadsTest, OnlyItsOwnerFindsOrDiscardsItAndOnlyInItsTree) {
  const std::string id = Must(Send(ada_, "a.gif", Gif(10))).id();
  EXPECT_THAT(uploads_.Find(ada_, id), IsOk());
  for (const Owner& other : {tom_, Owner{"lark", "ada"}}) {
    EXPECT_THAT(uploads_.Find(other, id), FailsWith("You have no upload"));
    EXPECT_THAT(uploads_.Discard(other, id), FailsWith("You have no upload"));
    EXPECT_THAT(Must(uploads_.List(other)), IsEmpty());
  }
  EXPECT_THAT(uploads_.Discard(ada_, id), IsOk());
  EXPECT_EQ(StoredEntries(), 0);
}

TEST_F(UploadsTest, SecondCopyIsTheFirstAndWaitsAnew) {
  const std::string id = Must(Send(ada_, "a.gif", Gif(kMegabyte + 1))).id();
  clock_.Sleep(absl::Hours(23));
  EXPECT_EQ(Must(Send(ada_, "b.gif", Gif(kMegabyte + 1))).id(), id);
  clock_.Sleep(absl::Hours(23));
  EXPECT_THAT(uploads_.Find(ada_, id), IsOk());
  EXPECT_EQ(StoredEntries(), 3);
  EXPECT_NE(Must(Send(ada_, "a.gif", Gif(kMegabyte + 1, 'y'))).id(), id);
}

TEST_F(UploadsTest, UnfinishedFileIsNotOfferedAndIsSoonRemoved) {
  const std::string id = Must(Send(ada_, "a.gif", Gif(2 * kMegabyte), /*is_whole=*/false)).id();
  EXPECT_THAT(uploads_.Find(ada_, id), FailsWith("You have no upload"));
  clock_.Sleep(absl::Minutes(11));
  EXPECT_THAT(Must(uploads_.List(ada_)), IsEmpty());
  EXPECT_EQ(StoredEntries(), 0);
}

TEST_F(UploadsTest, FileWaitsForADay) {
  const std::string id = Must(Send(ada_, "a.gif", Gif(10))).id();
  clock_.Sleep(absl::Hours(23));
  EXPECT_EQ(Must(uploads_.Read(Must(uploads_.Find(ada_, id)), 0)), Gif(10));
  clock_.Sleep(absl::Hours(2));
  EXPECT_THAT(uploads_.Find(ada_, id), FailsWith("waits for a day"));
  clock_.Sleep(absl::Hours(12));
  EXPECT_EQ(StoredEntries(), 0);
}

}  // namespace

}  // namespace gramps_mcp::uploads
