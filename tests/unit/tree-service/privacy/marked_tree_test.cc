// What is hidden from a caller shows in no answer of a research tool, resource or prompt.
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "tests/unit/tree-service/toolsets/research/research_tree.h"

namespace gramps_mcp::tree_service::research {
namespace {

// Records as [class, id, fields]. Each "<kind where>" stands for a word of its own, a marker. The
// kind says from whom it is hidden: `private`, `living`, or `public` for nobody.
//
// Vera is public and long dead, with every kind of private part and attachment. Otto and Ilse are
// dead, as are their son Paul, their son-in-law Karl and their grandchild Mia. Their Lena lives.
constexpr std::string_view kMarkedRecords = R"([
["Source", "register", {"title": "<public source title>", "media_list": ["letter", "<private document id>"],
  "attribute_list": [{"value": "<private source attribute>", "private": true}],
  "reporef_list": [{"ref": "archive", "call_number": "<private call number>", "private": true},
                   "<private repository id>"]}],
["Repository", "archive", {"name": "<public repository name>",
  "address_list": [{"street": "<private repository address>", "private": true}]}],
["Repository", "<private repository id>", {"name": "<private repository name>", "private": true}],
["Media", "letter", {"desc": "<public document title>",
  "attribute_list": [{"value": "<private media attribute>", "private": true}]}],
["Media", "<private document id>", {"desc": "<private document title>", "private": true}],
["Place", "village", {"name": "<public place name>", "placeref_list": ["<private region id>"],
  "urls": [{"path": "<private link of a place>", "private": true}]}],
["Place", "<private region id>", {"name": "<private enclosing place>", "private": true}],
["Place", "<private place id>", {"name": "<private place name>", "private": true}],
["Source", "<private source id>", {"title": "<private source title>", "author": "<private author>",
  "private": true}],
["Citation", "entry", {"source_handle": "<private source id>", "page": "<private page of a source>"}],
["Citation", "folio", {"source_handle": "register", "page": "<public citation page>",
  "attribute_list": [{"value": "<private citation attribute>", "private": true}]}],
["Citation", "<private citation id>", {"source_handle": "register", "page": "<private page>",
  "private": true}],
["Note", "remark", {"text": "Known as <public note>."}],
["Note", "<private note id>", {"text": "Known as <private note>.", "private": true}],
["Event", "birth", {"type": "Birth", "date": "9 February 1820", "place": "village",
  "attribute_list": [{"value": "<private event attribute>", "private": true}],
  "citation_list": ["folio", "<private citation id>"]}],
["Event", "death", {"type": "Death", "date": "1890", "place": "<private place id>"}],
["Event", "<private event id>", {"type": "<private event type>", "date": "1601",
  "description": "<private event description>", "private": true}],
["Event", "census", {"type": "Census", "date": "1850"}],
["Person", "vera", {"gender": 0,
  "primary_name": {"first_name": "Vera", "surname_list": ["<public surname>"]},
  "alternate_names": [{"first_name": "Vera", "surname_list": ["<private other name>"],
                       "nick": "<private nickname>", "private": true}],
  "event_ref_list": ["birth", "death", "<private event id>",
                     {"ref": "census", "role": "<private role>", "private": true}],
  "attribute_list": [{"value": "<public attribute>"}, {"value": "<private attribute>", "private": true}],
  "address_list": [{"street": "<private address>", "private": true}],
  "urls": [{"path": "<private link>", "private": true}],
  "lds_ord_list": [{"temple": "<private ordinance>", "private": true}],
  "person_ref_list": [{"ref": "otto", "rel": "<private association>", "private": true},
                      {"ref": "<private person id>", "rel": "<private association with a person>"}],
  "citation_list": ["entry"], "note_list": ["remark", "<private note id>"],
  "family_list": ["veras", "<private family id>"]}],
["Person", "veraAgain", {"gender": 0, "event_ref_list": ["birth"],
  "primary_name": {"first_name": "Vera", "surname_list": ["<public surname>"]},
  "alternate_names": [{"surname_list": ["<private other name>"], "private": true}]}],
["Person", "<private person id>", {"gender": 1, "private": true, "family_list": ["veras"],
  "primary_name": {"first_name": "<private given name>", "surname_list": ["<private surname>"]}}],
["Person", "nameless", {"primary_name": {"first_name": "<private primary name>", "private": true},
  "parent_family_list": ["veras"]}],
["Person", "foundling", {"event_ref_list": ["census"], "parent_family_list": ["veras"]}],
["Person", "suitor", {"event_ref_list": ["census"], "family_list": ["<private family id>"]}],
["Family", "veras", {"father_handle": "<private person id>", "mother_handle": "vera",
  "child_ref_list": ["nameless", {"ref": "foundling", "mrel": "Adopted", "private": true}],
  "attribute_list": [{"value": "<private family attribute>", "private": true}]}],
["Family", "<private family id>", {"father_handle": "suitor", "mother_handle": "vera", "private": true,
  "attribute_list": [{"value": "<private attribute of a family>"}]}],

["Event", "ottoDied", {"type": "Death", "date": "1990"}],
["Event", "crash", {"type": "Death", "date": "2010"}],
["Event", "<living birth id>", {"type": "Birth", "date": "17 April 1961", "place": "<living place id>",
  "description": "<living event description>", "citation_list": ["<living citation id>"],
  "note_list": ["<living id of a note on an event>"]}],
["Event", "job", {"type": "<living event type>", "date": {"modifier": 6, "text": "<living date in words>"}}],
["Event", "move", {"type": "Residence", "date": "2021", "place": "village"}],
["Event", "wedding", {"type": "Marriage", "date": "1984", "description": "<living marriage>"}],
["Event", "<living id of a loose event>", {"type": "Birth", "date": "1999", "description": "<living loose event>"}],
["Place", "<living place id>", {"name": "<living birthplace>"}],
["Citation", "<living citation id>", {"source_handle": "register", "page": "<living page>"}],
["Media", "<living photo id>", {"desc": "<living photo shared with the dead>"}],
["Note", "<living id of a note on an event>", {"text": "<living note on an event>"}],
["Note", "<living id of a note on a child>", {"text": "<living note on a child>"}],
["Note", "<living id of a note on a dead child>", {"text": "<living note on a dead child>"}],
["Note", "<living id of a linking note>", {"text": {"string": "<living linking note> visited.",
  "tags": [{"name": "link", "value": "gramps://Person/handle/hlena", "ranges": [[0, 12]]}]}}],
["Tag", "<living tag>", {}],
["Person", "otto", {"gender": 1, "primary_name": {"first_name": "Otto"}, "family_list": ["ottos"],
  "event_ref_list": ["ottoDied", {"ref": "<living birth id>", "role": "Witness"}],
  "person_ref_list": [{"ref": "lena", "rel": "<living association>"}],
  "note_list": ["<living id of a linking note>"], "media_list": ["<living photo id>"]}],
["Person", "ilse", {"event_ref_list": ["crash"], "family_list": ["ottos"]}],
["Person", "paul", {"event_ref_list": ["crash"], "parent_family_list": ["ottos"]}],
["Person", "karl", {"gender": 1, "event_ref_list": ["crash"], "family_list": ["lenas"]}],
["Person", "mia", {"event_ref_list": ["crash"], "parent_family_list": ["lenas"]}],
["Person", "lena", {"gender": 0, "family_list": ["lenas"], "parent_family_list": ["ottos"],
  "primary_name": {"first_name": "<living given name>", "surname_list": ["<living surname>"],
                   "nick": "<living nickname>", "title": "<living title>"},
  "alternate_names": [{"first_name": "Lena", "surname_list": ["<living other name>"]}],
  "event_ref_list": ["<living birth id>", "job", "move", {"ref": "ottoDied", "role": "<living role>"}],
  "attribute_list": [{"value": "<living attribute>"}], "urls": ["<living link>"],
  "address_list": [{"street": "<living address>", "phone": "<living telephone>"}],
  "lds_ord_list": [{"temple": "<living ordinance>"}],
  "person_ref_list": [{"ref": "paul", "rel": "<living association with the dead>"}],
  "media_list": ["<living photo id>"], "tag_list": ["<living tag>"]}],
["Person", "lenaAgain", {"gender": 0, "event_ref_list": ["<living birth id>"],
  "primary_name": {"first_name": "<living given name>", "surname_list": ["<living surname>"]}}],
["Person", "undated", {"primary_name": {"first_name": "<living name of somebody undated>"}}],
["Family", "ottos", {"father_handle": "otto", "mother_handle": "ilse", "child_ref_list":
  ["paul", {"ref": "lena", "frel": "Adopted", "note_list": ["<living id of a note on a child>"]}]}],
["Family", "lenas", {"father_handle": "karl", "mother_handle": "lena", "type": "Married",
  "child_ref_list": [{"ref": "mia", "mrel": "Adopted", "note_list": ["<living id of a note on a dead child>"]}],
  "event_ref_list": [{"ref": "wedding", "role": "Family"}],
  "attribute_list": [{"value": "<living family attribute>"}]}]
])";

