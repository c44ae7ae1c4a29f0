// One contract for both stores. Redis is a real server.
#include <netinet/in.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "common/base/deadline.h"
#include "common/store/redis_store.h"
#include "common/store/sqlite_store.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {
namespace {

int FreePort() {
  const int probe = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  CHECK_EQ(bind(probe, reinterpret_cast<sockaddr*>(&address), size), 0);
  getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
  close(probe);
  return ntohs(address.sin_port);
}

class RedisServer {
 public:
  explicit RedisServer(std::string appendfsync = "always") : appendfsync_(std::move(appendfsync)) {
    Start();
  }
  ~RedisServer() { Kill(); }

  store::RedisOptions options() const {
    return Must(
        store::RedisOptions::FromUrl(absl::StrCat("redis://:p%40ss@127.0.0.1:", port_, "/2")));
  }

  void Start() {
    std::vector<std::string> words = {
        "redis-server", "--bind",          "127.0.0.1",     "--port",    absl::StrCat(port_),
        "--dir",        directory_.path(), "--requirepass", "p@ss",      "--appendonly",
        "yes",          "--appendfsync",   appendfsync_,    "--logfile", "log"};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    CHECK_EQ(posix_spawnp(&pid_, arguments[0], nullptr, nullptr, arguments.data(), environ), 0);
    const Deadline deadline = Deadline::In(absl::Seconds(30));
    while (!store::RedisPool(options()).Run({"DBSIZE"}).ok())
      CHECK_OK(deadline.Sleep(absl::Milliseconds(10)));
  }

  void Signal(int signal) const { kill(pid_, signal); }

  void Kill() const {
    Signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

 private:
  const TempDir directory_;
  const int port_ = FreePort();
  const std::string appendfsync_;
  pid_t pid_ = 0;
};

store::StoreKey Key(std::string name, std::string_view tree = "a") {
  return {store::Collection::OfTree(tree, "things"), std::move(name)};
}

class StoreTest : public testing::TestWithParam<std::string> {
 protected:
  // Each call is another process's view of the same storage.
  std::unique_ptr<store::Store> Open() {
    if (GetParam() == "Sqlite")
      return Must(store::OpenSqliteStore(directory_.path() / "store", Clock::Real()));
    if (!redis_) redis_.emplace();
    return store::MakeRedisStore(redis_->options());
  }

  std::vector<std::string> Names(std::string_view after, int limit) {
    std::vector<std::string> names;
    for (const store::Store::Entry& entry : Must(store_->List(Key("").collection, after, limit)))
      names.push_back(entry.name);
    return names;
  }

