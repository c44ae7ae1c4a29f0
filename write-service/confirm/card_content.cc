#include "write-service/confirm/card_content.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "common/model/date_parser.h"
#include "write-service/confirm/ticks.h"
#include "write-service/plan/editables.h"
#include "write-service/plan/planner.h"
#include "write-service/plan/previews.h"
#include "write-service/plan/sketches.h"
#include "write-service/plan/summary.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kPageOfRule = 50;
constexpr std::string_view kOtherChanges = "other";

// Each change is drawn under its lowest-numbered prerequisite, unless that would make a cycle. A
// source comes last, since with `cite` nearly everything needs it.
std::map<int, int> Parents(const Previews& previews) {
  std::map<int, int> parents;
  const auto is_under = [&](int change, int other) {
    while (change != other && parents.contains(change)) change = parents.at(change);
    return change == other;
  };
  for (int index = previews.size() - 1; index >= 0; --index) {
    std::vector<int> needs(previews[index].needs().begin(), previews[index].needs().end());
    std::ranges::stable_partition(needs, [&](int needed) {
      return previews[needed].type() != model::NamesOf(model::RecordType::kSource).plural;
    });
    for (const int needed : needs) {
      if (!previews[index].has_rule() && !is_under(needed, index))
        parents.try_emplace(index, needed);
    }
  }
  return parents;
}

// A change goes with the nearest person or family that it is about or is drawn under.
void Group(const Previews& previews, const ChangeSet& set, const std::map<int, int>& parents,
           v1::Card& card) {
  const auto leads = [&](int index) {
    const Operation& operation = set.operations[index];
    return operation.kind != v1::OPERATION_KIND_UNDO &&
           operation.type <= model::RecordType::kFamily;
  };
  for (int index = 0; index < previews.size(); ++index) {
    int leader = index;
    while (!leads(leader) && parents.contains(leader)) leader = parents.at(leader);
    std::string key(kOtherChanges);
    std::string title = "Shared and other changes";
    if (previews[index].has_rule()) {
      key = absl::StrCat("rule ", set.operations[index].position);
      title = previews[index].rule().title();
    } else if (leads(leader)) {
      key = absl::StrCat(leader);
      title = previews[leader].title();
    }
    card.mutable_changes(index)->set_group(key);
    (*card.mutable_groups())[key] = title;
  }
}

template <typename Texts>
void SetLines(const Texts& texts, google::protobuf::RepeatedPtrField<v1::CardLine>* lines) {
  lines->Clear();
  for (const std::string& text : texts) lines->Add(LineOf(text));
}

void DrawChange(const v1::Preview& preview, v1::Card::Change& change) {
  *change.mutable_title() = LineOf(preview.title());
  SetLines(preview.details(), change.mutable_details());
  SetLines(preview.side_effects(), change.mutable_side_effects());
  SetLines(WarningsOf(preview), change.mutable_warnings());
  for (v1::Card::Field& field : *change.mutable_fields()) {
    v1::Editable& drawn = *field.mutable_editable();
    const auto found = std::ranges::find(preview.editables(), drawn.key(), &v1::Editable::key);
    const v1::Editable& now =
        found == preview.editables().end() ? v1::Editable::default_instance() : *found;
    if (drawn.kind() == v1::Editable::KIND_PLACE)
      drawn.set_reading(now.key().empty() ? "(unchanged)" : now.reading());
    if (IsInLink(drawn)) drawn.set_label(now.label());  // The page hides a field without one.
  }
}

// Those whom the whole set would add stay in the drawing, as neither in the family before nor
// after.
void DrawFamilies(const v1::Plan& whole, const v1::Plan& plan, v1::Card& card) {
  *card.mutable_families() = plan.families();
  for (v1::FamilySketch& family : *card.mutable_families()) {
    const auto proposed =
        std::ranges::find(whole.families(), family.handle(), &v1::FamilySketch::handle);
    if (proposed == whole.families().end()) continue;
    for (v1::FamilySketch::Member member : proposed->members()) {
      if (std::ranges::find(family.members(), member.handle(), &v1::FamilySketch::Member::handle) !=
          family.members().end())
        continue;
      member.set_before(false);
      member.set_after(false);
      family.mutable_members()->Add(std::move(member));
    }
  }
}

