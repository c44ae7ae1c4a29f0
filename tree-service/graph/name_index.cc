#include "tree-service/graph/name_index.h"

namespace gramps_mcp::tree_service {

using names::NameField;
using names::NameParser;
using names::Role;

std::vector<NameWord> NameIndex::Reader::WordsOf(const Record& record) {
  using enum NameWord::Origin;
  std::vector<NameWord> words;
  // Some programs keep a regnal number as the nickname.
  const auto add_nickname = [&](std::string_view text) {
    if (text.empty()) return;
    NameParser nickname;
    const bool is_numeral = text.find_first_not_of("IVX") == std::string_view::npos;
    nickname.Read(text, is_numeral ? NameField::kSuffix : NameField::kGiven);
    Add(nickname, is_numeral ? kName : kNickname, words);
  };
  const auto read = [&](model::Name<model::Packed> name, NameWord::Origin origin) {
    NameParser parser;
    parser.Read(name.first_name(), NameField::kGiven);
    // The main surname comes first, wherever it stands among a patronymic and others.
    for (const bool main : {true, false}) {
      for (const auto surname : name.surnames()) {
        if (surname.is_primary() != main) continue;
        parser.Read(surname.prefix(), NameField::kPrefix);
        parser.Read(surname.surname(), NameField::kSurname);
      }
    }
    parser.Read(name.suffix(), NameField::kSuffix);
    parser.Read(name.title(), NameField::kTitle);
    Add(parser, origin, words);
    for (const std::string_view text : {name.nickname(), name.call_name(), name.family_nickname()})
      add_nickname(text);
  };
  const auto person = record.as<model::Person>();
  read(person.primary_name(), kName);
  for (const auto name : person.alternate_names()) read(name, kOtherName);
  for (const auto attribute : person.attributes()) {
    if (attribute.type() == "Nickname") add_nickname(attribute.value());
  }
  return words;
}

void NameIndex::Reader::AddTitles(const Record& event, std::vector<NameWord>& words) {
  const auto fields = event.as<model::Event>();
  const bool is_title = fields.type() == "Nobility Title" || fields.type() == "Title";
  if (!is_title && fields.type() != "Occupation" && fields.type() != "Elected" &&
      fields.type() != "Military Service" && fields.type() != "Ordination") {
    return;
  }
  NameParser parser;
  parser.Read(fields.description(), NameField::kTitle);
  // "Duke of Wellington" is all a name, but of "US President No. 16" only the rank is.
  if (!is_title)
    std::erase_if(parser.parts, [](const auto& part) { return part.role != Role::kTitle; });
  Add(parser, NameWord::Origin::kOtherName, words);
}

void NameIndex::Reader::Add(const NameParser& name, NameWord::Origin origin,
                            std::vector<NameWord>& words) {
  for (const names::NamePart& part : name.parts) {
    if (part.role == Role::kUnknown) continue;
    words.push_back({index_.Intern(part.text), part.written, origin, part.role});
    if (!part.joined.empty())
      words.push_back(
          {index_.Intern(part.joined), part.written, NameWord::Origin::kJoined, part.role});
  }
}

const Word* NameIndex::Intern(const std::string& text) {
  if (const Word* const* known = by_text_.Find(text)) return *known;
  const WordId id = entries_.Append();
  const auto& word = entries_.Edit(id).word =
      std::make_shared<const Word>(names::Spelling(text), id);
  by_text_.Set(word->spelling.text, word.get());
  return word.get();
}

void NameIndex::AddBearer(PersonId person, const std::vector<NameWord>& words) {
  for (const NameWord& name : words) entries_.Edit(name.word->id).bearers.push_back(person);
}

void NameIndex::RemoveBearer(PersonId person, const std::vector<NameWord>& words) {
  for (const NameWord& name : words) std::erase(entries_.Edit(name.word->id).bearers, person);
}

void NameIndex::Prune(const std::vector<NameWord>& words) {
  for (const NameWord& name : words) {
    if (!entries_[name.word->id].bearers.empty()) continue;
    by_text_.Erase(name.word->spelling.text);
    entries_.Edit(name.word->id) = {};
  }
}

}  // namespace gramps_mcp::tree_service
