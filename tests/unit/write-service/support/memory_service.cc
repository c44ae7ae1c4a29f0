#include "tests/unit/write-service/support/memory_service.h"

#include "absl/strings/str_split.h"
#include "common/base/log.h"
#include "common/store/sqlite_store.h"
#include "re2/re2.h"
#include "tests/support/scripted_gramps.h"
#include "write-service/confirm/card_page.h"
#include "write-service/service.h"

namespace gramps_mcp::write_service {
namespace {

// Each tree has its own address, since logins to one backend are spaced out in real time.
gramps::TreeConfig ScriptedTree(const std::string& id) {
  return {.id = id, .name = id, .url = "http://" + id + ".test", .username = "u", .password = "p"};
}

}  // namespace

MemoryService::MemoryService(const WriteOptions& options)
    : store_(Must(store::OpenSqliteStore(":memory:", clock))),
      trees_({ScriptedTree("empty"), ScriptedTree("other")},
             ConnectToScript(std::bind_front(&MemoryService::Answer, this)), *store_, clock),
      writer_(trees_, *store_, *this, clock, options),
      catalog_([this] { return trees_.Ids(); }, {"write"}, clock) {
  SetLogLevel(Level::kWarning);
  RegisterTools(Cards(writer_, kSecret), catalog_);
}

Json MemoryService::ShowCard(std::string_view script) {
  call.client.set_shows_apps(true);
  const catalog::ToolResult result = Propose(SetOf(script));
  const Json shown = json::At(ParseOrNull(result.meta()), "gramps-mcp/card");
  EXPECT_TRUE(shown.is_object()) << result.text() << result.structured();
  card_id = json::Text(json::At(OutcomeIn(result), "card_id"));
  token = json::Text(json::At(shown, "token"));
  return json::At(shown, "card");
}

Json MemoryService::PressApply(std::string_view selection, std::string_view edits) const {
  return OutcomeIn(Must(Call(
      "confirm_changes",
      {{"token", token}, {"selection", Json::parse(selection)}, {"edits", Json::parse(edits)}})));
}

Json MemoryService::Revise(std::string_view arguments) const {
  Json all = Json::parse(arguments);
  all["token"] = token;
  return OutcomeIn(Must(Call("revise_card", all)));
}

Json MemoryService::Tick(int change, bool ticked) const {
  return Revise(
      Dump({{"ticks", Json::array({{{"changes", Json::array({change})}, {"ticked", ticked}}})}}));
}

Json MemoryService::ApplyAsShown(const Json& record) const {
  return OutcomeIn(Must(Call("confirm_changes", {{"token", token},
                                                 {"selection", record.at("selection")},
                                                 {"edits", record.at("edits")},
                                                 {"plan", record.at("card").at("plan")}})));
}

v1::ReadResourceResponse MemoryService::ReadPage() const {
  return Must(catalog_.ReadResource(call, CardApp().uri()));
}

std::string MemoryService::PageKey() const {
  std::string key;
  EXPECT_TRUE(RE2::PartialMatch(ReadPage().text(), R"re(name="card-key" content="(.*?)")re", &key));
  return key;
}

Json MemoryService::GetCard(const std::string& id) const {
  return OutcomeIn(Must(Call("get_card", {{"card_id", id}, {"key", PageKey()}})));
}

absl::StatusOr<gramps::GrampsReply> MemoryService::Answer(const gramps::GrampsRequest& request) {
  ++requests;
  if (request.IsRead()) {
    gramps::GrampsReply reply = JsonReply(AnswerRead(request));
    reply.total = 0;
    return reply;
  }
  if (before_write) before_write();
  if (++writes == refused_write) return gramps::GrampsReply{.status = 400, .body = "No room"};
  ASSIGN_OR_RETURN(const v1::OpenJournal open, LoadOpenJournal(*store_, "scripted"));
  ASSIGN_OR_RETURN(const v1::Journal journal, LoadJournal(*store_, open.tree(), open.change_id()));
  const Changes changes = FromStored(journal.attempts().rbegin()->step().changes());
  tree.Write(changes);
  return JsonReply(AsTransaction(changes));
}

Json MemoryService::AnswerRead(const gramps::GrampsRequest& request) {
  const std::vector<std::string> path = absl::StrSplit(request.path, '/');
  const std::optional<model::RecordType> type = model::RecordTypeNamed(path[1]);
  if (!type) return Json::array();  // The history and the custom types.
  if (request.method == "POST") {
    const Json alternatives = Json::parse(request.body)["where"][0]["or"];
    std::vector<std::string> fields;
    for (const Json& alternative : alternatives)
      fields.push_back(json::Text(alternative["column"]));
    return {{"items", Must(tree.Find(*type, fields,
                                     alternatives[0]["value"].get<std::vector<std::string>>()))}};
  }
  const std::map<std::string, std::string> query(request.query.begin(), request.query.end());
  const std::vector<std::string> handles = absl::StrSplit(query.at("handles"), ',');
  Json list = Json::array();
  if (!query.contains("backlinks")) {
    for (const std::string& handle : handles) list.push_back(tree.records.at({*type, handle}));
    return list;
  }
  for (const auto& [key, referrers] : Must(tree.BacklinksOf(*type, handles))) {
    Json& item = list.emplace_back(Json{{"handle", key.handle}});
    for (const model::RecordKey& referrer : referrers)
      item["backlinks"][model::NamesOf(referrer.type).noun].push_back(referrer.handle);
  }
  return list;
}

// Nobody in the Wren family is living.
absl::StatusOr<std::map<model::RecordKey, model::Visibility>> MemoryService::LookUpVisibility(
    const catalog::Call& /*from*/, const std::string& /*tree_id*/,
    const std::set<model::RecordKey>& keys) {
  std::map<model::RecordKey, model::Visibility> visibilities;
  for (const model::RecordKey& key : keys) visibilities[key] = model::Visibility::kShown;
  return visibilities;
}

void MemoryService::AddCautions(const catalog::Call& /*from*/, const std::string& /*tree_id*/,
                                v1::Plan& plan) {
  if (!caution.empty()) plan.mutable_previews(0)->add_cautions(caution);
}

}  // namespace gramps_mcp::write_service
