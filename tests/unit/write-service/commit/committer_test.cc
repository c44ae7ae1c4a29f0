// The commit's own book-keeping. The integration tests run it against real faults.
#include "tests/unit/write-service/support/memory_service.h"

namespace gramps_mcp::write_service {
namespace {

TEST(CommitterTest, RefusedWriteRollsBackTheEarlierOnes) {
  MemoryService service;
  service.refused_write = 2;
  Json outcome = service.Apply(
      SetOf(R"(create notes {} + update events E2 {"description":"x"} + delete media O1)"));
  EXPECT_THAT(outcome, Ends("rolled_back", "No room"));
  EXPECT_EQ(Dump({outcome["rolled_back"][0]["op"], outcome["failed"]["change"]["op"],
                  outcome["not_applied"][0]["op"]}),
            R"(["create","update","delete"])");
  EXPECT_TRUE(service.tree.records == WrenFamily());
}

TEST(CommitterTest, SetCanBeUndoneForNinetyDays) {
  MemoryService service;
  const Json undo =
      SetOf("undo " + json::Text(service.Apply(SetOf("delete people I5"))["change_id"]));
  service.clock.Sleep(absl::Hours(24 * 89));
  EXPECT_TRUE(service.Propose(undo).has_question());
  service.clock.Sleep(absl::Hours(24 * 2));
  EXPECT_THAT(service.Apply(undo), IsInvalid("90 days"));
  EXPECT_EQ(service.writes, 1);
}

TEST(CommitterTest, ExpiredLeaseStoresNothingMore) {
  MemoryService service;
  const auto take = [&] { return Lease::Take(service.storage(), "tree", absl::Seconds(15)); };
  const std::unique_ptr<Lease> first = Must(take());
  EXPECT_TRUE(absl::IsAborted(take().status()));
  service.clock.Sleep(absl::Seconds(16));
  const std::unique_ptr<Lease> second = Must(take());
  EXPECT_TRUE(absl::IsAborted(first->Apply({})));
  EXPECT_TRUE(second->Apply({}).ok());
}

}  // namespace
}  // namespace gramps_mcp::write_service
