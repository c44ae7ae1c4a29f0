// The part of `Requests` that merges. Gramps' routes would also merge parents and marriages by
// rules of their own; we make each such merge a request of its own, so that the preview can name
// it.
#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "common/model/references.h"
#include "write-service/plan/requests.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp::write_service {
namespace {

constexpr int kUnknownRelationship = 3;
constexpr int kUnknownChildRelation = 6;

// Whether Gramps takes two list items for one, which it does whatever is attached to them.
bool AreAlike(Json item, const Json& other) {
  for (const char* attached :
       {"private", "citation_list", "note_list", "attribute_list", "frel", "mrel"}) {
    if (item.is_object()) item.erase(attached);
  }
  return SameContent(item, other);
}

// Appends `item`, or adds what is attached to it to the item that is like it.
void AddOrFold(Json& list, const Json& item) {
  auto& items = list.get_ref<Json::array_t&>();
  const auto alike = std::ranges::find_if(items, std::bind_front(AreAlike, item));
  if (alike == items.end()) return items.push_back(item);
  for (const auto& [name, value] : json::Members(item)) {
    const bool relation = name == "frel" || name == "mrel";
    if ((name == "private" && value == true) ||
        (relation && json::At(*alike, name, "value") == kUnknownChildRelation)) {
      (*alike)[name] = value;
    }
    if (name == "surname_list" || !name.ends_with("_list")) continue;
    for (const Json& attached : json::Items(value)) AddOrFold((*alike)[name], attached);
  }
}

// Where a record lists both, its link to the duplicate is folded into its link to the kept one.
Json Repointed(model::RecordType type, Json record, const model::RecordKey& duplicate,
               const model::RecordKey& kept) {
  for (const model::Field& field : model::ShapeOf(type).fields) {
    const model::Field* ref =
        field.list && field.shape != nullptr ? field.shape->Find("ref") : nullptr;
    if (ref == nullptr || ref->target != kept.type ||
        !absl::c_contains(model::HandlesIn(record[field.name]), kept.handle))
      continue;
    Json::array_t moved;
    const auto to_duplicate = [&](const Json& item) {
      return json::At(item, "ref") == duplicate.handle;
    };
    std::ranges::copy_if(json::Items(record[field.name]), std::back_inserter(moved), to_duplicate);
    std::erase_if(record[field.name].get_ref<Json::array_t&>(), to_duplicate);
    for (Json& item : moved) {
      item["ref"] = kept.handle;
      AddOrFold(record[field.name], item);
    }
  }
  model::Repoint(type, record, duplicate, kept.handle);
  return record;
}

// A citation keeps whichever confidence is further from normal, and of two such the lower.
Json MergedConfidence(const Json& one, const Json& other) {
  const auto rank = [](const Json& level) {
    return std::pair(-std::abs(json::Integer(level) - 2), json::Integer(level));
  };
  return rank(one) <= rank(other) ? one : other;
}

// The kept record gains the duplicate's lists, and keeps its own single values.
Json Combined(model::RecordType type, Json kept, const Json& duplicate) {
  const model::Shape& shape = model::ShapeOf(type);
  const auto keep_name = [&](const char* primary, const char* others) {
    if (!SameContent(kept[primary], duplicate[primary]))
      AddOrFold(kept[others], duplicate[primary]);
  };
  if (type == model::RecordType::kPlace) keep_name("name", "alt_names");
  if (type == model::RecordType::kPerson) {
    keep_name("primary_name", "alternate_names");
    Json former_id = shape.Find("attribute_list")->DefaultItem();
    former_id["type"].update({{"value", 0}, {"string", "Merged Gramps ID"}});
    former_id["value"] = json::At(duplicate, "gramps_id");
    kept["attribute_list"].push_back(std::move(former_id));
  }
  for (const model::Field& field : shape.fields) {
    for (const Json& item :
         field.list ? json::Items(json::At(duplicate, field.name)) : Json::array_t()) {
      AddOrFold(kept[field.name], item);
    }
  }
  if (json::At(duplicate, "private") == true) kept["private"] = true;
  if (type == model::RecordType::kCitation) {
    kept["confidence"] = MergedConfidence(kept["confidence"], duplicate["confidence"]);
  }
  if (type == model::RecordType::kFamily) {
    if (json::At(kept, "type", "value") == kUnknownRelationship) kept["type"] = duplicate["type"];
    for (const char* parent : {"father_handle", "mother_handle"}) {
      if (json::Text(kept[parent]).empty()) kept[parent] = duplicate[parent];
    }
  }
  for (const char* vital : {"birth", "death"}) {
    const std::string gained = VitalEvent(duplicate, vital);
    if (gained.empty() || !VitalEvent(kept, vital).empty()) continue;
    const std::vector<std::string> events = model::HandlesIn(kept["event_ref_list"]);
    kept[absl::StrCat(vital, "_ref_index")] = std::ranges::find(events, gained) - events.begin();
  }
  return kept;
}

bool ShareAFamily(const Json& one, Role role, const Json& other, Role other_role) {
  return std::ranges::any_of(
      json::Items(json::At(one, FamiliesField(role))), [&](const Json& family) {
        return json::Holds(json::At(other, FamiliesField(other_role)), family);
      });
}

}  // namespace

