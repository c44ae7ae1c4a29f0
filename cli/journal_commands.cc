#include <iostream>

#include "cli/commands.h"
#include "cli/storage.h"
#include "common/base/text.h"
#include "write-service/commit/outcome.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::cli {
namespace {

constexpr size_t kRecentJournals = 20;

// By change id. An open journal may belong to a tree that is no longer configured.
absl::StatusOr<std::map<std::string, v1::OpenJournal>> Unsettled(store::Store& store) {
  ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> entries,
                   store::ListAll(store, write_service::OpenJournals()));
  std::map<std::string, v1::OpenJournal> unsettled;
  for (const store::Store::Entry& entry : entries) {
    ASSIGN_OR_RETURN(const v1::OpenJournal open, store::Decode<v1::OpenJournal>(entry.value));
    unsettled[open.change_id()] = open;
  }
  return unsettled;
}

void PrintHeadline(const v1::Journal& journal) {
  std::cout << OneLine(absl::StrCat(
                   journal.change_id(), "  ", journal.tree(), "  ",
                   journal.has_outcome() ? write_service::StatusName(journal.outcome().status())
                                         : "UNSETTLED",
                   "  ", Counted(journal.plan().previews_size(), "change", "changes"), "  ",
                   journal.confirmed() ? "confirmed by " : "unconfirmed, from ", journal.user(),
                   " in ", journal.client()))
            << '\n';
}

}  // namespace

int ListJournals(const Environment& environment, bool all) {
  return WithStore(
      environment, [all](const Settings& settings, store::Store& store) -> absl::Status {
        for (const gramps::TreeConfig& tree : settings.backends.trees) {
          ASSIGN_OR_RETURN(const std::vector<store::Store::Entry> entries,
                           store::ListAll(store, store::Journals(tree.id)));
          for (const store::Store::Entry& entry : std::span(entries).last(
                   all ? entries.size() : std::min(entries.size(), kRecentJournals))) {
            ASSIGN_OR_RETURN(const v1::Journal journal, store::Decode<v1::Journal>(entry.value));
            if (journal.has_outcome()) PrintHeadline(journal);
          }
        }
        ASSIGN_OR_RETURN(const auto unsettled, Unsettled(store));
        for (const auto& [change_id, open] : unsettled) {
          ASSIGN_OR_RETURN(const v1::Journal journal,
                           write_service::LoadJournal(store, open.tree(), change_id));
          PrintHeadline(journal);
          std::cout << "  " << OneLine(write_service::OutcomeOf(journal, open.obstacle()).message())
                    << '\n';
        }
        if (unsettled.empty()) std::cout << "Every change set is settled.\n";
        return absl::OkStatus();
      });
}

int ShowJournal(const Environment& environment, const std::string& change_id) {
  return WithStore(environment, [&](const Settings& settings, store::Store& store) -> absl::Status {
    ASSIGN_OR_RETURN(auto unsettled, Unsettled(store));
    std::vector<std::string> trees = {unsettled[change_id].tree()};
    for (const gramps::TreeConfig& tree : settings.backends.trees) trees.push_back(tree.id);
    for (const std::string& tree : trees) {
      const absl::StatusOr<v1::Journal> journal =
          write_service::LoadJournal(store, tree, change_id);
      if (absl::IsNotFound(journal.status())) continue;
      RETURN_IF_ERROR(journal.status());
      PrintHeadline(*journal);
      const v1::Outcome outcome =
          journal->has_outcome()
              ? journal->outcome()
              : write_service::OutcomeOf(*journal, unsettled[change_id].obstacle());
      std::cout << OneLine(outcome.message()) << "\n\n"
                << write_service::PageOfSummary(journal->plan(), tree,
                                                catalog::Paging::First(SIZE_MAX))
                       .text
                << '\n';
      return absl::OkStatus();
    }
    return absl::NotFoundError(absl::StrCat("No change set has the id ", Quote(change_id), "."));
  });
}

int ResolveJournal(const Environment& environment, const std::string& change_id) {
  return WithStore(environment, [&](const Settings& settings, store::Store& store) -> absl::Status {
    const std::unique_ptr<gramps::Trees> trees =
        OpenTrees(settings.backends.trees, settings.backends.http, store, Clock::Real());
    write_service::Committer committer(*trees, store, Clock::Real(), settings.write.commit);
    ASSIGN_OR_RETURN(const v1::Outcome outcome, committer.Resolve(change_id));
    std::cout << write_service::StatusName(outcome.status()) << ": " << OneLine(outcome.message())
              << "\nThe tree takes changes again.\n";
    return absl::OkStatus();
  });
}

}  // namespace gramps_mcp::cli