  TempDir directory_;
  std::optional<RedisServer> redis_;
  std::unique_ptr<store::Store> store_ = Open();
};

TEST_P(StoreTest, KeepsAnyBytesAndTellsEmptyFromAbsent) {
  const std::string bytes("a\0\xff\r\n", 5);
  ASSERT_THAT(store_->Apply(store::Batch().Put(Key(bytes), bytes).Put(Key("empty"), "")), IsOk());
  EXPECT_EQ(Must(Open()->Get(Key(bytes))), bytes);
  EXPECT_EQ(Must(store_->Get(Key("empty"))), "");
  EXPECT_EQ(Must(store_->Get(Key("absent"))), std::nullopt);
  EXPECT_TRUE(absl::IsAborted(store_->Apply(store::Batch().RequireAbsent(Key("empty")))));
  EXPECT_TRUE(absl::IsAborted(store_->Apply(store::Batch().Require(Key("absent"), ""))));
}

TEST_P(StoreTest, BatchIsWrittenWholeOrNotAtAll) {
  ASSERT_THAT(store_->Apply(store::Batch().Put(Key("a"), "1").Put(Key("b"), "1")), IsOk());
  EXPECT_TRUE(absl::IsAborted(store_->Apply(store::Batch()
                                                .Require(Key("a"), "1")
                                                .Require(Key("b"), "2")
                                                .Put(Key("c"), "3")
                                                .Delete(Key("a")))));
  EXPECT_THAT(Names("", 9), ElementsAre("a", "b"));
  EXPECT_THAT(store_->Apply(store::Batch()
                                .Require(Key("a"), "1")
                                .RequireAbsent(Key("c"))
                                .Put(Key("c"), "3")
                                .Delete(Key("a"))),
              IsOk());
  EXPECT_THAT(Names("", 9), ElementsAre("b", "c"));
}

TEST_P(StoreTest, ListsInByteOrderWithinOneCollectionOfOneTree) {
  ASSERT_THAT(store_->Apply(store::Batch()
                                .Put(Key("é"), "")
                                .Put(Key("b"), "")
                                .Put(Key("B"), "")
                                .Put(Key("ba"), "")
                                .Put(Key("x", "a:things"), "")
                                .Put({store::Collection::Shared("things"), "y"}, "")),
              IsOk());
  EXPECT_THAT(Names("", 9), ElementsAre("B", "b", "ba", "é"));
  EXPECT_THAT(Names("B", 2), ElementsAre("b", "ba"));
  const auto named = [](const char* name) {
    return testing::Field(&store::Store::Entry::name, name);
  };
  EXPECT_THAT(Must(store_->ListBackwards(Key("").collection, "é", 2)),
              ElementsAre(named("ba"), named("b")));
  EXPECT_EQ(Must(store_->Get(Key("b", "other"))), std::nullopt);
}

TEST_P(StoreTest, ExpiredValueIsAbsentForEveryPurpose) {
  constexpr absl::Duration kBrief = absl::Milliseconds(20);
  ASSERT_THAT(store_->Apply(store::Batch()
                                .Put(Key("a"), "", kBrief)
                                .Put(Key("b"), "", kBrief)
                                .Put(Key("c"), "", kBrief)
                                .Put(Key("c"), "")
                                .Put(Key("d"), "", absl::Hours(1))),
              IsOk());
  absl::SleepFor(3 * kBrief);
  EXPECT_EQ(Must(store_->Get(Key("a"))), std::nullopt);
  EXPECT_THAT(Names("", 2), ElementsAre("c", "d"));
  EXPECT_THAT(store_->Apply(store::Batch().RequireAbsent(Key("a")).Put(Key("a"), "again")), IsOk());
  EXPECT_THAT(Names("", 9), ElementsAre("a", "c", "d"));
}

TEST_P(StoreTest, ConditionsHoldBetweenProcesses) {
  ASSERT_THAT(store_->Apply(store::Batch().Put(Key("tally"), "")), IsOk());
  std::vector<std::jthread> writers(4);
  for (std::jthread& writer : writers) {
    writer = std::jthread([store = Open()] {
      for (int added = 0; added < 10;) {
        const std::string tally = *Must(store->Get(Key("tally")));
        added +=
            store->Apply(store::Batch().Require(Key("tally"), tally).Put(Key("tally"), tally + "|"))
                .ok();
      }
    });
  }
  writers.clear();
  EXPECT_EQ(Must(store_->Get(Key("tally")))->size(), 40);
  EXPECT_THAT(Must(store_->Risks()), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Both, StoreTest, testing::Values("Sqlite", "Redis"),
                         [](const auto& kind) { return kind.param; });

TEST(RedisStoreTest, ReconnectsAfterACrashAndHasLostNothing) {
  RedisServer redis;
  const std::unique_ptr<store::Store> store = store::MakeRedisStore(redis.options());
  ASSERT_THAT(store->Apply(store::Batch().Put(Key("a"), "1")), IsOk());
  redis.Kill();
  EXPECT_TRUE(absl::IsUnavailable(store->Get(Key("a")).status()));
  redis.Start();
  EXPECT_EQ(Must(store->Get(Key("a"))), "1");
}

TEST(RedisStoreTest, HungServerTimesOut) {
  const RedisServer redis;
  store::RedisOptions options = redis.options();
  options.timeout = absl::Milliseconds(100);
  redis.Signal(SIGSTOP);
  EXPECT_TRUE(absl::IsUnavailable(store::MakeRedisStore(options)->Get(Key("a")).status()));
}

TEST(RedisStoreTest, NamesUnsafeSettingsButNeverThePassword) {
  const RedisServer redis("everysec");
  EXPECT_THAT(Must(store::MakeRedisStore(redis.options())->Risks()),
              ElementsAre(HasSubstr("appendfsync always")));
  store::RedisOptions wrong = redis.options();
  wrong.password = "mistyped";
  EXPECT_THAT(store::MakeRedisStore(wrong)->Risks(),
              AllOf(FailsWith("WRONGPASS"), Not(FailsWith("mistyped"))));
  EXPECT_THAT(store::RedisOptions::FromUrl("https://:mistyped@host"),
              AllOf(FailsWith("TLS"), Not(FailsWith("mistyped"))));
}

}  // namespace
}  // namespace gramps_mcp
