// Every index of a view is held to one property: updated equals rebuilt. An index that is added to
// the graph or to a view must be added to `Outline`.
#include <random>

#include "tests/support/soak.h"
#include "tests/unit/tree-service/support/served_tree.h"

namespace gramps_mcp::tree_service {
namespace {

using model::RecordType;

constexpr int kVersionsToday = 2'462'503;  // 1 January 2030.
constexpr PrivacyPolicy kAllPolicies[] = {
    {false, false}, {true, false}, {false, true}, {true, true}};

// All that a view holds, a line for each thing, with handles in place of ids.
class Outline {
 public:
  explicit Outline(const View& view) : view_(view), tree_(view.genealogy()) {}

  std::vector<std::string> Lines() && {
    for (const Change& change : view_.records().ChangesSince(nullptr)) {
      const Record& record = *change.after;
      record.fields().AppendJson(Line(view_.VisibilityOf(record.type(), record.handle())),
                                 /*strip=*/true);
      for (const Record* from : view_.records().Referrers(record.handle())) Add(from->handle());
    }
    for (const PersonId id : tree_.people().ids()) AddPerson(id);
    for (const FamilyId id : tree_.families().ids()) {
      Line("family", id, tree_.families().Find(tree_[id].record->handle()), tree_[id].parents,
           tree_[id].children, tree_[id].events);
    }
    for (const EventId id : tree_.events().ids())
      Line("event", id, tree_[id].type, tree_[id].when, tree_[id].place);
    for (const PlaceId id : tree_.places().ids()) AddPlace(id);
    std::map<std::string, std::vector<std::string>> words;
    for (const auto& [word, bearers] : tree_.names().entries())
      EXPECT_TRUE(words.emplace(word->spelling.text, Sorted(bearers)).second);
    for (const auto& [word, bearers] : words) Line("word", word, bearers);
    for (const std::string_view type : tree_.event_types()) Line("type", type);
    return std::move(lines_);
  }

 private:
  void AddPerson(PersonId id) {
    const Person& person = tree_[id];
    Line("person", id, person.sex, person.stub, person.birth, person.death, person.born,
         person.died, person.loop, person.events, person.attended, person.parent_families,
         person.families, view_.living().MayBeAlive(id));
    for (const NameWord& name : person.words)
      Line(name.word->spelling.text, name.written, name.origin, name.role);
  }

  void AddPlace(PlaceId id) {
    Line("place", id);
    for (const Place::Enclosure& link : tree_[id].enclosing) Line(link.place, link.period);
    for (const Place::Name& name : tree_[id].names) {
      Line(name.written, name.period);
      for (const places::PlacePart& part : name.parts)
        Line(part.key, part.written, part.regions.size());
    }
  }

  template <typename... Parts>
  std::string& Line(const Parts&... parts) {
    lines_.emplace_back();
    (Add(parts), ...);
    return lines_.back();
  }

  template <typename Part>
  void Add(const Part& part) {
    if constexpr (std::is_convertible_v<Part, std::string_view>) {
      absl::StrAppend(&lines_.back(), part, " ");
    } else if constexpr (requires { part.slot; }) {
      // A node must point to this version's record, and not merely to an equal one.
      const Record* record = tree_[part].record;
      EXPECT_EQ(record, view_.records().Find(record->type(), record->handle()).get());
      Add(record->handle());
    } else if constexpr (requires { part.has_value(); }) {
      part ? Add(*part) : Add("-");
    } else if constexpr (requires { part.begin(); }) {
      for (const auto& item : part) Add(item);
      Add("|");
    } else if constexpr (std::is_same_v<Part, ChildLink>) {
      Add(part.family), Add(part.child), Add(part.descent);
    } else if constexpr (std::is_same_v<Part, DateRange>) {
      Add(std::array{part.earliest, part.first, part.last, part.latest});
    } else {
      Add(absl::StrCat(static_cast<int>(part)));
    }
  }

