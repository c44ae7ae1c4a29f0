#include "tree-service/snapshot/record.h"

#include "absl/strings/strip.h"
#include "common/model/shape.h"

namespace gramps_mcp::tree_service {
namespace {

// Turns the query form into the GET form. Returns whether all of it was of a known kind.
bool ToGetForm(std::string_view name, Json& value, const model::TypeNames& types) {
  if (value.is_null()) {
    if (name == field::kFatherHandle || name == field::kMotherHandle || name == field::kFamc)
      value = "";
    if (name == field::kRect) value = Json::array();
    return !value.is_null() || name == field::kFormat || name == field::kValue ||
           name == field::kSourceHandle;
  }
  if (!value.is_structured()) return true;
  const std::string class_name = json::Text(json::At(value, field::kClass));
  if (class_name.ends_with("Type")) {
    const std::optional<std::string> sent = types.AsSent(class_name, value);
    if (sent) value = *sent;
    return sent.has_value();
  }
  if (value.is_object()) value.erase(field::kClass);
  if (class_name == "Date") {
    const Json::array_t& parts = json::Items(json::At(value, field::kDateval));
    value[field::kYear] = parts.size() > 2 ? parts[2] : Json();
  }
  bool known = true;
  for (auto part = value.begin(); part != value.end(); ++part) {
    known &= ToGetForm(value.is_object() ? std::string_view(part.key()) : "", *part, types);
  }
  return known;
}

void VisitReferences(const model::Shape& shape, model::Packed object,
                     Record::ReferenceVisitor visit) {
  for (const model::Packed member : object) {
    const model::Field* field = member.IsBlank() ? nullptr : shape.Find(member.name());
    if (field == nullptr) continue;
    const auto collect = [&](model::Packed value) {
      if (field->kind == model::Field::Kind::kReference && !value.text().empty())
        visit(field->target, value.text());
      if (field->kind == model::Field::Kind::kObject) VisitReferences(*field->shape, value, visit);
    };
    if (!field->list) {
      collect(member);
      continue;
    }
    for (const model::Packed item : member) collect(item);
  }
}

// A link in a note's text is a style whose value is "gramps://<class>/handle/<handle>".
void VisitTextLinks(model::StyledText<model::Packed> text, Record::ReferenceVisitor visit) {
  for (const auto style : text.styles()) {
    std::string_view link = style.value();
    if (style.name() != "link" || !absl::ConsumePrefix(&link, "gramps://")) continue;
    const std::string_view class_name = link.substr(0, link.find('/'));
    link.remove_prefix(class_name.size());
    const std::optional<model::RecordType> type = model::RecordTypeNamed(class_name);
    if (type && absl::ConsumePrefix(&link, "/handle/") && !link.empty()) visit(*type, link);
  }
}

}  // namespace

Record::Record(model::RecordType type, Json queried, const model::TypeNames& types) : type_(type) {
  exact_ = ToGetForm("", queried, types);
  Keep(model::Pack(queried));
}

Record::Record(model::RecordType type, const Json& fields) : type_(type) {
  Keep(model::Pack(fields));
}

Record::Record(model::RecordType type, std::string packed, bool exact)
    : type_(type), exact_(exact) {
  Keep(std::move(packed));
}

void Record::Keep(std::string packed) {
  packed_ = std::move(packed);
  handle_ = as<model::AnyRecord>().handle();
  id_ = (*this)[model::IdField(type_)].text();
}

void Record::ForEachReference(ReferenceVisitor visit) const {
  VisitReferences(model::ShapeOf(type_), fields(), visit);
}

void Record::ForEachLink(ReferenceVisitor visit) const {
  ForEachReference(visit);
  if (type_ == model::RecordType::kNote) VisitTextLinks(as<model::Note>().text(), visit);
}

bool Record::LinksTo(const Record& target) const {
  bool found = false;
  ForEachLink([&](model::RecordType type, std::string_view handle) {
    found |= type == target.type() && handle == target.handle();
  });
  return found;
}

std::vector<std::string_view> Record::Links() const {
  std::vector<std::string_view> handles;
  ForEachLink(
      [&](model::RecordType /*target*/, std::string_view handle) { handles.push_back(handle); });
  std::ranges::sort(handles);
  handles.erase(std::ranges::unique(handles).begin(), handles.end());
  return handles;
}

size_t Record::Bytes() const {
  // Two allocations, three index entries and a few sorts; a backlink for about every 100 bytes.
  constexpr size_t kOverhead = 48 + 32 + 24;
  return sizeof(Record) + kOverhead + packed_.size() + packed_.size() / 4;
}

}  // namespace gramps_mcp::tree_service
