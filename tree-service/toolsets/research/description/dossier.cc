#include "tree-service/toolsets/research/description/dossier.h"

#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "tree-service/toolsets/research/description/fact_sheet.h"

namespace gramps_mcp::tree_service::research {
namespace {

class DossierWriter {
 public:
  explicit DossierWriter(const Genealogy& tree) : tree_(tree) {}

  void AddPerson(PersonId id) {
    AddMember("## ", id, /*with_parents=*/true);
    for (const FamilyId family : tree_[id].families) AddCouple(family, id);
  }

  // Leaves out the section of a parent who is `told` already.
  void AddCouple(FamilyId id, std::optional<PersonId> told) {
    const Family& family = tree_[id];
    sections_.emplace_back([this, &family] {
      return absl::StrCat("## ", AsMarkdown(phrases_.Label(*family.record)), "\n\n",
                          FactSheet::Table(sheet_.RowsOf(*family.record)));
    });
    for (const Side side : kSides) {
      if (family.parents[side] && family.parents[side] != told)
        AddMember("### Partner: ", *family.parents[side], /*with_parents=*/true, id);
    }
    for (int number = 1; const ChildLink& link : family.children)
      AddMember(absl::StrCat("### Child ", number++, ": "), link.child, /*with_parents=*/false, id);
  }

  Json Page(const Record& subject, const catalog::Paging& paging) {
    std::string text =
        absl::StrCat("# Family group sheet: ", AsMarkdown(phrases_.Label(subject)), "\n\n");
    Json page = paging.Page("dossier", sections_, [&](const std::function<std::string()>& write) {
      text += write();
      return nullptr;
    });
    const std::string footnotes = sheet_.Footnotes();
    page["dossier"] =
        absl::StrCat(text, "## Sources\n\n", footnotes.empty() ? "None is cited.\n" : footnotes);
    return page;
  }

 private:
  std::string WhoAndWhen(PersonId id) const {
    return AsMarkdown(JoinPresent({phrases_.Who(id), phrases_.Life(id)}, ", "));
  }

  // With the citations of the link itself.
  FactSheet::Row ParentsRow(const ChildLink& own) {
    const Family& family = tree_[own.family];
    std::vector<std::string> parents;
    for (const Side side : kSides) {
      if (!family.parents[side]) continue;
      parents.push_back(WhoAndWhen(*family.parents[side]));
      if (own.descent[side] > Descent::kUnknown)
        absl::StrAppend(&parents.back(), " (", DescentName(own.descent[side]), ")");
    }
    std::vector<model::Packed> links;
    for (const auto link : family.record->as<model::Family>().children()) {
      if (link.ref() == tree_[own.child].record->handle()) links.push_back(link.fields);
    }
    return {"Child of", (parents.empty() ? "unknown parents" : absl::StrJoin(parents, " and ")) +
                            sheet_.Marks(links)};
  }

  FactSheet::Row PartnerRow(PersonId id, FamilyId family) {
    const std::optional<PersonId> partner = tree_[family].PartnerOf(id);
    std::string details = partner ? WhoAndWhen(*partner) : "unknown";
    for (const EventId event : tree_[family].events) {
      if (tree_[event].type != "Marriage") continue;
      absl::StrAppend(&details, "; ",
                      AsMarkdown(JoinPresent({"married", phrases_.Occasion(event)}, " ")),
                      sheet_.Marks({tree_[event].record->fields()}));
    }
    return {"Partner", details};
  }

  // Somebody who is there as a member `of` a family has their other families in a row each.
  void AddMember(std::string heading, PersonId id, bool with_parents,
                 std::optional<FamilyId> of = std::nullopt) {
    sections_.emplace_back([=, this, heading = std::move(heading)] {
      const Person& person = tree_[id];
      const std::string title = absl::StrCat(heading, WhoAndWhen(id), "\n\n");
      if (person.stub) return title + "Living, and hidden.\n\n";
      std::vector<FactSheet::Row> rows = sheet_.RowsOf(*person.record);
      for (const ChildLink& link : person.parent_families) {
        if (with_parents || link.family == of) rows.push_back(ParentsRow(link));
      }
      for (const FamilyId family : person.families) {
        if (of && family != of) rows.push_back(PartnerRow(id, family));
      }
      return title + FactSheet::Table(rows);
    });
  }

  const Genealogy& tree_;
  const Phrases phrases_{tree_};
  FactSheet sheet_{tree_};
  std::vector<std::function<std::string()>> sections_;  // Only those of one page are written.
};

}  // namespace

Json Dossier(const Genealogy& tree, const Record& person_or_family, const catalog::Paging& paging) {
  DossierWriter writer(tree);
  if (person_or_family.type() == model::RecordType::kPerson) {
    writer.AddPerson(tree.people().Of(person_or_family));
  } else {
    writer.AddCouple(tree.families().Of(person_or_family), std::nullopt);
  }
  return writer.Page(person_or_family, paging);
}

}  // namespace gramps_mcp::tree_service::research
