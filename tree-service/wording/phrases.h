// A view's records in words.
#pragma once

#include <string>
#include <vector>

#include "common/model/shape.h"
#include "tree-service/graph/genealogy.h"

namespace gramps_mcp::tree_service {

// "Pyotr Olegovich Varenov". Empty if the name is.
std::string NameInWords(model::Name<model::Packed> name);

class Phrases {
 public:
  // Whether `Fields` and `Value` name the citations of what they tell.
  enum class Citations { kNamed, kLeftOut };

  // `tree` must outlive this object.
  explicit Phrases(const Genealogy& tree, Citations citations = Citations::kNamed)
      : tree_(tree), citations_(citations) {}

  const Genealogy& tree() const { return tree_; }

  std::string Name(PersonId person) const;
  std::string Life(PersonId person) const;  // "about 1850–1911", "born 1960", or "".
  Json Person(PersonId person) const;       // {"id", "name", "life"}.
  std::string Who(PersonId person) const;   // "Ada Wren (I0012)".

  // With its name and enclosing places at the time: "Paragould, Greene, AR, USA". "" for none.
  std::string Place(std::optional<PlaceId> place, const DateRange& when = {}) const;

  std::string Date(EventId event) const;
  std::string Occasion(
      std::optional<EventId> event) const;  // "4 March 1850 in Paragould, AR, USA", or "".
  std::string Event(EventId event) const;   // "Birth, 4 March 1850 (E0012)".

  std::string Title(const Record& record) const;
  std::string Label(const Record& record) const;  // The title with the id.

  // The fields that say something, by their labels, each as a text or a list of texts.
  Json Fields(const Record& record, const std::vector<std::string_view>& skipped = {}) const;
  Json Fields(const model::Shape& shape, model::Packed object,
              const std::vector<std::string_view>& skipped) const;
  std::string Value(const model::Field& field, model::Packed item) const;

  // The labels of the records in a list of handles, or of objects with a `ref`.
  Json Labels(model::RecordType type, model::Packed handles) const;

 private:
  std::string YearInWords(std::optional<EventId> event, std::string_view usual_type) const;
  std::string ObjectValue(const model::Shape& shape, model::Packed object) const;
  std::vector<std::string> Values(const model::Field& field, model::Packed object) const;

  const Genealogy& tree_;
  Citations citations_;
};

// The schema of `Phrases::Person`, with `more` properties.
Json PersonSchema(Json more = Json::object());

// "birth", "adoption" and so on.
std::string_view DescentName(Descent descent);

std::string_view ParentName(const Genealogy& tree, const Family& family, Side side);

std::string_view SexName(Sex sex);

// Drops the members that are null or empty, which only cost the reader.
Json WithoutBlanks(Json object);

}  // namespace gramps_mcp::tree_service
