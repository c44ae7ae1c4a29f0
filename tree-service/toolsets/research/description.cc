#include "tree-service/toolsets/research/description.h"

#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "tree-service/toolsets/research/tool_list.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service::research {
namespace {

constexpr size_t kLongestNoteBytes = 40'000;
constexpr size_t kLongestList = 200;

// Keeps an answer readable, whatever a record has collected.
void CutLongLists(Json& description) {
  for (const std::string& name : json::MemberNames(description)) {
    Json& list = description[name];
    if (list.is_object()) CutLongLists(list);
    if (!list.is_array() || list.size() <= kLongestList) continue;
    const size_t total = list.size();
    list.erase(list.begin() + kLongestList, list.end());
    description[name + "_total"] = total;
  }
}

class Describer {
 public:
  explicit Describer(const View& view) : records_(view.records()), tree_(view.genealogy()) {}

  Json OfPerson(const Record& record) const {
    const int number = tree_.NumberOf(record);
    Json person = phrases_.Person(number);
    AddHomes(number, person);
    AddFamilies(number, person);
    if (tree_.people()[number].stub) return person;
    person["sex"] = SexName(tree_.people()[number].sex);
    const model::Field& name = *model::ShapeOf(model::RecordType::kPerson).Find("primary_name");
    person["names"].push_back(phrases_.Value(name, record["primary_name"]));
    for (const model::Packed other : record["alternate_names"])
      person["names"].push_back(phrases_.Value(name, other));
    person["events"] = Events(record);
    AddAssociations(record, person);
    AddAttachments(record, person);
    person["details"] =
        phrases_.Fields(record, {"primary_name", "alternate_names", "gender", "event_ref_list",
                                 "parent_family_list", "family_list", "person_ref_list",
                                 "media_list", "citation_list", "note_list", "gramps_id"});
    return person;
  }

  Json OfOther(const Record& record) const {
    Json other = {{"id", record.id()}, {"title", phrases_.Title(record)}};
    std::vector<std::string_view> said = {"media_list", "citation_list", "note_list", "gramps_id"};
    AddAttachments(record, other);
    if (record.type() == model::RecordType::kFamily) {
      const Genealogy::Family& family = tree_.families()[tree_.NumberOf(record)];
      for (const int side : {0, 1}) {
        if (family.parents[side] != kNone) other["parents"].push_back(Parent(family, side));
      }
      for (const Genealogy::ChildLink& link : family.children)
        other["children"].push_back(Child(link));
      other["events"] = Events(record);
      said.insert(said.end(),
                  {"father_handle", "mother_handle", "child_ref_list", "event_ref_list"});
    } else if (record.type() == model::RecordType::kNote) {
      other["text"] = Shorten(record["text"]["string"].text(), kLongestNoteBytes);
      said.emplace_back("text");
    } else if (record.type() == model::RecordType::kSource) {
      other["documents"] = Documents(record);
      other.erase("media");
    }
    other["details"] = phrases_.Fields(record, said);
    return other;
  }

  Json Referrer(const Record& record, const Record* from) const {
    Json referrer = from->type() == model::RecordType::kPerson
                        ? phrases_.Person(tree_.NumberOf(*from))
                        : Json{{"id", from->id()}, {"title", phrases_.Title(*from)}};
    referrer["type"] = model::NamesOf(from->type()).noun;
    for (const model::Packed link : (*from)["event_ref_list"]) {
      if (link["ref"].text() == record.handle()) referrer["role"] = link["role"].text();
    }
    for (const model::Packed link : (*from)["reporef_list"]) {
      if (link["ref"].text() == record.handle())
        referrer["call_number"] = link["call_number"].text();
    }
    if (from->type() == model::RecordType::kEvent) referrer["of"] = Principals(*from);
    return WithoutBlanks(std::move(referrer));
  }

 private:
  Json Principals(const Record& event) const {
    Json names = Json::array();
    for (const Record* holder : records_.Referrers(event.handle())) {
      if (holder->type() <= model::RecordType::kFamily && names.size() < 3)
        names.push_back(phrases_.Label(*holder));
    }
    return names;
  }

