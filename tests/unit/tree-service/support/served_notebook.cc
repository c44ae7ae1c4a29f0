#include "tests/unit/tree-service/support/served_notebook.h"

#include "absl/strings/str_replace.h"
#include "re2/re2.h"
#include "tree-service/notebook/notebook.h"
#include "tree-service/toolsets/notebook/tools.h"
#include "tree-service/toolsets/records/tools.h"

namespace gramps_mcp::tree_service {
namespace {

TreeBuilder MakeNotebookFamily() {
  TreeBuilder tree;
  tree.Source("S0001", "Parish register").Set(R"({"author": "The vicar"})"_json);
  tree.Citation("C0001", "S0001", "f. 3");
  tree.Place("P0001", "Ireland");
  tree.Place("P0002", "Cork", "P0001");
  tree.Man("I0044", "John /Doe/")
      .Event("Birth", "4 March 1820", "P0002", R"({"citation_list": ["C0001"]})"_json)
      .Died("1880");
  tree.Woman("I0002", "Mary /Quill/").Born("1824").Died("1890");
  tree.Man("I0003", "Thomas /Doe/").Born("1850").Died("1910");
  tree.Man("I0004", "Jon /Doe/").Born("4 March 1820").Died("1880");
  tree.Woman("I0005", "Edith /Marsh/")
      .Born("1801")
      .Died("1860")
      .Set(R"({"person_ref_list": [{"ref": "I0003", "rel": "Godson"}]})"_json);
  tree.Man("I0006", "Silas /Moor/").Born("1700").Died("1750").Set(R"({"private": true})"_json);
  tree.Woman("lena", "Lena /Amsel/").Born("2020");
  tree.Family("F0001", "I0044", "I0002", {"I0003"}).Set(R"({"type": "Married"})"_json);
  return tree;
}

const TreeBuilder& NotebookFamily() {
  static const TreeBuilder kTree = MakeNotebookFamily();
  return kTree;
}

bool FitsNotebookPattern(const Json& actual, const Json& pattern) {
  if (json::Text(pattern).starts_with('~'))
    return actual.is_string() &&
           RE2::PartialMatch(json::Text(actual), json::Text(pattern).substr(1));
  if (!pattern.is_structured() || actual.type() != pattern.type()) return actual == pattern;
  if (pattern.is_array())
    return std::ranges::equal(json::Items(actual), json::Items(pattern), FitsNotebookPattern);
  for (const auto& [name, member] : json::Members(pattern)) {
    if (!FitsNotebookPattern(json::At(actual, name), member)) return false;
  }
  return true;
}

}  // namespace

ServedNotebook::ServedNotebook()
    : tree_(NotebookFamily()),
      served_(tree_),
      embeddings_({}, served_.reader().store(), served_.clock()) {
  notebook::RegisterNotebookTools(served_.reader(), links_, served_.catalog());
  records::RegisterRecordsTools(served_.reader(), embeddings_, served_.catalog());
}

testing::AssertionResult ServedNotebook::Has(const Json& actual, std::string_view pattern) {
  return testing::AssertionResult(FitsNotebookPattern(actual, Json::parse(pattern)))
         << Dump(actual);
}

testing::AssertionResult ServedNotebook::Refused(const Json& result, std::string_view reason) {
  return Has(result, Dump({{"error", absl::StrCat("~", reason)}}));
}

std::string ServedNotebook::Each(const Json& list, const std::string& pointer) {
  if (!list.is_array()) return "not a list: " + Dump(list);
  std::vector<std::string> members;
  for (const Json& item : list) members.push_back(json::Text(item.at(Json::json_pointer(pointer))));
  return absl::StrJoin(members, "; ");
}

Json ServedNotebook::Call(const std::string& tool, std::string_view arguments, std::string_view a,
                          std::string_view b, std::string_view c, std::string_view d) {
  served_.clock().Sleep(absl::Seconds(1));
  return served_.Call(tool, Json::parse(absl::StrReplaceAll(
                                arguments, {{"$0", a}, {"$1", b}, {"$2", c}, {"$3", d}})));
}

Json ServedNotebook::Write(std::string_view project, std::string_view title,
                           std::string_view text) {
  served_.clock().Sleep(absl::Seconds(1));
  return served_.Call("create_research_page",
                      {{"project", project}, {"title", title}, {"text", text}});
}

Json ServedNotebook::Read(std::string_view page) {
  return served_.Call("read_research_page", {{"page", page}});
}

Json ServedNotebook::Outline(std::string_view project) {
  return served_.Call("list_research", {{"project", project}});
}

std::string ServedNotebook::TitlesFound(std::string_view query) {
  return Each(served_.Call("search_research", {{"query", query}})["pages"], "/title");
}

Json ServedNotebook::PagesAbout(const std::string& id) {
  const SharedView view = served_.view();
  Json description;
  links_.annotators.at(0)({served_.call, "test", {}, v1::CallToolRequest()}, *view,
                          *Must(view->Find(id)), description);
  return description["research_pages"];
}

std::string ServedNotebook::Brief(const std::string& word) {
  return Must(links_.project_brief(served_.call, "test", word));
}

std::string ServedNotebook::Resource(const std::string& path) {
  const auto read =
      served_.catalog().ReadResource(served_.call, "gramps://trees/test/research/" + path);
  return read.ok() ? absl::StrCat(read->mime_type(), ": ", read->text()) : "refused";
}

Json ServedNotebook::Records(const std::string& operation, std::string_view arguments,
                             std::string_view a, std::string_view b, std::string_view c) {
  Json answer = Call("records_" + operation, arguments, a, b, c);
  return answer.contains("result") ? answer["result"] : answer;
}

Json ServedNotebook::DefineObject(std::string_view name, std::string_view properties) {
  return Records("create_object_type", R"({"object_type_def": {"name": "$0", "properties": $1}})",
                 name, properties);
}

Json ServedNotebook::DefineRelation(std::string_view name, std::string_view sources,
                                    std::string_view targets, std::string_view properties) {
  const Json definition = {{"name", name},
                           {"source_object_type_names", SplitCommas(sources)},
                           {"target_object_type_names", SplitCommas(targets)},
                           {"properties", Json::parse(properties)}};
  return Records("create_relation_type", R"({"relation_type_def": $0})", Dump(definition));
}

Json ServedNotebook::Put(std::string_view type, std::string_view properties,
                         std::string_view more) {
  Json object = Json::parse(more);
  object["object_type_name"] = type;
  object["properties"] = Json::parse(properties);
  return Records("upsert_object", R"({"obj": $0})", Dump(object));
}

Json ServedNotebook::Update(std::string_view type, std::string_view id,
                            std::string_view properties) {
  return Put(type, properties, Dump({{"id", id}}));
}

std::string ServedNotebook::Add(std::string_view type, std::string_view properties) {
  const Json object = Put(type, properties);
  EXPECT_TRUE(object.contains("id")) << Dump(object);
  return json::Text(json::At(object, "id"));
}

Json ServedNotebook::Relate(std::string_view type, std::string_view from, std::string_view to,
                            std::string_view more) {
  Json relation = Json::parse(more);
  relation["relation_type_name"] = type;
  relation["source_object_instance_id"] = from;
  relation["target_object_instance_id"] = to;
  return Records("add_relation", R"({"relation": $0})", Dump(relation));
}

Json ServedNotebook::OnObject(const std::string& operation, std::string_view type,
                              std::string_view id) {
  return Records(operation, R"({"type_name": "$0", "object_id": "$1"})", type, id);
}

Json ServedNotebook::OnRelation(const std::string& operation, std::string_view type,
                                std::string_view from, std::string_view to) {
  return Records(operation,
                 R"({"relation_type_name": "$0", "from_object_id": "$1", "to_object_id": "$2"})",
                 type, from, to);
}

Json ServedNotebook::Find(std::string_view type, std::string_view criteria) {
  return Records("find_objects", R"({"type_name": "$0", "filter_criteria": $1})", type, criteria);
}

Json ServedNotebook::Query(std::string_view components) {
  return Records("execute_complex_query", R"({"query": {"components": [$0]}})", components);
}

void ServedNotebook::PretendCount(const std::string& group, int64_t count) {
  store::Store& store = served_.reader().store();
  v1::NotebookHead head = Must(Notebook(store, served_.clock(), "test").Head());
  (*head.mutable_counts())[group] = count;
  CHECK_OK(store.Apply(store::Batch().Put(
      {store::Collection::OfTree("test", "notebook-head"), "head"}, head.SerializeAsString())));
}

}  // namespace gramps_mcp::tree_service
