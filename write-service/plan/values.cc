#include "write-service/plan/values.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "common/model/date_parser.h"
#include "common/model/references.h"
#include "re2/re2.h"

namespace gramps_mcp::write_service {
namespace {

// Whether the date `part` stands anywhere in `whole`.
bool HoldsDate(const Json& whole, const Json& part) {
  return (whole.is_object() && whole.contains(field::kDateval) && SameContent(part, whole)) ||
         (whole.is_structured() &&
          std::ranges::any_of(whole, [&](const Json& inner) { return HoldsDate(inner, part); }));
}

// Decimal degrees, or degrees, minutes and seconds as Gramps reads them.
absl::Status CheckCoordinate(const std::string& text, bool latitude) {
  static const LazyRE2 kCoordinate = {
      R"(\s*([-+NSEW]?)\s*(\d{1,3}(?:\.\d+)?)(?:\s*[°:]\s*(?:([0-5]?\d(?:\.\d+)?)\s*['′:]?\s*(?:([0-5]?\d(?:\.\d+)?)\s*(?:"|″|'')?)?)?)?\s*([NSEW]?)\s*)"};
  const int limit = latitude ? 90 : 180;
  std::string before, degrees, minutes, seconds, after;
  const auto number = [](const std::string& digits) {
    double value = 0;
    return absl::SimpleAtod(digits, &value) ? value : 0;
  };
  if (text.empty() ||
      (RE2::FullMatch(text, *kCoordinate, &before, &degrees, &minutes, &seconds, &after) &&
       (before.empty() || after.empty()) &&
       (before + after).find_first_of(latitude ? "EW" : "NS") == std::string::npos &&
       number(degrees) + number(minutes) / 60 + number(seconds) / 3600 <= limit)) {
    return absl::OkStatus();
  }
  return Invalid(Quote(text), " is no ", latitude ? "latitude" : "longitude",
                 ". Write degrees from -", limit, " to ", limit,
                 " with a point, such as \"48.8566\".");
}

// Gramps takes whole numbers, so a region such as `view_media` takes is widened to them.
absl::StatusOr<Json> ReadRegion(const Json& value) {
  const auto is_percentage = [](const Json& edge) {
    return edge.is_number() && edge >= 0 && edge <= 100;
  };
  if (value == Json::array()) return value;
  if (json::Items(value).size() != 4 || !std::ranges::all_of(value, is_percentage))
    return Invalid("must be [left, top, right, bottom] in per cent.");
  Json edges = Json::array();
  for (const Json& edge : value) {
    const double given = edge.get<double>();
    edges.push_back(static_cast<int>(edges.size() < 2 ? std::floor(given) : std::ceil(given)));
  }
  return edges;
}

absl::StatusOr<Json> ReadText(const model::Field& field, const Json& value, const Json& current) {
  if (!value.is_string() && !value.is_number()) return Invalid("must be text.");
  Json text = value.is_string() ? value : Json(Dump(value));
  if (text == current) return text;
  if (field.name == field::kLat || field.name == field::kLong) {
    RETURN_IF_ERROR(CheckCoordinate(json::Text(text), field.name == field::kLat));
  }
  // XML cannot hold these, so one of them makes Gramps' backups unreadable or lossy.
  if (std::ranges::any_of(json::Text(text), [](unsigned char c) {
        return c < ' ' && c != '\n' && c != '\t' && c != '\r';
      })) {
    return Invalid("holds a control character: ", Quote(json::Text(text)), ".");
  }
  return text;
}

absl::StatusOr<Json> ReadNumber(const model::Field& field, const Json& value) {
  const auto choice = std::ranges::find(field.choices, absl::AsciiStrToLower(json::Text(value)));
  if (choice != field.choices.end()) return Json(choice - field.choices.begin());
  if (field.choices.empty()) {
    if (value.is_number_integer() && value >= INT32_MIN && value <= INT32_MAX) return value;
    return Invalid("must be a whole number.");
  }
  if (json::Integer(value, -1) >= 0 && json::Integer(value) < std::ssize(field.choices))
    return value;
  int number = 0;
  return Invalid("must be one of ",
                 absl::StrJoin(field.choices, ", ",
                               [&](auto* out, auto meaning) {
                                 absl::StrAppend(out, number++, " (", meaning, ")");
                               }),
                 ".");
}

// Whether one name is a likely typo of the other, or a part of it.
bool IsNear(const std::string& name, const std::string& other) {
  return !other.empty() &&
         (EditDistance(name, other) <= std::max<size_t>(1, name.size() / 3) ||
          absl::StrContainsIgnoreCase(name, other) || absl::StrContainsIgnoreCase(other, name));
}

}  // namespace

ValueReader::ValueReader(Draft& draft, Resolver& resolver, model::RecordType type,
                         const Json& original, std::vector<std::string>& warnings)
    : draft_(draft),
      resolver_(resolver),
      original_(original),
      original_references_(model::ReferencesOf(type, original)),
      warnings_(warnings) {}

absl::StatusOr<Json> ValueReader::Read(const model::Field& field, const Json& value,
                                       const Json& current) {
  switch (field.kind) {
    case model::Field::Kind::kText:
      return ReadText(field, value, current);
    case model::Field::Kind::kNumber:
      return ReadNumber(field, value);
    case model::Field::Kind::kFlag:
      if (!value.is_boolean() && value != 0 && value != 1) return Invalid("must be true or false.");
      return Json(value == true || value == 1);
    case model::Field::Kind::kType:
      return ReadType(field, value);
    case model::Field::Kind::kDate:
      return ReadDate(value, current);
    case model::Field::Kind::kReference:
      return ReadReference(field, value);
    default:
      if (field.name == field::kRect) return ReadRegion(value);
      return value == Json::array() ? field.Default() : value;
  }
}

