#include "tests/integration/support/live_tree.h"

#include "absl/algorithm/container.h"
#include "cli/variables.h"
#include "common/gramps/http_api.h"
#include "common/model/shape.h"
#include "common/store/sqlite_store.h"
#include "write-service/plan/changes.h"

namespace gramps_mcp {
namespace {

class WatchedApi final : public gramps::GrampsApi {
 public:
  WatchedApi(const std::string& url, Watch watch)
      : real_(gramps::MakeHttpApi(url, {})), watch_(std::move(watch)) {}

  absl::StatusOr<gramps::GrampsReply> Send(const gramps::GrampsRequest& request,
                                           const Deadline& deadline) override {
    return watch_(*real_, request, deadline);
  }

 private:
  const std::unique_ptr<gramps::GrampsApi> real_;
  const Watch watch_;
};

// Finds links by the look of the JSON, so as not to rely on the product's own table of them.
void CollectHandles(const std::string& key, const Json& value, std::set<std::string>& handles) {
  const bool links = key == "ref" || key == "place" || key == "famc" || key.ends_with("_handle") ||
                     key.ends_with("_list");
  if (links && !json::Text(value).empty()) handles.insert(json::Text(value));
  if (json::Text(value).starts_with("gramps://"))
    handles.insert(json::Text(value).substr(json::Text(value).rfind('/') + 1));
  for (const Json& item : json::Items(value)) CollectHandles(key, item, handles);
  for (const auto& [name, member] : json::Members(value)) CollectHandles(name, member, handles);
}

int64_t FirstPrimary(const Contents& tree, const Json& person, int event_type) {
  for (int64_t index = 0; const Json& link : json::Items(person["event_ref_list"])) {
    const auto event = tree.find({model::RecordType::kEvent, json::Text(link["ref"])});
    if (event != tree.end() && event->second["type"]["value"] == event_type &&
        link["role"]["value"] == 1)
      return index;
    ++index;
  }
  return -1;
}

}  // namespace

gramps::TreeConfig TestAccount(const std::string& tree, const std::string& role) {
  const std::string url = cli::ProcessEnvironment()["GRAMPS_TEST_URL"];
  CHECK(!url.empty()) << "These tests need a real Gramps Web API. `./run test` starts one.";
  return {.id = tree,
          .name = tree,
          .url = url,
          .username = tree + "-" + role,
          .password = "password",
          .origin = "the test"};
}

gramps::Trees::Connect ConnectThrough(Watch watch) {
  return [watch = std::move(watch)](const gramps::TreeConfig& tree) {
    return std::make_unique<WatchedApi>(tree.url, watch);
  };
}

LiveTree::LiveTree(const std::string& tree)
    : store_(Must(store::OpenSqliteStore(":memory:", Clock::Real()))),
      trees_(std::make_unique<gramps::Trees>(
          std::vector{TestAccount(tree, "owner")},
          [](const gramps::TreeConfig& config) { return gramps::MakeHttpApi(config.url, {}); },
          *store_, Clock::Real())) {}

Json LiveTree::Send(const std::string& method, const std::string& path, const Json& body) {
  return Must(gramps::FetchJson(*trees_->All().front(),
                                {.method = method, .path = path, .body = Dump(body)},
                                Deadline::Never()));
}

void LiveTree::Edit(model::RecordType type, const std::string& handle, const Json& patch) {
  Json record = Get(type, handle);
  record.update(patch, /*merge_objects=*/true);
  Send("PUT", model::RecordPath({type, handle}), record);
}

Contents LiveTree::Read() {
  Contents snapshot;
  for (const model::RecordTypeNames& names : model::kRecordTypes) {
    Json fields = Json::array();
    for (const model::Field& field : model::ShapeOf(names.type).fields)
      fields.push_back(field.name);
    Json page =
        Send("POST", model::ListPath(names.type) + "query/", {{"select", fields}, {"limit", 1000}});
    CHECK(page["next_after"].is_null());
    for (Json& record : page["items"]) {
      record.update({{"_class", names.class_name}, {"change", 0}});
      if (record.contains("private"))
        record["private"] = record["private"] == 1 || record["private"] == true;
      snapshot[{names.type, json::Text(record["handle"])}] = record;
    }
  }
  return snapshot;
}

void LiveTree::Restore(const Contents& wanted, const Contents& current) {
  write_service::Changes changes;
  for (const auto& [key, record] : current) changes[key].before = record;
  for (const auto& [key, record] : wanted) changes[key].after = record;
  std::erase_if(changes,
                [](const auto& entry) { return entry.second.before == entry.second.after; });
  if (!changes.empty())
    Send("POST", "/transactions/?force=1", write_service::AsTransaction(changes));
}

std::vector<std::string> FaultsIn(const Contents& tree) {
  std::vector<std::string> faults;
  std::set<std::string> present;
  std::set<std::string> linked;
  std::multiset<std::string> by_people;
  std::multiset<std::string> by_families;
  for (const auto& [key, record] : tree) {
    present.insert(key.handle);
    CollectHandles("", record, linked);
    for (const Json& family : json::Items(json::At(record, "family_list")))
      by_people.insert(key.handle + " heads " + json::Text(family));
    for (const Json& family : json::Items(json::At(record, "parent_family_list")))
      by_people.insert(key.handle + " in " + json::Text(family));
    for (const Json& child : json::Items(json::At(record, "child_ref_list")))
      by_families.insert(json::Text(child["ref"]) + " in " + key.handle);
    for (const char* parent : {"father_handle", "mother_handle"}) {
      if (!json::Text(json::At(record, parent)).empty())
        by_families.insert(json::Text(record[parent]) + " heads " + key.handle);
    }
    if (key.type == model::RecordType::kPerson && record["birth_ref_index"] != -1 &&
        record["birth_ref_index"] != FirstPrimary(tree, record, 12)) {
      faults.push_back("wrong birth of " + key.handle);
    }
  }
  absl::c_set_difference(linked, present, std::back_inserter(faults));
  absl::c_set_symmetric_difference(by_people, by_families, std::back_inserter(faults));
  absl::c_copy_if(by_families, std::back_inserter(faults),
                  [&](const std::string& link) { return by_families.count(link) > 1; });
  return faults;
}

std::string Difference(const Contents& before, const Contents& after) {
  std::array<Json, 2> sides;
  for (const auto& [key, record] : before) sides[0][model::RecordPath(key)] = record;
  for (const auto& [key, record] : after) sides[1][model::RecordPath(key)] = record;
  return sides[0] == sides[1] ? "" : Dump(Json::diff(sides[0], sides[1]));
}

}  // namespace gramps_mcp
