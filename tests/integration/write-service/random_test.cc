#include "absl/strings/match.h"
#include "re2/re2.h"
#include "tests/integration/support/random_sets.h"
#include "tests/integration/support/write_test.h"
#include "tests/support/soak.h"

namespace gramps_mcp::write_service {
namespace {

using RandomSetTest = WriteTest;

// The ids of the records that a summary says are edited, deleted or merged.
std::set<std::string> IdsNamedAsChanged(const std::string& summary) {
  static const LazyRE2 kSubject = {
      R"((?:\. (?:Edit|Delete|Merge)|Also: (?:edit|delete)|also merge| into) [^\n]*?\((\w+\d)\))"};
  std::set<std::string> ids;
  std::string_view rest = summary;
  for (std::string id; RE2::FindAndConsume(&rest, *kSubject, &id);) ids.insert(id);
  return ids;
}

int Rounds() { return IsSoak() ? 40 : 16; }

TEST_F(RandomSetTest, LinksStaySoundPreviewNamesWhatChangesAndUndoRestores) {
  RandomSets sets(20261225);
  Contents before = Start();
  int applied = 0;
  for (int round = 0; round < Rounds(); ++round) {
    const Json set = sets.Next(before);
    const catalog::ToolResult asked = server_.Propose(set);
    if (!asked.has_question()) continue;
    const std::string& summary = asked.question().message();
    SCOPED_TRACE(Dump(set) + "\n" + summary);
    const Json outcome = OutcomeIn(server_.Confirm(set, asked));
    ASSERT_THAT(outcome, IsApplied());
    const Contents after = gramps().Read();
    ASSERT_THAT(FaultsIn(after), IsEmpty());

    std::set<std::string> named = IdsNamedAsChanged(summary);
    for (const auto& [key, record] : before) {
      const std::string& id = json::Text(json::At(record, "gramps_id"));
      const bool changed = !after.contains(key) || after.at(key) != record;
      // An operation's own record is named even if the set ends up leaving it as it was.
      const bool is_target = absl::StrContains(Dump(outcome["applied"]), '"' + key.handle + '"');
      if (!id.empty() && (changed || !is_target)) EXPECT_EQ(named.contains(id), changed) << id;
    }
    const Json undone = Undo(outcome);
    ASSERT_THAT(undone, IsApplied());
    ASSERT_EQ(Difference(before, gramps().Read()), "");
    // Every other set is redone, so that later ones meet a different tree.
    if (++applied % 2 == 0) continue;
    ASSERT_THAT(Undo(undone), IsApplied());
    before = after;
  }
  EXPECT_GE(applied, Rounds() / 2);
}

TEST_F(RandomSetTest, NoSelectionThatTheCardAllowsLeavesABrokenLink) {
  server_.call.client.set_shows_apps(true);
  RandomSets sets(7);
  int trimmed = 0;
  for (int round = 0; round < Rounds(); ++round) {
    const Json set = sets.Next(Start());
    Json shown = ParseOrNull(server_.Propose(set).meta())["gramps-mcp/card"];
    Json& changes = shown["card"]["changes"];
    if (changes.size() < 2) continue;
    const std::array unticked = {sets.Below(changes.size()), sets.Below(2 * changes.size())};
    Json selection = Json::object();
    for (Json& change : changes) {
      selection[Dump(change["index"])] = std::ranges::none_of(unticked, [&](size_t index) {
        return change["index"] == index || json::Holds(change["needs"], index);
      });
    }
    Json outcome = OutcomeIn(Must(
        server_.Call("confirm_changes", {{"token", shown["token"]}, {"selection", selection}})));
    SCOPED_TRACE(Dump({set, selection, outcome}));
    // A loop or an unseen consequence is no dependency, so only the server can refuse it.
    static const LazyRE2 kFairRefusal = {"No change is ticked|own ancestor|card does not show"};
    if (RE2::PartialMatch(json::Text(outcome["message"]), *kFairRefusal)) continue;
    ASSERT_THAT(outcome, IsApplied());
    const Contents tree = gramps().Read();
    ASSERT_THAT(FaultsIn(tree), IsEmpty());
    gramps().Restore(Start(), tree);
    ++trimmed;
  }
  EXPECT_GE(trimmed, Rounds() / 4);
}

}  // namespace
}  // namespace gramps_mcp::write_service