absl::StatusOr<Json> ValueReader::ReadType(const model::Field& field, const Json& value) {
  const auto& [built_in, custom_number] = draft_.types().Of(field.type_class);
  const auto stored = [&](int64_t number, const std::string& custom) {
    return Json{
        {field::kClass, field.type_class}, {field::kValue, number}, {field::kString, custom}};
  };
  // Given a name without its number, Gramps stores another type, so we go by the name ourselves.
  std::string name = json::Text(value.is_object() ? json::At(value, field::kString) : value);
  if (name.empty() && !value.is_string()) {
    if (const int64_t number = json::Integer(json::At(value, field::kValue), INT64_MIN);
        built_in.contains(number))
      return stored(number, "");
    return Invalid("must be the name of a type, such as \"", built_in.rbegin()->second.stable,
                   "\".");
  }
  std::vector<std::string> known;
  for (const auto& [number, candidate] : built_in) {
    if (candidate.stable == name) return stored(number, "");
    if (!candidate.stable.empty()) known.push_back(candidate.stable);
  }
  const auto& custom =
      custom_number ? draft_.CustomTypes(field.type_class) : std::vector<std::string>();
  if (!name.empty() && absl::c_contains(custom, name)) return stored(*custom_number, name);

  absl::StripAsciiWhitespace(&name);
  if (name.empty()) name = "Unknown";
  const auto alike = [&](const std::string& other) { return SameIgnoringCase(other, name); };
  for (const auto spelling : {&model::TypeNames::Name::stable, &model::TypeNames::Name::shown}) {
    for (const auto& [number, candidate] : built_in) {
      if (alike(candidate.*spelling)) return stored(number, "");
    }
  }
  if (const auto same = std::ranges::find_if(custom, alike); same != custom.end())
    return stored(*custom_number, *same);
  if (!custom_number) return Invalid("must be one of ", absl::StrJoin(known, ", "), ".");
  known.insert(known.end(), custom.begin(), custom.end());
  std::erase(known, "Unknown");
  const std::string nearest = Nearest(name, known);
  std::string warning =
      absl::StrCat(Quote(name), " is new to this tree as a custom ", field.label, ".");
  if (IsNear(name, nearest))
    absl::StrAppend(&warning, " The nearest existing one is ", Quote(nearest), ".");
  if (draft_.NoteNewType(field.type_class, name)) warnings_.push_back(std::move(warning));
  return stored(*custom_number, name);
}

absl::StatusOr<Json> ValueReader::ReadDate(const Json& value, const Json& current) {
  const auto parse = [](const std::string& text) -> absl::StatusOr<Json> {
    const absl::StatusOr<model::Date> date = model::ParseDate(text);
    RETURN_IF_ERROR(Prefixed(date.status(), Quote(text), " is "));
    return date->ToJson();
  };
  if (value.is_string()) return parse(json::Text(value));
  if (value.is_number_integer()) return parse(Dump(value));
  if (!value.is_object()) return Invalid("must be a date in words, such as \"about 1850\".");

  constexpr int kTextOnlyModifier = 6;
  Json merged = value.empty() ? model::Date().ToJson() : current;
  bool only_text = !model::As<model::DateFields>(value).text().empty() &&
                   model::As<model::DateFields>(current).modifier() != kTextOnlyModifier;
  for (const auto& [key, part] : json::Members(value)) {
    if (key == field::kClass || key == field::kSortval || key == field::kFormat) continue;
    if (key == field::kYear && value.contains(field::kDateval))
      continue;  // Gramps adds it to what it sends.
    if (!model::Date().ToJson().contains(key)) {
      return Invalid(Quote(key),
                     " of a date cannot be set. Write the date in words: \"12 March 1850\".");
    }
    merged[key] = part.is_null() ? model::Date().ToJson()[key] : part;
    only_text &= key == field::kText;
  }
  // Gramps would show a date that has only a text as no date at all, so the text is parsed.
  if (only_text) return parse(json::Text(value[field::kText]));
  if (HoldsDate(original_, merged)) return merged;

  // What a new modifier no longer needs of the old value is dropped, and the summary shows it.
  const bool keeps_old_range =
      !value.contains(field::kDateval) && json::Items(merged[field::kDateval]).size() == 8;
  ASSIGN_OR_RETURN(model::Date date, model::Date::FromJson(merged));
  if (keeps_old_range && !date.HasTwoEnds()) date.end = {};
  if (date.start.dual && !value.contains(field::kCalendar))
    date.calendar = model::Calendar::kJulian;
  RETURN_IF_ERROR(date.Check());
  return date.ToJson();
}

absl::StatusOr<Json> ValueReader::ReadReference(const model::Field& field, const Json& value) {
  const Json& text = value.is_object() && value.size() == 1 ? json::At(value, field::kRef) : value;
  if (!text.is_string()) {
    return Invalid("must be the Gramps id, handle or \"@name\" of ",
                   model::WithArticle(field.target), ".");
  }
  if (json::Text(text).empty() && !field.list) return field.Default();
  if (original_references_.contains({field.target, json::Text(text)})) return text;
  ASSIGN_OR_RETURN(const model::RecordKey key, resolver_.Resolve(field.target, json::Text(text)));
  return Json(key.handle);
}

}  // namespace gramps_mcp::write_service