absl::Status Requests::Merge(const model::RecordKey& kept, const model::RecordKey& duplicate) {
  const Json own_families = json::At(draft_.Current(kept), FamiliesField(Role::kParent));
  RETURN_IF_ERROR(MergeOne(kept, duplicate));
  return kept.type == model::RecordType::kPerson ? MergeSharedMarriages(kept, own_families)
                                                 : absl::OkStatus();
}

absl::Status Requests::MergeParents(const model::RecordKey& kept, const model::RecordKey& duplicate,
                                    Json& body) {
  for (const char* field : {"father_handle", "mother_handle"}) {
    const std::string own = json::Text(json::At(draft_.Current(kept), field));
    const std::string other = json::Text(json::At(draft_.Current(duplicate), field));
    if (other.empty() || own == other) continue;
    if (own.empty()) {
      body[absl::StrCat("phoenix_", field)] = other;
    } else {
      RETURN_IF_ERROR(
          MergeOne({model::RecordType::kPerson, own}, {model::RecordType::kPerson, other}));
    }
  }
  return absl::OkStatus();
}

absl::Status Requests::MergeOne(const model::RecordKey& kept, const model::RecordKey& duplicate) {
  Wording wording(draft_);
  // Gramps would delete the record and answer 200.
  if (kept == duplicate) return Invalid("a record cannot be merged with itself.");
  for (const model::RecordKey& key : {kept, duplicate}) {
    if (draft_.Current(key).is_null())
      return Invalid(wording.Mention(key), " no longer exists by then.");
    if (!model::FitsInPath(key.handle))
      return Invalid("Gramps cannot address the handle ", Quote(key.handle), ".");
    const size_t requests = requests_.size();
    const bool after_merge = requests > 0 && requests_.back().kind == v1::Step::KIND_MERGE;
    RETURN_IF_ERROR(MendLinksOf(key));
    if (after_merge && requests_.size() > requests) {
      return Invalid(wording.Mention(key),
                     " has a one-sided family link, which is mended only for the "
                     "first merge of a set. Merge it in a set of its own.");
    }
  }
  Json body = Json::object();
  if (kept.type == model::RecordType::kFamily) RETURN_IF_ERROR(MergeParents(kept, duplicate, body));
  if (kept.type == model::RecordType::kPerson) {
    body["family_merger"] = false;
    const Json& one = draft_.Current(kept);
    const Json& other = draft_.Current(duplicate);
    const bool spouses = ShareAFamily(one, Role::kParent, other, Role::kParent);
    if (spouses || ShareAFamily(one, Role::kParent, other, Role::kChild) ||
        ShareAFamily(one, Role::kChild, other, Role::kParent)) {
      return Invalid(wording.Label(kept), " and ", wording.Label(duplicate), " are ",
                     spouses ? "partners" : "parent and child", ", so they cannot be one person.");
    }
  }

  draft_.Set(kept, Combined(kept.type, draft_.Current(kept), draft_.Current(duplicate)), true);
  for (const model::RecordKey& referrer : draft_.Referrers({duplicate})) {
    draft_.Set(referrer, Repointed(referrer.type, draft_.Current(referrer), duplicate, kept));
  }
  draft_.Set(duplicate, nullptr, true);
  merges_[operation_][duplicate] = kept;
  return Emit(v1::Step::KIND_MERGE,
              absl::StrCat(model::RecordPath(kept), "/merge/", UrlEncode(duplicate.handle)),
              std::move(body));
}

// Where both records of a person had a family with the same partner, those are one family too.
absl::Status Requests::MergeSharedMarriages(const model::RecordKey& person,
                                            const Json& own_families) {
  for (const std::string& gained :
       model::HandlesIn(json::At(draft_.Current(person), FamiliesField(Role::kParent)))) {
    const std::vector<std::string> couple =
        model::ParentsIn(draft_.Current({model::RecordType::kFamily, gained}));
    if (couple.size() < 2 || json::Holds(own_families, gained)) continue;
    std::vector<std::string> alike = model::HandlesIn(own_families);
    std::erase_if(alike, [&](const std::string& own) {
      return model::ParentsIn(draft_.Current({model::RecordType::kFamily, own})) != couple;
    });
    // A couple that married twice leaves no way to tell which marriage is meant.
    if (alike.size() != 1) continue;
    RETURN_IF_ERROR(MergeOne({model::RecordType::kFamily, alike.front()},
                             {model::RecordType::kFamily, gained}));
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp::write_service