std::string CorrectionInWords(const CardFields::Field& field, const v1::Card::Field& drawn,
                              const std::string& text) {
  constexpr size_t kLongestValueBytes = 2000;
  const bool is_place = field.editable.kind() == v1::Editable::KIND_PLACE;
  const auto words = [&](std::string_view value, std::string_view reading) {
    return value.empty()
               ? "(none)"
               : Shorten(is_place && !reading.empty() ? reading : value, kLongestValueBytes);
  };
  return absl::StrCat(field.editable.label(), ": ",
                      words(field.editable.value(), field.editable.reading()), " → ",
                      words(text, drawn.editable().reading()));
}

}  // namespace

v1::Card LayOutCard(const v1::Proposal& proposal, const ChangeSet& set, const CardFields& fields) {
  const Previews& previews = proposal.previews();
  v1::Card card;
  for (int index = 0; index < previews.size(); ++index) {
    v1::Card::Change& change = *card.add_changes();
    change.set_kind(previews[index].kind());
    change.set_type(previews[index].type());
    *change.mutable_title() = LineOf(previews[index].title());
    for (const int needed : Prerequisites(previews, index)) change.add_needs(needed);
    if (previews[index].has_rule() || previews[index].is_long()) card.set_page_size(kPageOfRule);
  }
  const std::map<int, int> parents = Parents(previews);
  for (const auto& [index, parent] : parents) card.mutable_changes(index)->set_parent(parent);
  Group(previews, set, parents, card);
  for (const auto& [key, operation, editable] : fields.all()) {
    v1::Card::Field& field = operation == CardFields::kWholeSet
                                 ? *card.add_fields()
                                 : *card.mutable_changes(operation)->add_fields();
    field.set_key(key);
    *field.mutable_editable() = editable;
  }
  *card.mutable_choices() = proposal.whole_plan().choices();
  *card.mutable_left_alone() = proposal.whole_plan().left_alone();
  return card;
}

void DrawPlan(const v1::Proposal& proposal, const v1::Plan& plan, const std::set<int>& ticked,
              v1::Card& card) {
  std::map<int, const v1::Preview*> planned;
  for (const v1::Preview& preview : plan.previews()) planned[preview.index()] = &preview;
  for (int index = 0; v1::Card::Change& change : *card.mutable_changes()) {
    v1::Preview left_out;
    left_out.set_title(proposal.previews(index).title());
    const v1::Preview& preview = planned.contains(index) ? *planned.at(index) : left_out;
    DrawChange(preview, change);
    change.set_is_empty(ticked.contains(index) &&
                        (!planned.contains(index) || IsLeftAlone(preview)));
    if (change.group() == absl::StrCat(index))
      (*card.mutable_groups())[change.group()] = preview.title();
    ++index;
  }
  DrawFamilies(proposal.whole_plan(), plan, card);
  *card.mutable_scans() = plan.scans();
  card.set_count(CountChanges(plan));
  card.set_digest(card.count() == 0 ? "" : DigestOfDrawn(plan));
  card.clear_problem();
}

void DrawCorrections(const CardFields& fields, const v1::Proposal& proposal, const Edits& edits,
                     v1::Card& card) {
  card.clear_corrections();
  for (const CardFields::Field& field : fields.all()) {
    const bool is_of_set = field.operation == CardFields::kWholeSet;
    auto& row = is_of_set ? *card.mutable_fields()
                          : *card.mutable_changes(field.operation)->mutable_fields();
    v1::Card::Field& drawn = *std::ranges::find(row, field.key, &v1::Card::Field::key);
    const std::string& text =
        edits.contains(field.key) ? edits.at(field.key) : field.editable.value();
    drawn.set_problem(CardFields::ProblemWith(field, edits));
    if (field.editable.kind() == v1::Editable::KIND_DATE) {
      const absl::StatusOr<model::Date> date = model::ParseDate(text);
      drawn.mutable_editable()->set_reading(date.ok() ? model::DateInWords(date->ToJson()) : "");
    }
    if (!edits.contains(field.key)) continue;
    card.add_corrections(
        absl::StrCat(is_of_set ? "" : proposal.previews(field.operation).title() + " – ",
                     CorrectionInWords(field, drawn, text)));
  }
}

std::string DigestOfDrawn(v1::Plan plan) {
  plan.clear_fingerprint();  // Premises do its work, and let other records change.
  return DigestOf(std::move(plan));
}

}  // namespace gramps_mcp::write_service