  template <typename Key>
  std::vector<std::string> Sorted(const std::vector<Key>& ids) const {
    std::multiset<std::string> handles;
    for (const Key id : ids) handles.emplace(tree_[id].record->handle());
    return {handles.begin(), handles.end()};
  }

  const View& view_;
  const Genealogy& tree_;
  std::vector<std::string> lines_;
};

// Writes and deletes random records of a small tree. With so few ids, links often dangle, double,
// disagree and form loops, and with dates on both sides of 110 years ago people often change
// between living and dead.
class RandomEdits {
 public:
  explicit RandomEdits(int seed) : random_(seed) {}

  Snapshot::Edits Next(int count) {
    Snapshot::Edits edits;
    while (count-- > 0) {
      const RecordType type =
          kKinds[Pick<size_t>({0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9})].type;
      const std::string id = AnyId(type);
      const model::RecordKey key{type, TreeBuilder::HandleOf(id)};
      if (OneIn(8)) {
        edits[key] = nullptr;
        continue;
      }
      TreeBuilder tree;
      TreeBuilder::Entry entry = tree.Add(type, id, FieldsFor(type));
      if (type != RecordType::kTag)
        entry.Set({{"private", OneIn(9)}, {"gramps_id", OneIn(5) ? AnyId(type) : id}});
      edits[key] = std::make_shared<const Record>(type, tree.records().at(key), BuiltInTypes());
    }
    return edits;
  }

 private:
  struct Kind {
    RecordType type;
    const char* prefix;
    int ids;
  };
  static constexpr Kind kKinds[] = {
      {RecordType::kPerson, "I", 12},    {RecordType::kFamily, "F", 6},
      {RecordType::kEvent, "E", 14},     {RecordType::kPlace, "P", 5},
      {RecordType::kCitation, "C", 5},   {RecordType::kSource, "S", 3},
      {RecordType::kRepository, "R", 2}, {RecordType::kNote, "N", 5},
      {RecordType::kTag, "T", 2},        {RecordType::kMedia, "O", 3}};

  bool OneIn(int n) { return random_() % n == 0; }
  template <typename T = const char*>
  T Pick(std::initializer_list<T> options) {
    return options.begin()[random_() % options.size()];
  }

  std::string AnyId(RecordType type) {
    const Kind& kind = kKinds[static_cast<size_t>(type)];
    return absl::StrCat(kind.prefix, random_() % kind.ids);
  }
  std::string MaybeId(RecordType type) { return OneIn(4) ? "" : AnyId(type); }

  // Up to `most` links: ids, or objects with the fields that `more` makes.
  Json Links(RecordType type, int most, const std::function<Json()>& more = nullptr) {
    Json links = Json::array();
    for (size_t count = random_() % (most + 1); count > 0; --count) {
      Json& link = links.emplace_back(more ? more() : Json());
      (more ? link["ref"] : link) = AnyId(type);
    }
    return links;
  }

