#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/json.h"
#include "common/model/record_type.h"
#include "common/model/type_names.h"

namespace gramps_mcp {

// The types that Gramps Web API 3.24.0 lists, as recorded in tests/data/types.json.
const model::TypeNames& BuiltInTypes();

// The recorded reply to a GET below /types/, or null.
const Json& RecordedTypesReply(const std::string& path, bool localised);

// Makes a tree from literals, in the form in which Gramps' query routes give records:
//
//   TreeBuilder tree;
//   tree.Place("P1", "Ostwick");
//   tree.Man("I1", "Abel /Wren/").Born("3 May 1820", "P1").Died("1890");
//   tree.Woman("I2", "Ada /Quill/").Set({{"private", true}});
//   tree.Family("F1", "I1", "I2", {"I3"}).Event("Marriage", "1845");
//
// In a literal a reference is a Gramps id, a type is its name, a date is text, and an object may be
// its main field alone: `{"event_ref_list": ["E1", {"ref": "E2", "role": "Witness"}]}`. An unknown
// field stops the test. Nothing checks that links lead anywhere, so a tree can be unsound.
class TreeBuilder {
 public:
  // One record of a builder, which must outlive it.
  class Entry {
   public:
    Entry(TreeBuilder& tree, model::RecordKey key) : tree_(tree), key_(std::move(key)) {}

    // Replaces these top-level fields.
    Entry& Set(const Json& fields);
    Entry& Append(const std::string& list, const Json& item);

    // Adds an event of this person or family. Its id is "<this id>-<type>", with "-2" for a second.
    Entry& Event(const std::string& type, const std::string& date = "",
                 const std::string& place = "", const Json& more = Json::object());
    Entry& Born(const std::string& date, const std::string& place = "") {
      return Event("Birth", date, place);
    }
    Entry& Died(const std::string& date, const std::string& place = "") {
      return Event("Death", date, place);
    }

   private:
    TreeBuilder& tree_;
    model::RecordKey key_;
  };

  // "I1" has the handle "hI1". A tag's id is its name.
  static std::string HandleOf(const std::string& id) { return id.empty() ? "" : "h" + id; }

  // Replaces any record of this type and id.
  Entry Add(model::RecordType type, const std::string& id, const Json& fields = Json::object());
  Entry Edit(model::RecordType type, const std::string& id) {
    return {*this, {type, HandleOf(id)}};
  }
  void Remove(model::RecordType type, const std::string& id) {
    records_.erase({type, HandleOf(id)});
  }

  // The surname stands between slashes, as in GEDCOM: "Abel /Wren/ Jr".
  Entry Person(const std::string& id, const std::string& name, int gender = 2);
  Entry Man(const std::string& id, const std::string& name) { return Person(id, name, 1); }
  Entry Woman(const std::string& id, const std::string& name) { return Person(id, name, 0); }

  // Also links back from those members that exist. A parent may be "". A child is an id, or a
  // literal such as {"ref": "I3", "frel": "Adopted"}.
  Entry Family(const std::string& id, const std::string& father, const std::string& mother,
               const std::vector<Json>& children = {});

  Entry Place(const std::string& id, const std::string& name, const std::string& within = "");
  Entry Source(const std::string& id, const std::string& title);
  Entry Citation(const std::string& id, const std::string& source, const std::string& page = "");
  Entry Note(const std::string& id, const std::string& text);

  const std::map<model::RecordKey, Json>& records() const { return records_; }

 private:
  std::map<model::RecordKey, Json> records_;
};

}  // namespace gramps_mcp
