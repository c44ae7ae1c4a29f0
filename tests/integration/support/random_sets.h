#pragma once

#include <random>

#include "tests/integration/support/live_tree.h"

namespace gramps_mcp {

// Makes well-formed sets about a tree's records, the same ones for the same seed and tree. Most are
// valid; some would make a loop or touch a record twice.
class RandomSets {
 public:
  explicit RandomSets(unsigned seed) : random_(seed) {}

  Json Next(const Contents& tree);
  size_t Below(size_t limit) { return random_() % limit; }

 private:
  void AddOperation();
  std::string Existing(model::RecordType type);
  std::string Any(model::RecordType type);
  std::string New(model::RecordType type, Json object);
  void Change(model::RecordType type, const char* how, const Json& fields);

  std::mt19937 random_;
  std::map<model::RecordType, std::vector<std::string>> ids_;
  std::map<model::RecordType, std::vector<std::string>> created_;
  Json set_;
  int names_ = 0;
};

}  // namespace gramps_mcp
