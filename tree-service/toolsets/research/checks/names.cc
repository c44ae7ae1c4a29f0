// What imports leave in people's names.
#include <span>

#include "absl/algorithm/container.h"
#include "tree-service/toolsets/research/checks/finding.h"

namespace gramps_mcp::tree_service::research {
namespace {

using names::NameField;
using names::Role;

struct WrittenName {
  explicit WrittenName(model::Name<model::Packed> name) : given(name.first_name()) {
    for (const auto part : name.surnames()) absl::StrAppend(&surname, part.surname());
    parser.Read(given, NameField::kGiven);
    given_parts = parser.parts.size();
    for (const auto part : name.surnames()) parser.Read(part.surname(), NameField::kSurname);
  }

  bool GivenHas(Role role) const {
    return absl::c_any_of(std::span(parser.parts).first(given_parts),
                          [&](const names::NamePart& part) { return part.role == role; });
  }
  bool Has(Role role) const {
    return absl::c_any_of(parser.parts, [&](const auto& part) { return part.role == role; });
  }
  bool HasAnyOf(std::string_view characters) const {
    return given.find_first_of(characters) != std::string::npos ||
           surname.find_first_of(characters) != std::string::npos;
  }

  bool IsBlankLine() const { return given.starts_with("__") || surname.starts_with("__"); }

  std::string_view given;
  std::string surname;
  names::NameParser parser;
  size_t given_parts = 0;
};

struct NameRule {
  std::string_view fault;  // Also the finding's rule.
  bool (*applies)(const WrittenName&);
  std::string_view next_step;
};

constexpr NameRule kNameRules[] = {
    {"a title in the given name",
     [](const WrittenName& name) { return name.GivenHas(Role::kTitle); },
     "Move it to the name's `title`."},
    {"a number or Jr in the given name",
     [](const WrittenName& name) { return name.GivenHas(Role::kOrdinal); },
     "Move it to the name's `suffix`."},
    {"a placeholder for a name",
     [](const WrittenName& name) {
       return name.Has(Role::kUnknown) || name.HasAnyOf("?") || name.IsBlankLine();
     },
     "Leave an unknown name empty, and put a doubt in a note."},
    {"a description in place of a given name",
     [](const WrittenName& name) { return name.GivenHas(Role::kDescriptor); },
     "Leave the given name empty, and put the description in a note."},
    {"a nickname or remark within the name",
     [](const WrittenName& name) { return name.HasAnyOf("\"({["); },
     "Move it to the name's `nick`, to another name or to a note."},
    {"an underscore in the name",
     [](const WrittenName& name) { return name.HasAnyOf("_") && !name.IsBlankLine(); },
     "Write a space instead."},
    {"a surname or its particle in the given name",
     [](const WrittenName& name) {
       return name.GivenHas(Role::kParticle) && !name.GivenHas(Role::kByname);
     },
     "Move it to the surname, with the particle as its `prefix`."},
};

// Taking a name apart again is slow, and most have nothing but a few plain words.
bool IsPlain(const Person& person, model::Name<model::Packed> name) {
  const auto is_plain = [](std::string_view text) {
    return text.find_first_of("\"({[_?") == std::string_view::npos;
  };
  size_t fields = name.first_name().empty() ? 0 : 1;
  for (const auto surname : name.surnames()) {
    if (!is_plain(surname.surname())) return false;
    fields += surname.surname().empty() ? 0 : 1;
  }
  const auto is_primary = [](const NameWord& word) {
    return word.origin == NameWord::Origin::kName;
  };
  const auto has = [&](Role role) {
    return absl::c_any_of(person.words, [&](const NameWord& word) { return word.IsPrimary(role); });
  };
  // A placeholder is no word, so it shows as a field without one.
  return is_plain(name.first_name()) &&
         std::cmp_greater_equal((has(Role::kGiven) ? 1 : 0) + (has(Role::kSurname) ? 1 : 0),
                                std::min<size_t>(fields, 2)) &&
         absl::c_none_of(person.words, [&](const NameWord& word) {
           return is_primary(word) && word.role > Role::kByname;
         });
}

}  // namespace

void CheckNames(const View& view, const Scope& scope, Findings& findings) {
  const Genealogy& tree = view.genealogy();
  for (const PersonId id : tree.people().ids()) {
    const Person& person = tree[id];
    const auto name = person.record->as<model::Person>().primary_name();
    // A name that is hidden from the caller reads "Living" or "Private".
    if (!scope.Has(id) || person.stub || (view.policy().any() && person.words.empty()) ||
        IsPlain(person, name))
      continue;
    const WrittenName written(name);
    for (int rank = 0; const NameRule& rule : kNameRules) {
      ++rank;
      if (!rule.applies(written)) continue;
      findings.push_back({.kind = Finding::Kind::kUntidy,
                          .rank = rank,
                          .records = {person.record},
                          .explain =
                              [id, &rule](const Phrases& phrases) {
                                return Finding::Words{
                                    absl::StrCat(phrases.Who(id), " has ", rule.fault, "."),
                                    {},
                                    std::string(rule.next_step)};
                              },
                          .rule = rule.fault,
                          .causes = {nullptr}});
    }
  }
}

}  // namespace gramps_mcp::tree_service::research
