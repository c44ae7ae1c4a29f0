#include "write-service/plan/draft.h"

#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "common/base/crypto.h"
#include "common/gramps/query.h"
#include "common/model/references.h"
#include "common/model/shape.h"

namespace gramps_mcp::write_service {
namespace {

// Whatever goes wrong with one of our reads, the set is not at fault.
absl::Status ReadFailure(const absl::Status& status) {
  const bool blames_request = absl::IsInvalidArgument(status) || absl::IsNotFound(status);
  return blames_request ? absl::UnavailableError(status.message()) : status;
}

}  // namespace

absl::StatusOr<Draft> Draft::Open(gramps::Tree& tree, const Deadline& deadline, Screen screen) {
  const absl::StatusOr<const model::TypeNames*> types = tree.BuiltInTypes(deadline);
  RETURN_IF_ERROR(ReadFailure(types.status()));
  ASSIGN_OR_RETURN(const gramps::ApiDocument* document, tree.backend().Document(deadline));
  Draft draft(tree, **types, document->fields, deadline);
  draft.screen_ = std::move(screen);
  if (draft.is_veiled()) RETURN_IF_ERROR(draft.screen_({}).status());  // No answer, no plan.
  return draft;
}

void Draft::AskScreen(std::set<model::RecordKey> keys) {
  std::erase_if(keys, [&](const model::RecordKey& key) { return visibilities_.contains(key); });
  if (keys.empty()) return;
  absl::StatusOr<std::map<model::RecordKey, model::Visibility>> visibilities =
      status_.ok() ? screen_(keys) : status_;
  status_.Update(visibilities.status());
  if (visibilities.ok()) visibilities_.merge(*visibilities);
  for (const model::RecordKey& key : keys) visibilities_.emplace(key, model::Visibility::kHidden);
}

model::Visibility Draft::VisibilityOf(const model::RecordKey& key) {
  if (!is_veiled() || key.handle.empty()) return model::Visibility::kShown;
  AskScreen({key});
  // What is not in the tree is the caller's own, or a dangling link.
  return visibilities_.at(key) == model::Visibility::kHidden && Original(key).is_null()
             ? model::Visibility::kShown
             : visibilities_.at(key);
}

Json Draft::Seen(model::RecordType type, const Json& record) {
  if (!is_veiled()) return record;
  AskScreen(model::ReferencesOf(type, record));
  return model::Redact(type, record, {std::bind_front(&Draft::VisibilityOf, this)});
}

const std::vector<std::string>& Draft::CustomTypes(std::string_view type_class) {
  // A custom type may be used by the living alone.
  if (!custom_types_.contains(type_class) && status_.ok() && !is_veiled()) {
    auto names = gramps::FetchCustomTypeNames(*tree_, type_class, deadline_);
    status_.Update(ReadFailure(names.status()));
    if (names.ok()) custom_types_[type_class] = *std::move(names);
  }
  return custom_types_[type_class];
}

void Draft::Read(model::RecordType type, const std::vector<std::string>& columns,
                 const std::vector<std::string>& values) {
  absl::StatusOr<std::vector<Json>> records =
      status_.ok()
          ? gramps::QueryRecords(*tree_, type, fields_->Of(type), columns, values, deadline_)
          : status_;
  status_.Update(ReadFailure(records.status()));
  for (Json& record : std::move(records).value_or(std::vector<Json>())) {
    record["_class"] = model::NamesOf(type).class_name;
    if (record.contains("private"))
      record["private"] = record["private"] == 1 || record["private"] == true;
    const model::RecordKey key{type, json::Text(json::At(record, "handle"))};
    originals_.try_emplace(key, std::move(record));
  }
  for (const std::string& value : values) {
    if (columns.front() == "handle") originals_.try_emplace({type, value}, nullptr);
    if (columns.back() != "handle") ids_read_.insert({type, value});
  }
}

void Draft::Prefetch(const std::set<model::RecordKey>& keys) {
  std::map<model::RecordType, std::vector<std::string>> unread;
  for (const model::RecordKey& key : keys) {
    if (!originals_.contains(key)) unread[key.type].push_back(key.handle);
  }
  for (const auto& [type, handles] : unread) Read(type, {"handle"}, handles);
}

const Json& Draft::Original(const model::RecordKey& key) {
  Prefetch({key});
  return originals_.at(key);
}

const Json& Draft::Current(const model::RecordKey& key) {
  const auto change = all_.find(key);
  return change == all_.end() ? Original(key) : change->second.after;
}

std::vector<model::RecordKey> Draft::KnownWithId(model::RecordType type, const std::string& id) {
  std::vector<model::RecordKey> keys;
  for (const auto& [key, original] : originals_) {
    if (key.type == type && json::At(Current(key), model::IdField(type)) == id) keys.push_back(key);
  }
  return keys;
}

std::vector<model::RecordKey> Draft::WithId(model::RecordType type, const std::string& id) {
  if (!ids_read_.contains({type, id})) Read(type, {std::string(model::IdField(type))}, {id});
  return KnownWithId(type, id);
}

std::vector<model::RecordKey> Draft::Named(model::RecordType type, const std::string& name) {
  const model::RecordKey key{type, name};
  if (!originals_.contains(key)) Read(type, {"handle", std::string(model::IdField(type))}, {name});
  std::vector<model::RecordKey> named =
      Current(key).is_null() ? WithId(type, name) : std::vector{key};
  std::erase_if(named, [&](const model::RecordKey& found) {
    return VisibilityOf(found) == model::Visibility::kHidden;
  });
  return named;
}

// Gramps caches a GET by its URL and can answer from a stale cache, so each of ours is new to it.
Json Draft::GetUncached(gramps::GrampsRequest request) {
  if (!status_.ok()) return nullptr;
  request.query.emplace_back("page", "1");
  request.query.emplace_back("pagesize",
                             absl::StrCat(1000 + std::random_device()() % 1'000'000'000));
  absl::StatusOr<Json> reply = gramps::FetchJson(*tree_, request, deadline_);
  status_.Update(ReadFailure(reply.status()));
  return reply.ok() ? *std::move(reply) : Json();
}

void Draft::ReadBacklinks(model::RecordType type, std::span<const std::string> handles) {
  const Json records = GetUncached({.path = model::ListPath(type),
                                    .query = {{"handles", absl::StrJoin(handles, ",")},
                                              {"backlinks", "1"},
                                              {"keys", "handle,backlinks"}}});
  for (const std::string& handle : handles) backlinks_.try_emplace({type, handle});
  for (const Json& record : json::Items(records)) {
    for (const auto& [noun, sources] : json::Members(json::At(record, "backlinks"))) {
      const std::optional<model::RecordType> source_type = model::RecordTypeNamed(noun);
      for (const Json& source : source_type ? json::Items(sources) : Json::array_t()) {
        backlinks_[{type, json::Text(json::At(record, "handle"))}].insert(
            {*source_type, json::Text(source)});
      }
    }
  }
}

std::set<model::RecordKey> Draft::Referrers(const std::set<model::RecordKey>& keys) {
  constexpr size_t kHandlesPerUrl = 20;
  Prefetch(keys);
  std::map<model::RecordType, std::vector<std::string>> unread;
  for (const model::RecordKey& key : keys) {
    if (backlinks_.contains(key) || Original(key).is_null()) continue;
    if (absl::StrContains(key.handle, ',')) {
      status_.Update(
          Invalid("Gramps cannot say what refers to a record whose handle has a comma."));
    }
    unread[key.type].push_back(key.handle);
  }
  for (const auto& [type, handles] : unread) {
    for (size_t i = 0; i < handles.size(); i += kHandlesPerUrl) {
      ReadBacklinks(type,
                    std::span(handles).subspan(i, std::min(kHandlesPerUrl, handles.size() - i)));
    }
  }
  std::set<model::RecordKey> candidates;
  for (const model::RecordKey& key : keys)
    candidates.insert(backlinks_[key].begin(), backlinks_[key].end());
  if (candidates.size() > kMaxChangedRecords) {
    status_.Update(Invalid(candidates.size(),
                           " records would be affected, and one set may change at most ",
                           kMaxChangedRecords, ". Make this change in Gramps Web."));
  }
  Prefetch(candidates);
  for (const auto& [key, change] : all_) candidates.insert(key);
  std::erase_if(candidates, [&](const model::RecordKey& candidate) {
    std::set<model::RecordKey> targets = model::ReferencesOf(candidate.type, Current(candidate));
    targets.merge(model::TextLinksOf(Current(candidate)));
    return std::ranges::none_of(
        targets, [&](const model::RecordKey& target) { return keys.contains(target); });
  });
  return candidates;
}

std::vector<std::string> Draft::StrayFields(const model::RecordKey& key) {
  const Json records =
      GetUncached({.path = model::ListPath(key.type), .query = {{"handles", key.handle}}});
  std::vector<std::string> names =
      json::MemberNames(json::Items(records).empty() ? Json() : records.front());
  std::erase_if(names, [&](const std::string& name) {
    return Original(key).contains(name) || name == "thumb";
  });
  return names;
}

void Draft::Set(const model::RecordKey& key, Json record, bool requested) {
  const Changes change = {{key, {Current(key), std::move(record), requested}}};
  Append(recent_, change);
  Append(all_, change);
}

std::string Draft::Fingerprint() const {
  std::string all;
  for (auto [key, record] : originals_) {
    if (record.is_object()) record.erase("change");
    absl::StrAppend(&all, model::RecordPath(key), Dump(record));
  }
  return Sha256Hex(all);
}

}  // namespace gramps_mcp::write_service