  Json FieldsFor(RecordType type) {
    using enum RecordType;
    const auto cited = [&] {
      return Json{{"private", OneIn(8)}, {"citation_list", Links(kCitation, OneIn(3) ? 1 : 0)}};
    };
    const auto role = [&] {
      return Json{{"private", OneIn(8)},
                  {"role", Pick({"Primary", "Primary", "Family", "Witness"})}};
    };
    const auto child = [&] {
      Json link = cited();
      link["frel"] = Pick({"Birth", "Birth", "Adopted"});
      return link;
    };
    const Json notes = Links(kNote, OneIn(3) ? 1 : 0);
    switch (type) {
      case kPerson:
        return {{"primary_name",
                 {{"first_name", Pick({"Ada", "Abel Kit", "Zoë", "Sir Kit II ap", ""})},
                  {"surname_list", Json::array({Pick({"Wren", "van Holm", "Quill", "Ada"})})},
                  {"private", OneIn(12)}}},
                {"gender", random_() % 3},
                {"event_ref_list", Links(kEvent, 2, role)},
                {"family_list", Links(kFamily, 2)},
                {"parent_family_list", Links(kFamily, 2)},
                {"person_ref_list", Links(kPerson, 1, cited)},
                {"media_list", Links(kMedia, 1, cited)},
                {"tag_list", Links(kTag, 1)},
                {"note_list", notes}};
      case kFamily:
        return {{"father_handle", MaybeId(kPerson)},
                {"mother_handle", MaybeId(kPerson)},
                {"child_ref_list", Links(kPerson, 2, child)},
                {"event_ref_list", Links(kEvent, 1, role)},
                {"note_list", notes}};
      case kEvent:
        return {{"type", Pick({"Birth", "Birth", "Death", "Baptism", "Marriage", "Own kind",
                               "Nobility Title", "Stillbirth"})},
                {"description", Pick({"", "", "", "N", "Duke of Wessex"})},
                {"place", MaybeId(kPlace)},
                {"date", Pick({"", "1780", "1850", "1895", "about 1918", "1950", "after 1990"})},
                {"media_list", Links(kMedia, OneIn(3) ? 1 : 0, cited)},
                {"citation_list", Links(kCitation, 1)}};
      case kTag:
        return Json::object();
      case kPlace:
        return {{"name", Pick({"Ostwick", "Wessex", "Elk Ford, , IA", ""})},
                {"placeref_list", Links(kPlace, 2)},
                {"note_list", notes}};
      case kCitation:
        return {{"source_handle", AnyId(kSource)}, {"note_list", notes}};
      case kSource:
        return {{"reporef_list", Links(kRepository, 1)}, {"note_list", notes}};
      case kNote: {
        const RecordType target = Pick({kPerson, kEvent, kPlace, kNote});
        const std::string link = absl::StrCat("gramps://", NamesOf(target).class_name, "/handle/",
                                              TreeBuilder::HandleOf(MaybeId(target)));
        return {
            {"text",
             {{"string", "See"}, {"tags", Json::array({{{"name", "link"}, {"value", link}}})}}}};
      }
      default:
        return {{"note_list", notes}};
    }
  }

