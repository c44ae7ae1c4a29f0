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

void AddUnlessHeld(Json& list, const Json& item) {
  const bool held = std::ranges::any_of(Items(list), [&](const Json& other) {
    return SameContent(item, other) || (item.contains("frel") && item["ref"] == At(other, "ref"));
  });
  if (!held) list.push_back(item);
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
      AddUnlessHeld(kept[others], duplicate[primary]);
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
      AddUnlessHeld(kept[field.name], item);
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
    Json record = draft_.Current(referrer);
    Repoint(referrer.type, record, duplicate, kept.handle);
    if (referrer.type == RecordType::kFamily) {  // Two merged siblings are one child.
      for (const Json& child : std::exchange(record["child_ref_list"], Json::array())) {
        AddUnlessHeld(record["child_ref_list"], child);
      }
    }
    draft_.Set(referrer, std::move(record));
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
