#include "tree-service/toolsets/research/checks/report.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "common/base/crypto.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kMaxRecordsOfGroup = 40;
constexpr size_t kMaxExamples = 3;
constexpr size_t kSubjectDigits = 12;

// Keys are stored, so this cannot be a hash that differs between processes. It is FNV-1a.
void MixIn(std::string_view text, uint64_t& hash) {
  for (const char c : text) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001b3;
  hash = (hash ^ 0xff) * 0x100000001b3;
}

// What a record says that a finding may rest on. Its id and its notes are not among it.
std::string FactsOf(const Genealogy& tree, const Record& record) {
  const Phrases phrases(tree);
  std::string facts = phrases.Title(record);
  if (record.type() == model::RecordType::kEvent)
    facts += phrases.Occasion(tree.events().Of(record));
  if (record.type() == model::RecordType::kPerson) {
    const Person& person = tree[tree.people().Of(record)];
    absl::StrAppend(&facts, "|", phrases.Occasion(person.birth), "|",
                    phrases.Occasion(person.death));
  }
  return facts;
}

// The person or family whose event it is, or failing that anybody who took part.
const Record& PrincipalOf(const Genealogy& tree, const Record& event) {
  const std::vector<const Record*> holders = tree.records().Referrers(event.handle());
  for (const Record* holder : holders) {
    for (const auto link : holder->as<model::AnyRecord>().events()) {
      if (link.ref() == event.handle() && IsPrincipal(link)) return *holder;
    }
  }
  return *holders.front();
}

std::vector<FindingGroup> GroupByCause(const std::vector<const Finding*>& findings) {
  absl::flat_hash_map<const Record*, int> blame;
  for (const Finding* finding : findings) {
    for (const Record* cause : finding->causes) ++blame[cause];
  }
  std::vector<FindingGroup> groups;
  absl::flat_hash_map<std::pair<const Record*, std::string_view>, size_t> by_cause;
  for (const Finding* finding : findings) {
    size_t at = groups.size();
    if (!finding->causes.empty()) {
      const Record* cause =
          std::ranges::max(finding->causes, {}, [&](const Record* date) { return blame[date]; });
      at = by_cause.try_emplace({cause, cause == nullptr ? finding->rule : ""}, at).first->second;
      if (at < groups.size()) groups[at].date_at_fault = cause;
    }
    if (at == groups.size()) groups.emplace_back();
    groups[at].members.push_back(finding);
  }
  for (FindingGroup& group : groups) {
    if (group.members.size() == 1) continue;
    std::ranges::stable_sort(group.members, {}, [](const Finding* finding) {
      return std::pair(finding->kind, finding->rank);
    });
  }
  return groups;
}

}  // namespace

std::string FindingGroup::Subject() const {
  uint64_t sum = 0;  // The order of members and records follows their ids, which may change.
  for (const Finding* finding : members) {
    for (const Record* record : finding->records) {
      uint64_t hash = 0xcbf29ce484222325 + static_cast<int>(finding->kind);
      MixIn(finding->rule, hash);
      MixIn(record->handle(), hash);
      sum += hash ^ (hash >> 32);
    }
  }
  return absl::StrFormat("%0*x", kSubjectDigits, sum >> 16);
}

std::string FindingGroup::Key(const Phrases& phrases) const {
  std::multiset<std::string> facts;
  for (const Finding* finding : members) {
    for (const Record* record : finding->records)
      facts.insert(absl::StrCat(finding->facts, ":", FactsOf(phrases.tree(), *record)));
  }
  return Subject() + Sha256Hex(absl::StrJoin(facts, "\n")).substr(0, 8);
}

Finding::Words FindingGroup::Explain(const Phrases& phrases) const {
  Finding::Words words = first().explain(phrases);
  if (members.size() == 1) return words;
  const auto examples = members | std::views::take(kMaxExamples);
  words.evidence.clear();
  for (const Finding* finding : examples)
    words.evidence.push_back(finding->explain(phrases).message);
  if (date_at_fault == nullptr) {
    words.evidence.erase(words.evidence.begin());
    absl::StrAppend(&words.message, " So ", members.size() > 2 ? "do " : "does ",
                    members.size() - 1, " more.");
    return words;
  }

  words.message = absl::StrCat(phrases.Label(*date_at_fault), " of ",
                               phrases.Label(PrincipalOf(phrases.tree(), *date_at_fault)),
                               " conflicts with other dates in ", members.size(), " ways.");
  words.next_step = "Check this date first. If it is wrong, correcting it settles them all.";
  return words;
}

std::vector<const Record*> FindingGroup::Records() const {
  std::vector<const Record*> records;
  if (date_at_fault != nullptr) records.push_back(date_at_fault);
  for (const Finding* finding : members) {
    if (records.size() >= kMaxRecordsOfGroup) break;
    for (const Record* record : finding->records) {
      if (!absl::c_contains(records, record)) records.push_back(record);
    }
  }
  return records;
}

GroupedFindings GroupFindings(const Genealogy& tree, const Findings& findings,
                              const Dismissals& dismissals) {
  absl::flat_hash_map<std::string_view, const Dismissals::value_type*> by_member;
  absl::flat_hash_set<std::string_view> subjects;
  for (const Dismissals::value_type& dismissal : dismissals) {
    for (const std::string_view member : dismissal.second.members) {
      by_member[member] = &dismissal;
      subjects.insert(member.substr(0, kSubjectDigits));
    }
  }
  std::vector<const Finding*> open;
  std::map<std::string, std::vector<const Finding*>> by_dismissal;
  for (const Finding& finding : findings) {
    const FindingGroup alone{{&finding}};
    const bool may_be_dismissed = !subjects.empty() && subjects.contains(alone.Subject());
    const auto found =
        may_be_dismissed ? by_member.find(alone.Key(Phrases(tree))) : by_member.end();
    (found == by_member.end() ? open : by_dismissal[found->second->first]).push_back(&finding);
  }
  GroupedFindings grouped{GroupByCause(open)};
  for (const auto& [key, members] : by_dismissal) {
    for (FindingGroup& group : GroupByCause(members)) {
      group.dismissal = &*dismissals.find(key);
      grouped.dismissed.push_back(std::move(group));
    }
  }
  return grouped;
}

}  // namespace gramps_mcp::tree_service::research
