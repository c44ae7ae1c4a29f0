// What format v1 stores and hands out, byte for byte. It must work in every later release, so
// these values never change.
#include "absl/strings/escaping.h"
#include "auth-service/keys/keys.h"
#include "auth-service/oauth/sessions.h"
#include "common/store/sqlite_store.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::auth_service {
namespace {

class StoredFormatTest : public testing::Test {
 protected:
  void Put(const char* collection, const std::string& name, std::string_view base64) {
    std::string bytes;
    ASSERT_TRUE(absl::Base64Unescape(base64, &bytes));
    ASSERT_THAT(
        store_->Apply(store::Batch().Put({store::Collection::Shared(collection), name}, bytes)),
        IsOk());
  }

  TestClock clock_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
};

TEST_F(StoredFormatTest, KeyOfVersion1Works) {
  Put("keys", "0123456789ab",
      "CgwwMTIzNDU2Nzg5YWISQDBjMjczNTBhYWQ4MWQwMzJjYmZiZjFmNmJhNjk3MTFhMDQ2OTZhYjc2ZTAzZmIzNWQ1MDlj"
      "YjI3MmU5ZDBjZTUaD2FkYUBleGFtcGxlLm9yZyoGZmFtaWx5MgRyZWFkMgNhZGQ=");
  const AuthOptions options;
  const v1::ApiKey key =
      Must(Keys(*store_, clock_, options).Use("gmk_0123456789ab_" + std::string(64, 'c')));
  EXPECT_EQ(key.owner(), "ada@example.org");
  EXPECT_THAT(key.trees(), ElementsAre("family"));
  EXPECT_THAT(key.scopes(), ElementsAre("read", "add"));
}

TEST_F(StoredFormatTest, SessionOfVersion1CanBeRefreshed) {
  Put("sessions", "cfe00dde46ef942601ffafb9e2825e80-01",
      "CiNjZmUwMGRkZTQ2ZWY5NDI2MDFmZmFmYjllMjgyNWU4MC0wMRIPYWRhQGV4YW1wbGUub3JnGkA5NDhmZTYwM2Y2MWRj"
      "MDM2YjVjNTk2ZGMwOWZlM2NlM2YzZDMwZGM5MGYwMjRjODVmM2M4MmRiMmNjYWI2NzlkSAM=");
  const Tickets tickets("secret", "https://mcp.example.org/mcp", clock_);
  Sessions sessions(tickets, *store_, clock_);
  EXPECT_THAT(sessions.Refresh("gmr_EicKI2NmZTAwZGRlNDZlZjk0MjYwMWZmYWZiOWUyODI1ZTgwLTAxEAM."
                               "H72ygWGLtc6Lx3-t6duLrkhwrOgBCsu2aap0QO32AdQ",
                               "client"),
              IsOk());
  EXPECT_EQ(Must(sessions.Of("ada@example.org")).at(0).generation(), 4);
}

}  // namespace
}  // namespace gramps_mcp::auth_service
