#include "write-service/plan/draft.h"

#include "absl/strings/match.h"
#include "common/base/crypto.h"
#include "common/model/references.h"
#include "common/model/shape.h"

namespace gramps_mcp::write_service {
namespace {

// The handles, or names, of those of `keys` that `known` lacks.
template <typename Known>
std::map<model::RecordType, std::vector<std::string>> UnreadByType(
    const std::set<model::RecordKey>& keys, const Known& known) {
  std::map<model::RecordType, std::vector<std::string>> unread;
  for (const model::RecordKey& key : keys) {
    if (!known.contains(key)) unread[key.type].push_back(key.handle);
  }
  return unread;
}

std::set<model::RecordKey> LinksOf(model::RecordType type, const Json& record) {
  std::set<model::RecordKey> targets = model::ReferencesOf(type, record);
  targets.merge(model::TextLinksOf(record));
  return targets;
}

}  // namespace

Draft::Draft(RecordSource& source, VisibilityLookup lookup)
    : source_(source), lookup_(std::move(lookup)) {
  // Nothing may be planned while it cannot be told who is living, whatever the set is about.
  if (hides_living()) status_ = lookup_({}).status();
}

template <typename Read>
auto Draft::ReadOrEmpty(const Read& read) {
  using Result = decltype(read());
  Result result = status_.ok() ? read() : Result(status_);
  status_.Update(result.status());
  return std::move(result).value_or(typename Result::value_type());
}

void Draft::PrefetchVisibility(std::set<model::RecordKey> keys) {
  std::erase_if(keys, [&](const model::RecordKey& key) { return visibilities_.contains(key); });
  if (keys.empty() || !hides_living()) return;
  visibilities_.merge(ReadOrEmpty([&] { return lookup_(keys); }));
  for (const model::RecordKey& key : keys) visibilities_.emplace(key, model::Visibility::kHidden);
}

model::Visibility Draft::VisibilityOf(const model::RecordKey& key) {
  if (!hides_living() || key.handle.empty()) return model::Visibility::kShown;
  PrefetchVisibility({key});
  // A record that is not in the tree is new in this set or the target of a dangling link, and so
  // has nothing to hide.
  return visibilities_.at(key) == model::Visibility::kHidden && Original(key).is_null()
             ? model::Visibility::kShown
             : visibilities_.at(key);
}

Json Draft::Redacted(model::RecordType type, const Json& record) {
  if (!hides_living()) return record;
  PrefetchVisibility(model::ReferencesOf(type, record));
  return model::Redact(type, record, {std::bind_front(&Draft::VisibilityOf, this)});
}

const std::vector<std::string>& Draft::CustomTypes(std::string_view type_class) {
  // A custom type may be used only by living people, so suggesting it could reveal something.
  const auto [entry, is_new] = custom_types_.try_emplace(std::string(type_class));
  if (is_new && !hides_living())
    entry->second = ReadOrEmpty([&] { return source_.CustomTypes(type_class); });
  return entry->second;
}

void Draft::Load(model::RecordType type, const std::vector<std::string>& fields,
                 const std::vector<std::string>& values) {
  for (Json& record : ReadOrEmpty([&] { return source_.Find(type, fields, values); })) {
    const model::RecordKey key = KeyOf(type, record);
    IndexById(key, record);
    originals_.try_emplace(key, std::move(record));
  }
  // Remembers what was sought in vain too, so that nothing is read twice.
  for (const std::string& value : values) {
    if (fields.front() == field::kHandle) originals_.try_emplace({type, value}, nullptr);
    if (fields.back() != field::kHandle) ids_read_.insert({type, value});
  }
}

void Draft::IndexById(const model::RecordKey& key, const Json& record) {
  holders_of_id_[{key.type, json::Text(json::At(record, model::IdField(key.type)))}].insert(key);
}

void Draft::Prefetch(const std::set<model::RecordKey>& keys) {
  for (const auto& [type, handles] : UnreadByType(keys, originals_))
    Load(type, {field::kHandle}, handles);
}

void Draft::PrefetchNamed(const std::set<model::RecordKey>& names) {
  for (const auto& [type, unread] : UnreadByType(names, originals_))
    Load(type, {field::kHandle, std::string(model::IdField(type))}, unread);
}

void Draft::PrefetchStrayFields(const std::set<model::RecordKey>& keys) {
  for (const auto& entry : UnreadByType(keys, field_names_)) {
    field_names_.merge(
        ReadOrEmpty([&] { return source_.FieldNamesOf(entry.first, entry.second); }));
  }
}

const Json& Draft::Original(const model::RecordKey& key) {
  Prefetch({key});
  return originals_.at(key);
}

const Json& Draft::Current(const model::RecordKey& key) {
  const auto change = all_.find(key);
  return change == all_.end() ? Original(key) : change->second.after;
}

std::vector<model::RecordKey> Draft::WithId(model::RecordType type, const std::string& id) {
  if (!ids_read_.contains({type, id})) Load(type, {std::string(model::IdField(type))}, {id});
  std::vector<model::RecordKey> keys;
  for (const model::RecordKey& key : holders_of_id_[{type, id}]) {
    if (json::At(Current(key), model::IdField(type)) == id) keys.push_back(key);
  }
  return keys;
}

std::vector<model::RecordKey> Draft::MediaWithChecksum(const std::string& checksum) {
  Load(model::RecordType::kMedia, {field::kChecksum}, {checksum});
  std::vector<model::RecordKey> keys;
  for (const auto& [key, record] : originals_) {
    if (json::Text(json::At(record, field::kChecksum)) == checksum &&
        VisibilityOf(key) != model::Visibility::kHidden)
      keys.push_back(key);
  }
  return keys;
}

std::vector<model::RecordKey> Draft::Named(model::RecordType type, const std::string& name) {
  const model::RecordKey key{type, name};
  PrefetchNamed({key});
  std::vector<model::RecordKey> named =
      Current(key).is_null() ? WithId(type, name) : std::vector{key};
  std::erase_if(named, [&](const model::RecordKey& found) {
    return VisibilityOf(found) == model::Visibility::kHidden;
  });
  return named;
}

std::set<model::RecordKey> Draft::Referrers(const std::set<model::RecordKey>& keys) {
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
  for (const auto& entry : unread) {
    backlinks_.merge(ReadOrEmpty([&] { return source_.BacklinksOf(entry.first, entry.second); }));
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
  for (const model::RecordKey& key : keys)
    candidates.insert(changed_referrers_[key].begin(), changed_referrers_[key].end());
  std::erase_if(candidates, [&](const model::RecordKey& candidate) {
    return std::ranges::none_of(
        LinksOf(candidate.type, Current(candidate)),
        [&](const model::RecordKey& target) { return keys.contains(target); });
  });
  return candidates;
}

std::vector<std::string> Draft::StrayFields(const model::RecordKey& key) {
  PrefetchStrayFields({key});
  std::vector<std::string> names = field_names_[key];
  std::erase_if(names, [&](const std::string& name) {
    return Original(key).contains(name) || model::IsInternalField(name);
  });
  return names;
}

void Draft::Set(const model::RecordKey& key, Json record, bool requested) {
  IndexById(key, record);
  for (const model::RecordKey& target : LinksOf(key.type, record))
    changed_referrers_[target].insert(key);
  const Changes change = {{key, {Current(key), std::move(record), requested}}};
  Append(recent_, change);
  Append(all_, change);
}

std::string Draft::Fingerprint() const {
  std::string all;
  for (auto [key, record] : originals_) {
    if (record.is_object()) record.erase(field::kChange);
    absl::StrAppend(&all, model::RecordPath(key), Dump(record));
  }
  return Sha256Hex(all);
}

}  // namespace gramps_mcp::write_service