// A word that is the same in every run, and like no other.
std::string MarkerFor(std::string_view label) {
  const std::string digest = Sha256Hex(label);
  std::string word;
  for (size_t at = 0; at < 12; at += 2)
    word += {"bdfgklmnprstv"[(digest[at] * 7 + digest[at + 1]) % 13], "aeiou"[digest[at + 12] % 5]};
  return word;
}

struct MarkedTree {
  static const MarkedTree& Get() {
    static const MarkedTree kTree;
    return kTree;
  }

  MarkedTree() {
    std::string text;
    bool is_label = false;
    for (const std::string_view piece : absl::StrSplit(kMarkedRecords, absl::ByAnyChar("<>"))) {
      text += is_label ? labels.emplace(MarkerFor(piece), piece).first->first : std::string(piece);
      is_label = !is_label;
    }
    records = Json::parse(text);
  }

  static void AddTo(TreeBuilder& tree) {
    for (const Json& record : Get().records)
      tree.Add(model::RecordTypeNamed(json::Text(record[0])).value(), json::Text(record[1]),
               record[2]);
  }

  Json records;
  std::map<std::string, std::string> labels;  // By marker.
};

// Each is [tool, arguments], or the same with "resource", "prompt" or "completion" for the tool.
Json QuestionsAboutAllRecords() {
  Json questions = R"([["resource", "gramps://trees/test"], ["completion", ""],
      ["check_tree", {"limit": 200}], ["check_tree", {"person": "nameless"}], ["check_tree", {"person": "mia"}],
      ["find_people", {"from": 1000}], ["find_people", {"event": "Coronation"}], ["find_people", {"place": "village"}],
      ["find_people", {"alive_in": 1860}], ["find_people", {"alive_in": 1985}], ["find_people", {"sex": "female"}],
      ["find_people", {"sex": "male"}], ["find_people", {"sex": "unknown"}], ["find_people", {"name": "Vera"}],
      ["find_people", {"anniversary": "01-01/12-31"}], ["find_people", {"text": "birth"}],
      ["find_people", {"group_by": "surname"}], ["find_people", {"group_by": "birth_decade"}],
      ["find_people", {"group_by": "birth_place"}], ["find_people", {"group_by": "sex"}],
      ["find_people", {"name": "Lena"}], ["find_people", {"name": "Living"}], ["find_people", {"name": "Private"}],
      ["prompt", "nameless"], ["prompt", "mia"], ["prompt", "Vera"], ["resource", "gramps://trees/test/lena"]])"_json;
  const auto ask = [&](const char* tool, const Json& arguments) {
    questions.push_back(Json::array({tool, arguments}));
  };
  for (const Json& record : MarkedTree::Get().records) {
    const Json& id = record[1];
    ask("describe", {{"id", id}});
    for (const char* format : {"timeline", "dossier"})
      ask("describe", {{"id", id}, {"format", format}});
    ask("find_people", {{"related_to", id}});
    if (record[0] != "Person") continue;
    for (const char* direction : {"ancestors", "descendants"})
      ask("get_lineage", {{"person", id}, {"direction", direction}});
    for (const char* other : {"vera", "otto"})
      ask("trace_kinship", {{"person1", other}, {"person2", id}});
  }
  for (const auto& [marker, label] : MarkedTree::Get().labels) {
    if (label.ends_with(" person id")) {
      ask("describe", {{"id", TreeBuilder::HandleOf(marker)}});
      ask("resource", "gramps://trees/test/" + marker);
    }
    if (absl::StrContains(label, "name") || label.ends_with(" person id")) {
      ask("find_people", {{"name", marker}});
      ask("completion", marker);
      ask("prompt", marker);
    }
    for (const char* criterion : {"place", "event", "tag"}) {
      if (absl::StrContains(label, criterion == std::string_view("event") ? "type" : criterion))
        ask("find_people", {{criterion, marker}});
    }
  }
  return questions;
}

