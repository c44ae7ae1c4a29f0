// Types, objects and relations: their constraints, their limits and what is hidden of them.
#include "absl/strings/ascii.h"
#include "tests/unit/tree-service/support/served_notebook.h"

namespace gramps_mcp::tree_service {
namespace {

constexpr char kRecordsUuid[] = "a1b2c3d4-e5f6-7890-1234-567890abcdef";
constexpr char kNameProperty[] = R"([{"name": "name", "data_type": "TEXT"}])";

struct DataTypeValues {
  const char* name;
  const char* good;
  const char* bad;
};

class DataTypeTest : public ServedNotebook, public testing::WithParamInterface<DataTypeValues> {
 protected:
  DataTypeTest() {
    DefineObject("Holds", absl::StrFormat(R"([{"name": "plain", "data_type": "%1$s"},
        {"name": "indexed", "data_type": "%1$s", "is_indexed": true}])",
                                          GetParam().name));
  }
};

TEST_P(DataTypeTest, KeepsAndFindsItsValuesAndRefusesOthers) {
  const Json good = Json::parse(GetParam().good);
  for (const Json& value : good) {
    const Json properties = {{"plain", value}, {"indexed", value}};
    const std::string id = Add("Holds", Dump(properties));
    EXPECT_EQ(Get("Holds", id)["properties"], properties);
    for (const char* name : {"plain", "indexed"})
      EXPECT_EQ(Each(Find("Holds", Dump({{name, value}})), "/id"), id) << value;
  }
  for (const Json& value : Json::parse(GetParam().bad))
    EXPECT_TRUE(Refused(Put("Holds", Dump({{"plain", value}})), "plain"));
  EXPECT_EQ(Find("Holds").size(), good.size());
}

constexpr DataTypeValues kDataTypeValues[] = {
    {"TEXT", R"(["", "Zoë 张 🚢\r\n\u0000\"", "12"])", R"([12, true, ["a"], {}])"},
    {"INTEGER", "[0, -7, 9007199254740991]", R"([1.5, "12", true, 10000000000000000000])"},
    {"FLOAT", "[0.1, -3, 1e300]", R"(["1.5", false, []])"},
    {"BOOLEAN", "[true, false]", R"([0, "true"])"},
    {"DATETIME", R"(["2024-01-15T10:00:00Z", "1850-03-04", "1600-02-29T23:59:59.123456+01:00"])",
     R"(["yesterday", "1850-02-30", "1850-03-04T25:00:00Z", "1850-3-4  ", "infinite-past", 1850])"},
    {"BLOB", R"(["", "AP8QgA=="])", R"(["not Base64!", 7, [1]])"},
    {"JSON", R"([{"a": [1, null, {"b": "c"}]}, [], "text", 0, false])", "[]"},
    {"UUID", R"(["a1b2c3d4-e5f6-7890-1234-567890abcdef"])",
     R"(["I0044", "1b2c3d4-e5f6-7890-1234-567890abcdef", "", 1])"},
};
INSTANTIATE_TEST_SUITE_P(, DataTypeTest, testing::ValuesIn(kDataTypeValues), NameOfNotebookRow());

struct BadDefinition {
  const char* name;
  const char* type;
  const char* properties;
  const char* reason;
};

class BadDefinitionTest : public ServedNotebook,
                          public testing::WithParamInterface<BadDefinition> {};

TEST_P(BadDefinitionTest, IsRefused) {
  EXPECT_TRUE(Refused(DefineObject(GetParam().type, GetParam().properties), GetParam().reason));
  EXPECT_EQ(Records("get_object_type", R"({"type_name": "Odd"})"), nullptr);
}