  void AddAttachments(const Record& record, Json& description) const {
    description["sources"] = phrases_.Labels(model::RecordType::kCitation, record["citation_list"]);
    description["notes"] = phrases_.Labels(model::RecordType::kNote, record["note_list"]);
    description["media"] = phrases_.Labels(model::RecordType::kMedia, record["media_list"]);
  }

  Json Events(const Record& holder) const {
    Json events = Json::array();
    for (const model::Packed link : holder["event_ref_list"]) {
      const int number = tree_.NumberOf(model::RecordType::kEvent, link["ref"].text());
      if (number == kNone) continue;
      const auto& [record, type, when, place] = tree_.events()[number];
      Json event = {{"id", record->id()},
                    {"type", type},
                    {"date", phrases_.Date(number)},
                    {"place", phrases_.Place(place, when)},
                    {"role", link["role"].text()},
                    {"description", (*record)["description"].text()}};
      AddAttachments(*record, event);
      for (Json& source : phrases_.Labels(model::RecordType::kCitation, link["citation_list"]))
        event["sources"].push_back(std::move(source));
      events.push_back(WithoutBlanks(std::move(event)));
    }
    return events;
  }

  Json Parent(const Genealogy::Family& family, int side) const {
    Json parent = phrases_.Person(family.parents[side]);
    parent["as"] = side == 0 ? "father" : "mother";
    return parent;
  }

  static void NoteDescent(Descent descent, Json& relative) {
    if (descent > Descent::kUnknown) relative["link"] = DescentName(descent);
  }

  // With the link to the parent on `side`, or without one to either.
  Json Child(const Genealogy::ChildLink& link, std::optional<int> side = std::nullopt) const {
    Json child = phrases_.Person(link.child);
    NoteDescent(side ? link.descent[*side] : std::ranges::max(link.descent), child);
    return child;
  }

  void AddHomes(int number, Json& person) const {
    std::set<int> seen = {number};
    const auto add_siblings = [&](int family, bool half) {
      for (const Genealogy::ChildLink& link : tree_.families()[family].children) {
        if (!seen.insert(link.child).second) continue;
        Json& sibling = person["siblings"].emplace_back(Child(link));
        if (half) sibling["half"] = true;
      }
    };
    const auto& parent_families = tree_.people()[number].parent_families;
    for (const Genealogy::ChildLink& home : parent_families)
      add_siblings(home.family, /*half=*/false);
    for (const Genealogy::ChildLink& home : parent_families) {
      const Genealogy::Family& family = tree_.families()[home.family];
      for (const int side : {0, 1}) {
        if (family.parents[side] == kNone) continue;
        Json& parent = person["parents"].emplace_back(Parent(family, side));
        parent["family"] = family.record->id();
        NoteDescent(home.descent[side], parent);
        if (home.descent[side] > Descent::kUnknown) continue;
        for (const int other : tree_.people()[family.parents[side]].families)
          add_siblings(other, /*half=*/true);
      }
    }
  }

  void AddFamilies(int number, Json& person) const {
    for (const int own : tree_.people()[number].families) {
      const Genealogy::Family& family = tree_.families()[own];
      const int other = family.PartnerOf(number);
      Json partner = other == kNone ? Json{{"name", "(unknown)"}} : phrases_.Person(other);
      partner.update({{"family", family.record->id()},
                      {"relationship", (*family.record)["type"].text()},
                      {"events", Events(*family.record)}});
      person["partners"].push_back(WithoutBlanks(std::move(partner)));
      for (const Genealogy::ChildLink& link : family.children) {
        Json& child =
            person["children"].emplace_back(Child(link, family.parents[0] == number ? 0 : 1));
        child["family"] = family.record->id();
      }
    }
  }

  void AddAssociations(const Record& record, Json& person) const {
    const auto add = [&](std::string_view handle, const std::string& relation) {
      const int other = tree_.NumberOf(model::RecordType::kPerson, handle);
      if (other != kNone)
        person["associations"].emplace_back(phrases_.Person(other))["as"] = relation;
    };
    for (const model::Packed link : record["person_ref_list"])
      add(link["ref"].text(), std::string(link["rel"].text()));
    for (const Record* other : records_.Referrers(record.handle())) {
      for (const model::Packed link : (*other)["person_ref_list"]) {
        if (link["ref"].text() != record.handle()) continue;
        add(other->handle(), absl::StrCat("has this person as ", link["rel"].text()));
      }
    }
  }