  std::mt19937 random_;
};

std::shared_ptr<const Snapshot> Reloaded(const Snapshot& snapshot) {
  std::vector<SharedRecord> records;
  for (const model::RecordTypeNames& names : model::kRecordTypes)
    std::ranges::copy(snapshot.All(names.type).items(), std::back_inserter(records));
  return std::make_shared<const Snapshot>(std::move(records), snapshot.dialect());
}

class UpdatedEqualsRebuiltTest : public testing::TestWithParam<int> {};

TEST_P(UpdatedEqualsRebuiltTest, UnderEachPolicy) {
  RandomEdits edits(GetParam());
  auto version = std::make_unique<const TreeVersion>(
      std::make_shared<const Snapshot>(*SnapshotOf({}), edits.Next(90)), kVersionsToday);
  size_t changed_living = 0;
  for (int step = 0; step < 60; ++step) {
    std::vector<std::string> old_lines;
    if (step % 10 == 0) old_lines = Outline(*version->ViewFor({true, true})).Lines();
    auto snapshot =
        std::make_shared<const Snapshot>(*version->snapshot(), edits.Next(1 + step % 3));
    // The hourly rescan gives a snapshot that shares only its records with the last one.
    auto next = std::make_unique<const TreeVersion>(
        *version, step % 7 == 0 ? Reloaded(*snapshot) : snapshot, kVersionsToday);
    if (step % 10 == 0)
      ASSERT_EQ(Outline(*version->ViewFor({true, true})).Lines(), old_lines)
          << "An old version changed.";
    version = std::move(next);
    const TreeVersion rebuilt(Reloaded(*snapshot), kVersionsToday);
    for (const PrivacyPolicy policy : kAllPolicies) {
      ASSERT_THAT(Outline(*version->ViewFor(policy)).Lines(),
                  testing::ContainerEq(Outline(*rebuilt.ViewFor(policy)).Lines()))
          << "step " << step << ", hiding private " << policy.private_records << ", living "
          << policy.living;
    }
    changed_living += version->ViewFor({})->living().changed().size();
  }
  EXPECT_GE(changed_living, 5) << "The edits must change who counts as living.";
}

INSTANTIATE_TEST_SUITE_P(Seeds, UpdatedEqualsRebuiltTest, testing::Range(0, IsSoak() ? 100 : 4));

TEST(TreeVersionTest, ADateFarUpTheLineChangesWhoIsHidden) {
  TreeBuilder tree;
  tree.Woman("I1", "Ada /Wren/").Born("1990");
  tree.Woman("I2", "Lou /Wren/");
  tree.Man("I3", "Kit /Wren/").Event("Occupation");
  tree.Family("F1", "", "I1", {"I2"});
  tree.Family("F2", "", "I2", {"I3"});
  ServedTree served(tree);
  const SharedView before = served.view({.living = true});
  tree.Edit(RecordType::kEvent, "I1-Birth").Set({{"date", "1700"}});
  served.Update(tree);
  EXPECT_EQ(before->VisibilityOf(RecordType::kEvent, "hI3-Occupation"), model::Visibility::kHidden);
  EXPECT_EQ(served.view({.living = true})->VisibilityOf(RecordType::kEvent, "hI3-Occupation"),
            model::Visibility::kShown);
}

TEST(TreeVersionTest, UpdatedEqualsRebuiltAcrossManyChunks) {
  TreeBuilder tree;
  for (int number = 0; number < 600; ++number)
    tree.Man(absl::StrCat("I", number % 12, "-", number), absl::StrCat("Abel /Wren", number, "/"));
  RandomEdits edits(1);
  auto version = std::make_unique<const TreeVersion>(SnapshotOf(tree), kVersionsToday);
  const SharedView first = version->ViewFor({true, true});
  const std::vector<std::string> first_lines = Outline(*first).Lines();
  for (int step = 0; step < 60; ++step) {
    version = std::make_unique<const TreeVersion>(
        *version, std::make_shared<const Snapshot>(*version->snapshot(), edits.Next(3)),
        kVersionsToday);
  }
  const TreeVersion rebuilt(Reloaded(*version->snapshot()), kVersionsToday);
  EXPECT_EQ(Outline(*first).Lines(), first_lines);
  for (const PrivacyPolicy policy : kAllPolicies)
    EXPECT_EQ(Outline(*version->ViewFor(policy)).Lines(),
              Outline(*rebuilt.ViewFor(policy)).Lines());
}

TEST(TreeVersionTest, AnEditKeepsIdsAndSharesDistantNodes) {
  TreeBuilder tree;
  for (int number = 100; number < 300; ++number) tree.Man(absl::StrCat("I", number), "Abel /Wren/");
  ServedTree served(tree);
  const SharedView before = served.view();
  tree.Woman("I0", "Ada /Quill/");
  served.Update(tree);
  const PersonId id = Must(before->FindPerson("I100"));
  EXPECT_EQ(Must(served.view()->FindPerson("I100")), id);
  EXPECT_EQ(&served.view()->genealogy()[id], &before->genealogy()[id]);
  EXPECT_EQ(*served.view()->genealogy().people().ids().begin(),
            Must(served.view()->FindPerson("I0")));
}

TEST(TreeVersionTest, ANewDayShowsThoseWhoHaveBecomeTooOld) {
  TreeBuilder tree;
  tree.Woman("I1", "Ada /Wren/").Born("1 June 1920");
  const TreeVersion earlier(SnapshotOf(tree), FirstDayOf(2030));
  EXPECT_EQ(earlier.ViewFor({.living = true})->VisibilityOf(RecordType::kPerson, "hI1"),
            model::Visibility::kStub);
  const TreeVersion later(earlier, earlier.snapshot(), FirstDayOf(2031));
  EXPECT_EQ(later.ViewFor({.living = true})->VisibilityOf(RecordType::kPerson, "hI1"),
            model::Visibility::kShown);
}

}  // namespace
}  // namespace gramps_mcp::tree_service