std::string AnswerTo(ResearchTree& tree, const Json& question) {
  const std::string& kind = json::Text(question[0]);
  if (kind == "resource") return Dump(tree.Read(json::Text(question[1])));
  if (kind == "prompt") return Dump(tree.Prompt("plan_research", {{"person", question[1]}}));
  if (kind == "completion")
    return Dump(tree.Complete("plan_research", "person", json::Text(question[1])));
  const catalog::ToolResult result = Must(tree.CallForResult(kind, question[1]));
  return result.text() + result.structured();
}

struct Audience {
  const char* name;
  PrivacyPolicy policy;
};

constexpr Audience kAudiences[] = {{"Unrestricted", {}},
                                   {"PrivateHidden", kHidePrivate},
                                   {"LivingHidden", kHideLiving},
                                   {"BothHidden", kHideBoth}};

class MarkedTreeTest : public testing::TestWithParam<Audience> {};

TEST_P(MarkedTreeTest, AnswersShowEveryMarkerButTheHidden) {
  const PrivacyPolicy policy = GetParam().policy;
  ResearchTree& tree = ResearchTree::Of(MarkedTree::AddTo, policy);
  const auto is_hidden = [&](const std::string& label) {
    return (policy.private_records && label.starts_with("private")) ||
           (policy.living && label.starts_with("living"));
  };
  const std::string decoy = MarkerFor("in no tree");
  std::string told;
  for (const Json& question : QuestionsAboutAllRecords()) {
    const std::string asked = Dump(question);
    std::string answer = AnswerTo(tree, question);
    for (const auto& [marker, label] : MarkedTree::Get().labels) {
      if (!absl::StrContains(asked, marker)) continue;
      // An answer may repeat the question.
      absl::StrReplaceAll({{marker, decoy}}, &answer);
      if (!is_hidden(label)) continue;
      EXPECT_EQ(answer, AnswerTo(tree, Json::parse(absl::StrReplaceAll(asked, {{marker, decoy}}))))
          << "Asking for the " << label << " differs from asking for what was never there.";
    }
    told += absl::AsciiStrToLower(answer);
  }
  for (const auto& [marker, label] : MarkedTree::Get().labels) {
    // No answer names these records, unless the question did.
    const bool unlisted = label.ends_with("loose event") || label.ends_with(" child");
    if (unlisted && label.starts_with("living id") && !is_hidden(label)) continue;
    EXPECT_EQ(absl::StrContains(told, marker), !is_hidden(label)) << label;
  }
}