  // A source's own media and those of its citations.
  Json Documents(const Record& source) const {
    std::vector<const Record*> holders = {&source};
    std::ranges::copy_if(
        records_.Referrers(source.handle()), std::back_inserter(holders),
        [](const Record* from) { return from->type() == model::RecordType::kCitation; });
    Json documents = Json::array();
    std::set<const Record*> seen;
    for (const Record* holder : holders) {
      for (const model::Packed link : (*holder)["media_list"]) {
        const SharedRecord& media = records_.Find(model::RecordType::kMedia, link["ref"].text());
        if (!media || !seen.insert(media.get()).second) continue;
        documents.push_back(WithoutBlanks({{"id", media->id()},
                                           {"title", phrases_.Title(*media)},
                                           {"media_type", (*media)["mime"].text()},
                                           {"citation", holder == &source ? "" : holder->id()},
                                           {"page", (*holder)["page"].text()}}));
      }
    }
    return documents;
  }

  const Snapshot& records_;
  const Genealogy& tree_;
  const Phrases phrases_{tree_};
};

}  // namespace

Json Describe(const View& view, const Record& record, const catalog::Paging& paging) {
  const Describer describer(view);
  const bool is_person = record.type() == model::RecordType::kPerson;
  Json description =
      WithoutBlanks(is_person ? describer.OfPerson(record) : describer.OfOther(record));
  CutLongLists(description);
  description["type"] = model::NamesOf(record.type()).noun;
  if (is_person) return description;
  std::vector<const Record*> referrers = view.records().Referrers(record.handle());
  if (record.type() == model::RecordType::kFamily) {  // Its members are named already.
    std::erase_if(referrers,
                  [](const Record* from) { return from->type() == model::RecordType::kPerson; });
  }
  std::ranges::sort(referrers, {},
                    [](const Record* from) { return std::pair(from->type(), from->id()); });
  description.update(paging.Page("referred_by", referrers, [&](const Record* from) {
    return describer.Referrer(record, from);
  }));
  return description;
}

catalog::Tool DescribeTool(TreeReader& reader, std::map<std::string, std::string> web_urls,
                           std::vector<Annotator> annotators) {
  using namespace schema;  // NOLINT(google-build-using-namespace)
  Json fields = {{"details", Of("object")}};
  for (const char* name : {"id", "type", "link", "name", "life", "title"}) fields[name] = String();
  for (const char* name : {"events", "parents", "partners", "children", "referred_by"})
    fields[name] = List(Of("object"));
  const auto answer = [&reader, web_urls = std::move(web_urls), annotators = std::move(annotators)](
                          const View& view, const catalog::ToolCall& call) -> absl::StatusOr<Json> {
    ASSIGN_OR_RETURN(const Record* record, view.Find(json::Text(json::At(call.arguments, "id"))));
    ASSIGN_OR_RETURN(const catalog::Paging paging,
                     catalog::Paging::Of(call.arguments, kUsualReferrers));
    ASSIGN_OR_RETURN(const gramps::Tree* tree, reader.trees().Find(call.tree));
    Json description = Describe(view, *record, paging);
    const std::string& url = tree->config().url;
    description["link"] = absl::StrCat(
        web_urls.contains(url) ? web_urls.at(url) : url, "/",
        record->type() == model::RecordType::kTag
            ? "settings"  // A tag has no page of its own.
            : absl::StrCat(model::NamesOf(record->type()).noun, "/", UrlEncode(record->id())));
    for (const Annotator& annotate : annotators) annotate(call, view, *record, description);
    return description;
  };
  return OnView(
      {.name = "describe",
       .title = "Describe a record",
       .description =
           "Gives any record in words, with its link in Gramps Web. A person: names, events with "
           "places and sources, parents, siblings, partners, children, notes, media. Others: their "
           "content and what refers to them, such as a repository's sources or a source's "
           "documents. Notes are excerpts until you describe them.",
       .properties = {{"id", ShortString("A Gramps id such as I0044, a handle, or a tag's name.")},
                      {"cursor", catalog::Paging::CursorSchema()}},
       .required = {"id"},
       .output_schema = catalog::Paging::ResultSchema(std::move(fields))},
      reader, answer);
}

}  // namespace gramps_mcp::tree_service::research
