#include "tree-service/toolsets/research/description/fact_sheet.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/date.h"
#include "re2/re2.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kLongestFactBytes = 2000;

// It happens once in a life or to a couple, so two dates for it contradict each other.
bool HappensOnce(const Event& event) {
  constexpr std::string_view kOnce[] = {"Birth",   "Baptism", "Christening", "Marriage",
                                        "Divorce", "Death",   "Cremation",   "Burial"};
  return absl::c_contains(kOnce, event.type);
}

// "label: value" for each of `Phrases::Fields`.
void AddLabelled(const Json& fields, std::vector<std::string>& parts) {
  for (const auto& [label, value] : json::Members(fields)) {
    for (const Json& item : value.is_array() ? value : Json::array({value}))
      parts.push_back(absl::StrCat(label, ": ", json::Text(item)));
  }
}

std::string Capitalised(std::string_view label) {
  return UpperCase(label.substr(0, 1)).append(label.substr(1));
}

}  // namespace

std::string AsMarkdown(std::string_view text) {
  static const LazyRE2 kSpace = {R"([\s\pZ\p{Cc}]+)"}, kMarkup = {R"([\\`*_\[\]<>|~#]|&[#\w]+;)"};
  std::string line = Shorten(text, kLongestFactBytes);
  RE2::GlobalReplace(&line, *kSpace, " ");
  RE2::GlobalReplace(&line, *kMarkup, R"(\\\0)");
  return line;
}

std::string FactSheet::MarksIfAny(const std::vector<model::Packed>& objects) {
  std::set<size_t> numbers;
  for (const model::Packed object : objects) {
    for (const model::Packed handle : object[field::kCitationList]) {
      const Record* citation =
          tree_.records().Find(model::RecordType::kCitation, handle.text()).get();
      if (citation == nullptr) continue;
      const auto [known, is_new] = numbers_.try_emplace(citation, citations_.size() + 1);
      if (is_new) citations_.push_back(citation);
      numbers.insert(known->second);
    }
  }
  return numbers.empty() ? "" : absl::StrCat("[^", absl::StrJoin(numbers, "][^"), "]");
}

std::string FactSheet::Marks(const std::vector<model::Packed>& objects) {
  const std::string marks = MarksIfAny(objects);
  return marks.empty() ? " *(unsourced)*" : " " + marks;
}

std::string FactSheet::OfEvent(const OrderedEvent& ordered) {
  const Event& event = tree_[ordered.id];
  const auto fields = event.record->as<model::Event>();
  std::vector<std::string> parts = {
      phrases_.Occasion(ordered.id),
      event.IsDenied() ? "did not happen" : std::string(fields.description())};
  if (!IsPrincipal(ordered.link)) parts.push_back(absl::StrCat("as ", ordered.link.role()));
  AddLabelled(phrases_.Fields(*event.record, {field::kType, field::kDate, field::kPlace,
                                              field::kDescription, field::kGrampsId}),
              parts);
  const model::Shape& link =
      *model::ShapeOf(model::RecordType::kPerson).Find(field::kEventRefList)->shape;
  AddLabelled(phrases_.Fields(link, ordered.link.fields, {field::kRef, field::kRole}), parts);
  const std::string marks = Marks({fields.fields, ordered.link.fields});
  std::vector<model::Packed> details;  // Their citations do not vouch for the event itself.
  for (const model::Packed list : {fields.attributes().items, fields.media().items,
                                   ordered.link.fields[field::kAttributeList]}) {
    for (const model::Packed item : list) details.push_back(item);
  }
  const std::string text = JoinPresent(std::move(parts), "; ");
  return AsMarkdown(text.empty() ? "no date or place" : text) + marks + MarksIfAny(details);
}

void FactSheet::AddEvents(const Record& holder, std::vector<Row>& rows) {
  struct Earlier {
    size_t row;
    DateRange when;
  };
  std::map<std::string_view, Earlier> by_type;
  for (const OrderedEvent& ordered : EventsInOrder(tree_, holder)) {
    const Event& event = tree_[ordered.id];
    if (IsPrincipal(ordered.link) && HappensOnce(event) && event.when.known()) {
      const Earlier& earlier =
          by_type.try_emplace(event.type, Earlier{rows.size(), event.when}).first->second;
      if (earlier.when.first != event.when.first || earlier.when.last != event.when.last) {
        rows[earlier.row].fact = AsMarkdown(event.type) + " **(conflicting dates)**";
        rows[earlier.row].details += " **or** " + OfEvent(ordered);
        continue;
      }
    }
    rows.push_back({AsMarkdown(event.type), OfEvent(ordered)});
  }
}

void FactSheet::AddItems(const Record& record, const model::Field& field, std::vector<Row>& rows) {
  // These are evidence or pointers to it, and claim nothing.
  const bool is_claim = field.name != field::kMediaList && field.name != field::kUrls;
  const auto add = [&](model::Packed item) {
    const std::string text = AsMarkdown(phrases_.Value(field, item));
    if (!text.empty())
      rows.push_back(
          {Capitalised(field.label), text + (is_claim ? Marks({item}) : MarksIfAny({item}))});
  };
  if (!field.list) return add(record[field.name]);
  for (const model::Packed item : record[field.name]) add(item);
}

std::vector<FactSheet::Row> FactSheet::RowsOf(const Record& record) {
  std::vector<Row> rows;
  for (const model::Field& field : model::ShapeOf(record.type()).fields) {
    if (field.name == field::kEventRefList) {
      AddEvents(record, rows);
    } else if (field.name == field::kGender || field.name == field::kType) {
      rows.push_back(
          {Capitalised(field.label), AsMarkdown(phrases_.Value(field, record[field.name]))});
    } else if (field.kind == model::Field::Kind::kObject && field.name != field::kChildRefList) {
      AddItems(record, field, rows);
    }
  }
  for (const std::string_view note : record.as<model::AnyRecord>().notes()) {
    const std::string_view text = tree_.records().Get<model::Note>(note).text().string();
    if (!text.empty()) rows.push_back({"Note", AsMarkdown(text)});
  }
  if (const std::string marks = MarksIfAny({record.fields()}); !marks.empty())
    rows.push_back({"General sources", marks});
  return rows;
}

std::string FactSheet::Table(const std::vector<Row>& rows) {
  if (rows.empty()) return "";
  std::string table = "| Fact | Details |\n|---|---|\n";
  for (const auto& [fact, details] : rows)
    absl::StrAppend(&table, "| ", fact, " | ", details, " |\n");
  return table + "\n";
}

std::string FactSheet::Footnotes() const {
  std::string text;
  for (size_t number = 1; const Record* record : citations_) {
    const auto citation = record->as<model::Citation>();
    const auto source = tree_.records().Get<model::Source>(citation.source());
    std::vector<std::string> parts = {std::string(source.author()), std::string(source.title()),
                                      std::string(source.publication()),
                                      std::string(citation.page())};
    AddLabelled(phrases_.Fields(*record, {field::kSourceHandle, field::kPage, field::kGrampsId}),
                parts);
    // The id comes first, so that no text of the tree begins a line.
    absl::StrAppend(&text, "[^", number++, "]: Citation ", AsMarkdown(record->id()), ": ",
                    AsMarkdown(JoinPresent(std::move(parts), ", ")), "\n");
  }
  return text;
}

}  // namespace gramps_mcp::tree_service::research