TEST_P(MarkedTreeTest, HidingLeavesNoBrokenLink) {
  EXPECT_TRUE(Fits(ResearchTree::Of(MarkedTree::AddTo, GetParam().policy)
                       .Ask("check_tree", R"({"checks": ["links"]})"_json),
                   R"({"findings": []})"));
}

INSTANTIATE_TEST_SUITE_P(Privacy, MarkedTreeTest, testing::ValuesIn(kAudiences), RowName());

// A call whose answer differs by what is hidden.
struct Contrast {
  const char* name;
  PrivacyPolicy policy;
  const char* tool;
  const char* arguments;
  const char* open;
  const char* restricted;
};

constexpr Contrast kContrasts[] = {
    {"PrivateLinkToAChildJoinsNobody", kHidePrivate, "trace_kinship",
     R"({"person1": "vera", "person2": "foundling"})", R"({"path": ["vera", "foundling"]})",
     R"({"path": []})"},
    {"PrivateFamilyJoinsNobody", kHidePrivate, "trace_kinship",
     R"({"person1": "vera", "person2": "suitor"})", R"({"path": ["vera", "suitor"]})",
     R"({"path": []})"},
    {"LineagePassesThroughAStub", kHideLiving, "get_lineage", R"({"person": "mia"})",
     R"({"rows": ["mia", "karl", {"life": "born 1961", "link": "adoption"}, {"link": "adoption"}, "ilse"]})",
     R"({"rows": ["mia", "karl", {"id": "lena", "name": "Living", "life": "", "link": null}, {"id": "otto", "link": null}, "ilse"]})"},
    {"KinshipPassesThroughAStub", kHideLiving, "trace_kinship",
     R"({"person1": "mia", "person2": "otto"})",
     R"({"relationship": "grandfather by adoption", "blood": false})",
     R"({"relationship": "grandfather", "blood": null, "path": ["mia",
         {"id": "lena", "name": "Living", "life": "", "as": "parent", "link": "unknown"}, {"as": "father", "link": "unknown"}]})"},
    {"StubHasNoSexDatesOrAssociations", kHideLiving, "describe", R"({"id": "lena"})",
     R"({"sex": "female", "life": "born 1961"})",
     R"({"id": "lena", "name": "Living", "life": "", "sex": null, "names": null, "events": null, "associations": null, "details": null,
         "parents": [{"id": "otto", "link": null}, "ilse"], "children": [{"id": "mia", "link": null}],
         "partners": [{"id": "karl", "relationship": null, "events": null}]})"},
    {"MarriageToTheLivingDoesNotShow", kHideLiving, "describe", R"({"id": "karl"})",
     R"({"partners": [{"relationship": "Married", "events": ["wedding"]}]})",
     R"({"partners": [{"name": "Living", "life": "", "relationship": null, "events": null}]})"},
    {"GuestAtAnEventOfTheDeadDoesNotShow", kHideLiving, "describe", R"({"id": "ottoDied"})",
     R"({"referred_by": ["lena", "otto"]})", R"({"referred_by": ["otto"], "total": 1})"},
    {"NoSearchByYears", kHideLiving, "find_people", R"({"from": 1961, "to": 1962})",
     R"({"total": 2})", R"({"total": 0})"},
    {"NoSearchByEvent", kHideLiving, "find_people", R"({"event": "Marriage"})", R"({"total": 2})",
     R"({"total": 0})"},
    {"NoSearchByLifetime", kHideLiving, "find_people", R"({"alive_in": 2020})", R"({"total": 2})",
     R"({"total": 0})"},
    {"NoSearchByPlace", kHideLiving, "find_people", R"({"place": "village", "from": 2000})",
     R"({"total": 1})", R"({"total": 0})"},
    {"NoSearchByName", kHideLiving, "find_people", R"({"name": "Lena"})", R"({"total": 1})",
     R"({"total": 0})"},
    {"StubIsNeverAMatch", kHideLiving, "find_people", R"({"sex": "unknown"})", R"({"total": 7})",
     R"({"total": 6})"},
};