constexpr BadDefinition kBadDefinitions[] = {
    {"TwinProperties", "Odd",
     R"([{"name": "twin", "data_type": "TEXT"}, {"name": "twin", "data_type": "TEXT"}])", "twin"},
    {"TwoPrimaryKeys", "Odd", R"([{"name": "one", "data_type": "TEXT", "is_primary_key": true},
         {"name": "two", "data_type": "TEXT", "is_primary_key": true}])",
     "two.*second"},
    {"UnknownDataType", "Odd", R"([{"name": "size", "data_type": "HUGE"}])", "INTEGER"},
    {"PathAsName", "Odd/../Type", "[]", "letter"},
    {"ReservedInAnotherCase", "person", "[]", "reserved"},
};
INSTANTIATE_TEST_SUITE_P(, BadDefinitionTest, testing::ValuesIn(kBadDefinitions),
                         NameOfNotebookRow());

using RecordsTypesTest = ServedNotebook;

TEST_F(RecordsTypesTest, TheTreesTypeNamesAreReserved) {
  for (const char* name : {"Person", "Family", "Event", "Place", "Source"})
    EXPECT_TRUE(Refused(DefineObject(name), "reserved"));
  EXPECT_TRUE(Refused(DefineRelation("CHILD_OF", "Person", "Person"), "reserved"));
}

TEST_F(RecordsTypesTest, ADefinitionThatWasReadCanBeSentAgain) {
  DefineObject("Twice", kNameProperty);
  const Json definition = Records("get_object_type", R"({"type_name": "Twice"})");
  EXPECT_TRUE(Has(definition, R"({"name": "Twice", "properties": [{"is_nullable": true}]})"));
  EXPECT_EQ(Records("create_object_type", R"({"object_type_def": $0})", Dump(definition)), nullptr);
  EXPECT_TRUE(Refused(DefineObject("Twice"), "taken"));
}

TEST_F(RecordsTypesTest, ARelationNeedsTypesThatExist) {
  EXPECT_TRUE(Refused(DefineRelation("SANK", "Person", "Iceberg"), "Iceberg"));
}

TEST_F(RecordsTypesTest, ATypeMayHaveAHundredProperties) {
  Json properties;
  for (int at = 0; at <= 100; ++at)
    properties.push_back({{"name", absl::StrCat("p", at)}, {"data_type", "TEXT"}});
  EXPECT_TRUE(Refused(DefineObject("Widest", Dump(properties)), "100"));
}

TEST_F(RecordsTypesTest, ATreeMayHaveTwoHundredTypes) {
  PretendCount("types", 199);
  EXPECT_EQ(DefineObject("Last"), nullptr);
  EXPECT_TRUE(Refused(DefineObject("More"), "200 types"));
  Records("delete_object_type", R"({"type_name": "Last"})");
  EXPECT_EQ(DefineObject("More"), nullptr);
}

class RecordsObjectsTest : public ServedNotebook {
 protected:
  RecordsObjectsTest() {
    DefineObject("Kit", R"([{"name": "number", "data_type": "INTEGER", "is_primary_key": true},
        {"name": "tester", "data_type": "TEXT", "is_nullable": false},
        {"name": "taken", "data_type": "DATETIME", "is_unique": true},
        {"name": "lab", "data_type": "TEXT", "is_indexed": true}])");
    first_ =
        Add("Kit", R"({"number": 1, "tester": "A", "taken": "2020-01-01T12:00Z", "lab": "x"})");
    second_ = Add("Kit", R"({"number": 2, "tester": "B"})");
  }

  std::string first_, second_;
};

TEST_F(RecordsObjectsTest, APrimaryKeyIsRequiredAndUnique) {
  EXPECT_TRUE(Refused(Put("Kit", R"({"tester": "D"})"), "number.*required"));
  EXPECT_TRUE(Refused(Put("Kit", R"({"number": 1, "tester": "D"})"), "number.*unique.*" + first_));
  EXPECT_EQ(Each(Find("Kit", R"({"number": 1})"), "/id"), first_);
}

TEST_F(RecordsObjectsTest, ARequiredPropertyCanBeNeitherLeftOutNorCleared) {
  EXPECT_TRUE(Refused(Put("Kit", R"({"number": 4})"), "tester"));
  EXPECT_TRUE(Refused(Update("Kit", first_, R"({"tester": null})"), "tester"));
}

