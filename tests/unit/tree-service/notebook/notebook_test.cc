#include "tree-service/notebook/notebook.h"

#include "common/store/sqlite_store.h"
#include "tests/support/test_support.h"

namespace gramps_mcp::tree_service {
namespace {

class NotebookTest : public testing::Test {
 protected:
  absl::Status Put(const std::string& name, const std::string& index) const {
    return notebook_.Write([&](Notebook::Edit& edit) {
      NotebookItem item = notebook_.NewItem(name, "group", {});
      item.add_indexes(index);
      edit.Put(std::move(item));
      return absl::OkStatus();
    });
  }

  // As if the notebook held that much.
  void Fill(int64_t items, int64_t bytes) {
    v1::NotebookHead head;
    (*head.mutable_counts())["others"] = items;
    head.set_bytes(bytes);
    CHECK_OK(store_->Apply(store::Batch().Put(
        {store::Collection::OfTree("tree", "notebook-head"), "head"}, head.SerializeAsString())));
  }

  TestClock clock_;
  std::unique_ptr<store::Store> store_ = Must(store::OpenSqliteStore(":memory:", clock_));
  Notebook notebook_{*store_, clock_, "tree"};
};

TEST_F(NotebookTest, ARewrittenItemLeavesItsOldIndexAndIsCountedOnce) {
  ASSERT_THAT(Put(PathOf("a"), PathOf("old")), IsOk());
  ASSERT_THAT(Put(PathOf("a"), PathOf("new")), IsOk());
  EXPECT_THAT(Must(notebook_.Indexed(PathOf("old"))), IsEmpty());
  EXPECT_EQ(Must(notebook_.Indexed(PathOf("new"))).size(), 1);
  EXPECT_EQ(Must(notebook_.Head()).counts().at("group"), 1);
}

TEST_F(NotebookTest, AWriteRunsAgainIfAnotherCameBetween) {
  int runs = 0;
  EXPECT_THAT(notebook_.Write([&](Notebook::Edit& edit) {
    if (++runs == 1) Fill(5, 0);
    edit.Put(notebook_.NewItem(PathOf("count", edit.CountOf("others")), "group", {}));
    return absl::OkStatus();
  }),
              IsOk());
  EXPECT_THAT(Must(notebook_.List("")),
              ElementsAre(testing::Property(&NotebookItem::name, "count/5/")));
}

TEST_F(NotebookTest, AWriteThatWaitsHoldsUpNoOtherTreeAndNoAbandonedWriteFollowsIt) {
  const auto write = [](const Notebook& notebook) {
    return notebook.Write([&](Notebook::Edit& edit) {
      edit.Put(notebook.NewItem(PathOf("a"), "group", {}));
      return absl::OkStatus();
    });
  };
  EXPECT_THAT(notebook_.Write([&](Notebook::Edit& /*edit*/) {
    EXPECT_TRUE(absl::IsDeadlineExceeded(
        write(Notebook(*store_, clock_, "tree", Deadline::In(absl::Milliseconds(1))))));
    return write(Notebook(*store_, clock_, "other"));
  }),
              IsOk());
  EXPECT_THAT(Must(notebook_.List("")), IsEmpty());
}

TEST_F(NotebookTest, AFullNotebookTakesNoMoreButCanBeEmptied) {
  Fill(kMaxNotebookItems - 1, 0);
  ASSERT_THAT(Put(PathOf("a"), PathOf("index")), IsOk());
  EXPECT_THAT(Put(PathOf("b"), PathOf("index")), FailsWith("is full"));
  Fill(0, kMaxNotebookBytes);
  EXPECT_THAT(Put(PathOf("b"), PathOf("index")), FailsWith("is full"));
  EXPECT_THAT(notebook_.Write([](Notebook::Edit& edit) {
    edit.Delete(PathOf("a"));
    return absl::OkStatus();
  }),
              IsOk());
  EXPECT_THAT(Must(notebook_.List("")), IsEmpty());
}

}  // namespace
}  // namespace gramps_mcp::tree_service
