#pragma once

#include <map>

#include "common/gramps/trees.h"
#include "common/model/record_type.h"
#include "tests/support/test_support.h"

namespace gramps_mcp {

// The real Gramps Web API that `./run test` started, which GRAMPS_TEST_URL names.
gramps::TreeConfig TestAccount(const std::string& tree, const std::string& role);

// Intercepts each request to the real Gramps, and may send it on to `real`.
using Watch = std::function<absl::StatusOr<gramps::GrampsReply>(
    gramps::GrampsApi& real, const gramps::GrampsRequest&, const Deadline&)>;
gramps::Trees::Connect ConnectThrough(Watch watch);

// Every record of a tree, without the times of change.
using Contents = std::map<model::RecordKey, Json>;

// A tree in the real Gramps, as another person with their own account sees and edits it.
class LiveTree {
 public:
  explicit LiveTree(const std::string& tree);

  // Each stops the tests if Gramps refuses.
  Json Send(const std::string& method, const std::string& path, const Json& body = nullptr);
  Json Get(model::RecordType type, const std::string& handle) {
    return Send("GET", model::RecordPath({type, handle}));
  }
  void Edit(model::RecordType type, const std::string& handle, const Json& patch);

  Contents Read();

  // Makes the tree hold exactly these records, however unsound they are.
  void Restore(const Contents& wanted) { Restore(wanted, Read()); }
  // The same for a caller who has just read the tree.
  void Restore(const Contents& wanted, const Contents& current);

 private:
  std::unique_ptr<store::Store> store_;
  std::unique_ptr<gramps::Trees> trees_;
};

// The dangling, one-sided and doubled links in a tree, and its wrong birth and death indexes.
std::vector<std::string> FaultsIn(const Contents& tree);

// The records in which two trees differ, and how; "" if they do not.
std::string Difference(const Contents& before, const Contents& after);

}  // namespace gramps_mcp
