// The part of `Requests` that merges. Gramps' routes would also merge parents and marriages by
// rules of their own; we make each such merge a request of its own, so that the preview can name
// it.
#include "absl/algorithm/container.h"
#include "common/base/text.h"
#include "common/gramps/references.h"
#include "write-service/plan/requests.h"
#include "write-service/plan/wording.h"

namespace gramps_mcp {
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
  for (const auto& [name, value] : Members(item)) {
    const bool relation = name == "frel" || name == "mrel";
    if ((name == "private" && value == true) ||
        (relation && At(*alike, name, "value") == kUnknownChildRelation)) {
      (*alike)[name] = value;
    }
    if (name == "surname_list" || !name.ends_with("_list")) continue;
    for (const Json& attached : Items(value)) AddOrFold((*alike)[name], attached);
  }
}

// Where a record lists both, its link to the duplicate is folded into its link to the kept one.
Json Repointed(RecordType type, Json record, const RecordKey& duplicate, const RecordKey& kept) {
  for (const Field& field : ShapeOf(type).fields) {
    const Field* ref = field.list && field.shape != nullptr ? field.shape->Find("ref") : nullptr;
    if (ref == nullptr || ref->target != kept.type ||
        !absl::c_contains(HandlesIn(record[field.name]), kept.handle))
      continue;
    Json::array_t moved;
    const auto to_duplicate = [&](const Json& item) { return At(item, "ref") == duplicate.handle; };
    std::ranges::copy_if(Items(record[field.name]), std::back_inserter(moved), to_duplicate);
    std::erase_if(record[field.name].get_ref<Json::array_t&>(), to_duplicate);
    for (Json& item : moved) {
      item["ref"] = kept.handle;
      AddOrFold(record[field.name], item);
    }
  }
  Repoint(type, record, duplicate, kept.handle);
  return record;
}

// A citation keeps whichever confidence is further from normal, and of two such the lower.
Json MergedConfidence(const Json& one, const Json& other) {
  const auto rank = [](const Json& level) {
    return std::pair(-std::abs(Integer(level) - 2), Integer(level));
  };
  return rank(one) <= rank(other) ? one : other;
}

// The kept record gains the duplicate's lists, and keeps its own single values.
Json Combined(RecordType type, Json kept, const Json& duplicate) {
  const Shape& shape = ShapeOf(type);
  const auto keep_name = [&](const char* primary, const char* others) {
    if (!SameContent(kept[primary], duplicate[primary]))
      AddOrFold(kept[others], duplicate[primary]);
  };
  if (type == RecordType::kPlace) keep_name("name", "alt_names");
  if (type == RecordType::kPerson) {
    keep_name("primary_name", "alternate_names");
    Json former_id = shape.Find("attribute_list")->DefaultItem();
    former_id["type"].update({{"value", 0}, {"string", "Merged Gramps ID"}});
    former_id["value"] = At(duplicate, "gramps_id");
    kept["attribute_list"].push_back(std::move(former_id));
  }
  for (const Field& field : shape.fields) {
    for (const Json& item : field.list ? Items(At(duplicate, field.name)) : Json::array_t()) {
      AddOrFold(kept[field.name], item);
    }
  }
  if (At(duplicate, "private") == true) kept["private"] = true;
  if (type == RecordType::kCitation) {
    kept["confidence"] = MergedConfidence(kept["confidence"], duplicate["confidence"]);
  }
  if (type == RecordType::kFamily) {
    if (At(kept, "type", "value") == kUnknownRelationship) kept["type"] = duplicate["type"];
    for (const char* parent : {"father_handle", "mother_handle"}) {
      if (Text(kept[parent]).empty()) kept[parent] = duplicate[parent];
    }
  }
  for (const char* vital : {"birth", "death"}) {
    const std::string gained = VitalEvent(duplicate, vital);
    if (gained.empty() || !VitalEvent(kept, vital).empty()) continue;
    const std::vector<std::string> events = HandlesIn(kept["event_ref_list"]);
    kept[absl::StrCat(vital, "_ref_index")] = std::ranges::find(events, gained) - events.begin();
  }
  return kept;
}

bool ShareAFamily(const Json& one, Role role, const Json& other, Role other_role) {
  return std::ranges::any_of(Items(At(one, FamiliesField(role))), [&](const Json& family) {
    return Holds(At(other, FamiliesField(other_role)), family);
  });
}

}  // namespace

absl::Status Requests::Merge(const RecordKey& kept, const RecordKey& duplicate) {
  const Json own_families = At(draft_.Current(kept), FamiliesField(Role::kParent));
  RETURN_IF_ERROR(MergeOne(kept, duplicate));
  return kept.type == RecordType::kPerson ? MergeSharedMarriages(kept, own_families)
                                          : absl::OkStatus();
}

absl::Status Requests::MergeParents(const RecordKey& kept, const RecordKey& duplicate, Json& body) {
  for (const char* field : {"father_handle", "mother_handle"}) {
    const std::string own = Text(At(draft_.Current(kept), field));
    const std::string other = Text(At(draft_.Current(duplicate), field));
    if (other.empty() || own == other) continue;
    if (own.empty()) {
      body[absl::StrCat("phoenix_", field)] = other;
    } else {
      RETURN_IF_ERROR(MergeOne({RecordType::kPerson, own}, {RecordType::kPerson, other}));
    }
  }
  return absl::OkStatus();
}

absl::Status Requests::MergeOne(const RecordKey& kept, const RecordKey& duplicate) {
  Wording wording(draft_);
  // Gramps would delete the record and answer 200.
  if (kept == duplicate) return Invalid("a record cannot be merged with itself.");
  for (const RecordKey& key : {kept, duplicate}) {
    if (draft_.Current(key).is_null())
      return Invalid(wording.Mention(key), " no longer exists by then.");
    if (!FitsInPath(key.handle))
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
  if (kept.type == RecordType::kFamily) RETURN_IF_ERROR(MergeParents(kept, duplicate, body));
  if (kept.type == RecordType::kPerson) {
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
  for (const RecordKey& referrer : draft_.Referrers({duplicate})) {
    draft_.Set(referrer, Repointed(referrer.type, draft_.Current(referrer), duplicate, kept));
  }
  draft_.Set(duplicate, nullptr, true);
  merges_[operation_][duplicate] = kept;
  return Emit(v1::Step::KIND_MERGE,
              absl::StrCat(RecordPath(kept), "/merge/", UrlEncode(duplicate.handle)),
              std::move(body));
}

// Where both records of a person had a family with the same partner, those are one family too.
absl::Status Requests::MergeSharedMarriages(const RecordKey& person, const Json& own_families) {
  for (const std::string& gained :
       HandlesIn(At(draft_.Current(person), FamiliesField(Role::kParent)))) {
    const std::vector<std::string> couple =
        ParentsIn(draft_.Current({RecordType::kFamily, gained}));
    if (couple.size() < 2 || Holds(own_families, gained)) continue;
    std::vector<std::string> alike = HandlesIn(own_families);
    std::erase_if(alike, [&](const std::string& own) {
      return ParentsIn(draft_.Current({RecordType::kFamily, own})) != couple;
    });
    // A couple that married twice leaves no way to tell which marriage is meant.
    if (alike.size() != 1) continue;
    RETURN_IF_ERROR(MergeOne({RecordType::kFamily, alike.front()}, {RecordType::kFamily, gained}));
  }
  return absl::OkStatus();
}

}  // namespace gramps_mcp