TEST_F(RecordsObjectsTest, UniqueTimesAreComparedAsInstantsAndNullsNotAtAll) {
  EXPECT_TRUE(
      Refused(Update("Kit", second_, R"({"taken": "2020-01-01T13:00:00+01:00"})"), "taken"));
  Add("Kit", R"({"number": 3, "tester": "C", "taken": null})");
}

TEST_F(RecordsObjectsTest, AnUpdateOrADeletionFreesAUniqueValue) {
  Update("Kit", first_, R"({"number": 9})");
  EXPECT_EQ(OnObject("delete_object", "Kit", second_), true);
  Add("Kit", R"({"number": 1, "tester": "Freed"})");
  Add("Kit", R"({"number": 2, "tester": "Freed"})");
}

TEST_F(RecordsObjectsTest, AnUpdateKeepsWhatItLeavesOut) {
  const std::string given = absl::StrCat(
      R"({"weight": 2.5, "upsert_date": "2001-02-03T04:05:06Z", "id": ")", kRecordsUuid, "\"}");
  EXPECT_TRUE(Has(Put("Kit", R"({"number": 3, "tester": "C"})", given), given));
  Json updated = Update("Kit", absl::AsciiStrToUpper(kRecordsUuid), R"({"tester": "D"})");
  EXPECT_TRUE(Has(updated, R"({"weight": 2.5, "properties": {"number": 3, "tester": "D"}})"));
  EXPECT_EQ(
      updated["upsert_date"],
      absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", served_.clock().TimeNow(), absl::UTCTimeZone()));
}

TEST_F(RecordsObjectsTest, AnUpdateMovesTheIndex) {
  const Json updated = Update("Kit", first_, R"({"lab": "z"})");
  EXPECT_TRUE(Has(Find("Kit", R"({"lab": "x"})"), "[]"));
  EXPECT_EQ(Find("Kit", R"({"lab": "z"})"), Json::array({updated}));
  Update("Kit", first_, R"({"lab": null})");
  EXPECT_EQ(Each(Find("Kit", R"({"lab": null, "tester": "A"})"), "/id"), first_);
}

TEST_F(RecordsObjectsTest, AMistakeIsNamed) {
  EXPECT_TRUE(Refused(Put("Kit", R"({"number": 4, "tester": "D", "testr": "E"})"), "testr"));
  EXPECT_TRUE(Refused(Put("Kit", "{}", R"({"id": "x"})"), "`id`"));
  EXPECT_TRUE(Refused(Put("Kit", "{}", R"({"weight": 11})"), "weight"));
  EXPECT_TRUE(Refused(Put("Kit", "{}", R"({"upsert_date": "now"})"), "upsert_date"));
  EXPECT_TRUE(Refused(Put("Kitt"), "Kitt.*Kit"));
}