class MarkedContrastTest : public testing::TestWithParam<Contrast> {};

TEST_P(MarkedContrastTest, Holds) {
  const Contrast& row = GetParam();
  const Json arguments = Json::parse(row.arguments);
  EXPECT_TRUE(Fits(ResearchTree::Of(MarkedTree::AddTo).Ask(row.tool, arguments), row.open));
  EXPECT_TRUE(Fits(ResearchTree::Of(MarkedTree::AddTo, row.policy).Ask(row.tool, arguments),
                   row.restricted));
}

INSTANTIATE_TEST_SUITE_P(Privacy, MarkedContrastTest, testing::ValuesIn(kContrasts), RowName());

TEST(MarkedTreeFindingsTest, NoneIsAboutTheLiving) {
  const auto subjects = [](PrivacyPolicy policy) {
    Json result = ResearchTree::Of(MarkedTree::AddTo, policy).Ask("check_tree", {{"limit", 200}});
    std::set<std::string> ids;
    for (const Json& finding : result["findings"]) {
      for (const Json& id : finding["ids"]) ids.insert(json::Text(id));
    }
    return ids;
  };
  const std::set<std::string> open = subjects({}), restricted = subjects(kHideLiving);
  for (const char* id : {"otto", "veraAgain"}) EXPECT_TRUE(restricted.contains(id)) << id;
  for (const char* id : {"lena", "lenaAgain", "undated", "wedding"})
    EXPECT_TRUE(open.contains(id) && !restricted.contains(id)) << id;
}

}  // namespace
}  // namespace gramps_mcp::tree_service::research
