// A view's records in words.
#pragma once

#include <string>
#include <vector>

#include "common/model/shape.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// "Pyotr Olegovich Varenov". Empty if the name is.
std::string NameInWords(model::Packed name);

class Phrases {
 public:
  // `tree` must outlive this object.
  explicit Phrases(const Genealogy& tree) : tree_(&tree) {}

  std::string Name(int person) const;
  std::string Life(int person) const;  // "about 1850–1911", "born 1960", or "".
  Json Person(int person) const;       // {"id", "name", "life"}.
  std::string Who(int person) const;   // "Ada Wren (I0012)".

  // With the places that enclosed it at the time: "Paragould, Greene, AR, USA". "" for none.
  std::string Place(int place, const DateRange& when = {}) const;

  std::string Date(int event) const;
  std::string Occasion(int event) const;  // "4 March 1850 in Paragould, AR, USA", or "".
  std::string Event(int event) const;     // "Birth, 4 March 1850 (E0012)".

  std::string Title(const Record& record) const;
  std::string Label(const Record& record) const;  // The title with the id.

  // The fields that say something, by their labels, each as a text or a list of texts.
  Json Fields(const Record& record, const std::vector<std::string_view>& skipped = {}) const;
  std::string Value(const model::Field& field, model::Packed item) const;
  Json Labels(model::RecordType type, model::Packed handles) const;

 private:
  std::string YearInWords(int event, std::string_view usual_type) const;
  std::string ObjectValue(const model::Shape& shape, model::Packed object) const;
  std::vector<std::string> Values(const model::Field& field, model::Packed object) const;

  const Genealogy* tree_;
};

// The schema of `Phrases::Person`, with `more` properties.
Json PersonSchema(Json more = Json::object());

// "birth", "adoption" and so on.
std::string_view DescentName(Descent descent);

std::string_view SexName(Sex sex);

// Drops the members that are null or empty, which only cost the reader.
Json WithoutBlanks(Json object);

}  // namespace gramps_mcp::tree_service
