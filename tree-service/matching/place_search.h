#pragma once

#include <string>
#include <vector>

#include "tree-service/matching/place_chain.h"
#include "tree-service/privacy/view.h"

namespace gramps_mcp::tree_service {

// A place as somebody typed it, compared with the places of one view, which must outlive it.
class PlaceSearch {
 public:
  // One place that the text may mean, however often and in whichever ways the tree has it.
  struct Candidate {
    std::string Name() const;

    PlaceChain levels;
    std::vector<const Record*> records;  // None if it occurs only in the names of others.
    bool encloses_others = false;
  };

  // `text` is an id, a handle, or a name with any of the places that enclose it: "Springfield, IL".
  PlaceSearch(const View& view, std::string text);
  PlaceSearch(const PlaceSearch&) = delete;
  PlaceSearch& operator=(const PlaceSearch&) = delete;

  const std::vector<Candidate>& candidates() const { return candidates_; }

  // Whether no place has that name, so that the candidates only have similar ones.
  bool is_guess() const { return is_guess_; }

  // The position of the candidate that the event's place then was, or lay within.
  std::optional<size_t> CandidateOf(const Event& event) const;

  // Whether the place is in no candidate only because its name stops short: "Paris" in a search for
  // France, when the tree also has "Paris, France".
  bool MayLieWithin(PlaceId place) const;

 private:
  bool IsSoughtName(const places::PlacePart& part) const;
  bool MentionsSought(PlaceId place) const;
  std::optional<size_t> LevelSought(const PlaceChain& chain) const;
  void FindCandidates();
  std::optional<size_t> CandidateAt(PlaceLevels levels) const;

  const Genealogy& tree_;
  const std::string text_;
  std::vector<places::PlacePart> parts_;
  PlaceChain sought_;
  const Place* sought_record_ = nullptr;
  bool is_guess_ = false;
  std::vector<Candidate> candidates_;
  absl::flat_hash_set<std::string_view> names_within_;

  enum class Mention : uint8_t { kNotAsked, kNo, kYes };
  mutable IdVector<PlaceId, Mention> mentions_;
  mutable absl::flat_hash_map<PlaceId, std::optional<size_t>> at_any_time_;
  bool has_periods_ = false;
};

}  // namespace gramps_mcp::tree_service