TEST_F(RecordsObjectsTest, AnObjectMayHave512Kilobytes) {
  Update("Kit", first_, Dump({{"tester", std::string(500'000, 'x')}}));
  EXPECT_TRUE(
      Refused(Update("Kit", first_, Dump({{"tester", std::string(530'000, 'x')}})), "512 KB"));
  EXPECT_EQ(json::Text(Get("Kit", first_)["properties"]["tester"]).size(), 500'000);
}

TEST_F(RecordsObjectsTest, ARepeatedCallMakesOneObject) {
  DefineObject("Plain");
  v1::CallToolRequest request;
  request.set_name("records_upsert_object");
  request.set_arguments(R"({"obj": {"object_type_name": "Plain", "properties": {}}})");
  request.set_request_id("once");
  for (int call = 0; call < 2; ++call)
    EXPECT_FALSE(Must(served_.catalog().CallTool(served_.call, request)).is_error());
  EXPECT_EQ(Find("Plain").size(), 1);
}

TEST_F(RecordsObjectsTest, AListComesAPageAtATime) {
  Json first = Call("records_find_objects", R"({"type_name": "Kit", "limit": 1})");
  Json last = Call("records_find_objects", R"({"type_name": "Kit", "limit": 1, "cursor": "1"})");
  EXPECT_TRUE(Has(first, R"({"total": 2, "next": "1", "result": [{}]})"));
  EXPECT_TRUE(Has(last, R"({"total": 2, "next": null, "result": [{}]})"));
  EXPECT_EQ(Find("Kit"), Json::array({first["result"][0], last["result"][0]}));
}

TEST_F(RecordsObjectsTest, WithoutTheRightToKeepRecordsTheyCanOnlyBeRead) {
  served_.rights().set_records(false);
  EXPECT_TRUE(Refused(OnObject("delete_object", "Kit", first_), "records_delete_object"));
  EXPECT_EQ(Get("Kit", first_)["id"], first_);
}

class RecordsRelationsTest : public ServedNotebook {
 protected:
  RecordsRelationsTest() {
    DefineObject("Ship");
    DefineObject("Port");
    DefineRelation("CALLED_AT", "Ship", "Port", R"([{"name": "ticket", "data_type": "INTEGER",
        "is_unique": true, "is_nullable": false}])");
    DefineRelation("TOWED", "Ship", "Ship");
    ship_ = Add("Ship");
    tug_ = Add("Ship");
    port_ = Add("Port");
    called_ = Relate("CALLED_AT", ship_, port_, R"({"properties": {"ticket": 1}})");
    towed_ = Relate("TOWED", tug_, ship_);
    Relate("TOWED", ship_, ship_);
  }

  std::string ship_, tug_, port_;
  Json called_, towed_;
};

TEST_F(RecordsRelationsTest, BothEndsMustExistAndBeOfTheirTypes) {
  EXPECT_TRUE(Refused(Relate("TOWED", port_, ship_), "source.*Ship"));
  EXPECT_TRUE(Refused(Relate("TOWED", ship_, port_), "target.*Ship"));
  EXPECT_TRUE(Refused(Relate("TOWED", ship_, kRecordsUuid), "target"));
}

TEST_F(RecordsRelationsTest, PropertiesHaveConstraints) {
  EXPECT_TRUE(Refused(Relate("CALLED_AT", tug_, port_), "ticket.*required"));
  EXPECT_TRUE(Refused(Relate("CALLED_AT", tug_, port_, R"({"properties": {"ticket": 1}})"),
                      "ticket.*unique"));
}

TEST_F(RecordsRelationsTest, AnIdBelongsToOneType) {
  EXPECT_TRUE(Refused(Update("Port", ship_, "{}"), "taken"));
  EXPECT_EQ(OnObject("delete_object", "Port", ship_), false);
}

TEST_F(RecordsRelationsTest, AddingARelationAgainUpdatesIt) {
  Json again = Relate("CALLED_AT", ship_, port_, R"({"weight": 3})");
  EXPECT_EQ(again["id"], called_["id"]);
  EXPECT_TRUE(Has(again, R"({"weight": 3, "properties": {"ticket": 1}})"));
  EXPECT_EQ(OnObject("get_outgoing_relations", "Ship", ship_).size(), 2);
}

TEST_F(RecordsRelationsTest, ARelationHasADirection) {
  EXPECT_EQ(
      Records("get_outgoing_relations",
              R"({"type_name": "Ship", "object_id": "$0", "relation_type_name": "TOWED"})", tug_),
      Json::array({towed_}));
  EXPECT_EQ(OnRelation("get_relation", "TOWED", ship_, tug_), nullptr);
  EXPECT_EQ(OnRelation("delete_relation", "TOWED", ship_, tug_), false);
}

TEST_F(RecordsRelationsTest, RelationsGoWithTheirObject) {
  EXPECT_EQ(OnObject("delete_object", "Ship", ship_), true);
  EXPECT_EQ(OnObject("delete_object", "Ship", ship_), false);
  EXPECT_TRUE(Has(OnObject("get_outgoing_relations", "Ship", tug_), "[]"));
  EXPECT_TRUE(Has(OnObject("get_incoming_relations", "Port", port_), "[]"));
}

TEST_F(RecordsRelationsTest, ATypeInUseCannotBeDeleted) {
  EXPECT_TRUE(Refused(Records("delete_object_type", R"({"type_name": "Ship"})"), "2 objects"));
  EXPECT_TRUE(Refused(Records("delete_relation_type", R"({"type_name": "TOWED"})"), "2 relations"));
  OnObject("delete_object", "Port", port_);
  EXPECT_TRUE(Refused(Records("delete_object_type", R"({"type_name": "Port"})"), "CALLED_AT"));
  EXPECT_EQ(Records("delete_relation_type", R"({"type_name": "CALLED_AT"})"), nullptr);
  EXPECT_EQ(Records("delete_object_type", R"({"type_name": "Port"})"), nullptr);
}

class RecordsPrivacyTest : public ServedNotebook {
 protected:
  RecordsPrivacyTest() {
    DefineObject("Match", R"([{"name": "name", "data_type": "TEXT", "is_unique": true}])");
    DefineRelation("IS", "Match", "Person,Match");
  }

  void HideLiving(bool hide = true) { served_.rights().set_hide_living(hide); }
};

TEST_F(RecordsPrivacyTest, AnObjectTiedToAStubIsHiddenOnceSomebodyWhoSeesMoreUpdatesIt) {
  HideLiving();
  const std::string id = Add("Match", R"({"name": "Somebody"})");
  Relate("IS", id, "lena");
  EXPECT_EQ(Get("Match", id)["properties"]["name"], "Somebody");
  HideLiving(false);
  Update("Match", id, R"({"name": "Lena Amsel"})");
  HideLiving();
  EXPECT_EQ(Get("Match", id), nullptr);
}

TEST_F(RecordsPrivacyTest, AnObjectIsNotDeletedAlongWithAHiddenRelation) {
  const std::string seen = Add("Match"), unseen = Add("Match");
  Relate("IS", unseen, "lena");
  Relate("IS", seen, unseen);
  HideLiving();
  EXPECT_TRUE(Has(OnObject("get_outgoing_relations", "Match", seen), "[]"));
  EXPECT_TRUE(Refused(OnObject("delete_object", "Match", seen), "hidden from you"));
  HideLiving(false);
  EXPECT_EQ(OnObject("get_outgoing_relations", "Match", seen).size(), 1);
}

TEST_F(RecordsPrivacyTest, AHiddenObjectIsNeitherFoundNorNamedNorCounted) {
  const std::string id = Add("Match", R"({"name": "Silas"})");
  Relate("IS", id, "I0006");
  served_.rights().set_hide_private(true);
  EXPECT_TRUE(Has(Find("Match"), "[]"));
  EXPECT_TRUE(Has(Find("Match", R"({"name": "Silas"})"), "[]"));
  EXPECT_TRUE(Refused(Put("Match", R"({"name": "Silas"})"), "and another already"));
  EXPECT_TRUE(Refused(Update("Match", id, "{}"), "taken"));
  EXPECT_TRUE(Refused(Records("delete_object_type", R"({"type_name": "Match"})"), "in use, which"));
}

TEST_F(RecordsPrivacyTest, TheTreesObjectsAreThoseOfTheCallersView) {
  EXPECT_TRUE(Has(Get("Person", "lena"), R"({"properties": {"surname": "Amsel"}})"));
  HideLiving();
  served_.rights().set_hide_private(true);
  EXPECT_TRUE(
      Has(Get("Person", "lena"), R"({"properties": {"surname": null, "birth_year": null}})"));
  EXPECT_EQ(Get("Person", "I0006"), nullptr);
}

}  // namespace
}  // namespace gramps_mcp::tree_service
