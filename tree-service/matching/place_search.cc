#include "tree-service/matching/place_search.h"

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "tree-service/wording/phrases.h"

namespace gramps_mcp::tree_service {
namespace {

// Trees hold these regions under any of their names.
constexpr std::string_view kRegionNames =
    "usa=us=u s a=united states=united states of america=america;uk=united kingdom=great britain;"
    "al=alabama;ak=alaska;az=arizona;ar=arkansas;ca=california;co=colorado;ct=connecticut;"
    "de=delaware;dc=district of columbia;fl=florida;ga=georgia;hi=hawaii;id=idaho;il=illinois;"
    "in=indiana;ia=iowa;ks=kansas;ky=kentucky;la=louisiana;me=maine;md=maryland;ma=massachusetts;"
    "mi=michigan;mn=minnesota;ms=mississippi;mo=missouri;mt=montana;ne=nebraska;nv=nevada;"
    "nh=new hampshire;nj=new jersey;nm=new mexico;ny=new york;nc=north carolina;nd=north dakota;"
    "oh=ohio;ok=oklahoma;or=oregon;pa=pennsylvania;pr=puerto rico;ri=rhode island;"
    "sc=south carolina;sd=south dakota;tn=tennessee;tx=texas;ut=utah;vt=vermont;va=virginia;"
    "wa=washington;wv=west virginia;wi=wisconsin;wy=wyoming;ab=alberta;bc=british columbia;"
    "mb=manitoba;nb=new brunswick;nl=newfoundland and labrador;ns=nova scotia;on=ontario;"
    "pe=prince edward island;qc=quebec;sk=saskatchewan;nsw=new south wales;qld=queensland";

std::string PlaceKey(std::string_view name) { return absl::StrJoin(PlainWords(name), " "); }

std::vector<std::string> KeysFor(std::string_view name) {
  std::string key = PlaceKey(name);
  for (const std::string_view region : absl::StrSplit(kRegionNames, ';')) {
    std::vector<std::string> names = absl::StrSplit(region, '=');
    if (absl::c_contains(names, key)) return names;
  }
  return {std::move(key)};
}

template <typename Test>
std::vector<PlaceId> PlacesWhoseName(const Genealogy& tree, const Test& fits) {
  std::vector<PlaceId> found;
  for (const PlaceId place : tree.places().ids()) {
    if (absl::c_any_of(tree[place].names, fits)) found.push_back(place);
  }
  return found;
}

std::vector<PlaceId> PlacesCalled(const Genealogy& tree, std::string_view name) {
  return PlacesWhoseName(
      tree, [keys = KeysFor(name)](const std::string& key) { return absl::c_contains(keys, key); });
}

// Each part must lie within the next.
std::vector<PlaceId> PlacesAt(const Genealogy& tree, const std::vector<std::string>& parts) {
  std::vector<PlaceId> found;
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    std::vector<PlaceId> named = PlacesCalled(tree, *part);
    if (part != parts.rbegin()) {
      const IdVector<PlaceId, bool> within = PlacesWithin(tree, found);
      std::erase_if(named, [&](PlaceId place) {
        return absl::c_none_of(tree[place].enclosing, [&](PlaceId outer) { return within[outer]; });
      });
    }
    found = std::move(named);
  }
  return found;
}

std::vector<PlaceId> PlacesLike(const Genealogy& tree, std::string_view name) {
  const Spelling sought(PlaceKey(name));
  return PlacesWhoseName(tree, [&](const std::string& key) {
    if (sought.text.size() < 3) return false;
    const size_t typos = sought.text.size() < 7 ? 1 : 2;
    return absl::StrContains(" " + key + " ", " " + sought.text + " ") ||
           (key.size() <= sought.text.size() + typos && sought.text.size() <= key.size() + typos &&
            EditDistance(key, sought.text) <= typos);
  });
}

}  // namespace

PlaceMatch FindPlaces(const View& view, std::string_view text) {
  const Genealogy& tree = view.genealogy();
  if (const auto place = view.Find(text, model::RecordType::kPlace); place.ok())
    return {{tree.places().Of(**place)}, true};
  const std::vector<std::string> parts = SplitCommas(text);
  if (parts.empty()) return {};
  std::vector<PlaceId> places = PlacesAt(tree, parts);
  if (places.empty() && parts.size() > 1) places = PlacesCalled(tree, text);
  if (places.empty()) return {PlacesLike(tree, parts.front())};
  // A place that is entered twice is still one place.
  const Phrases phrases(tree);
  const bool one =
      absl::c_all_of(places, [&, first = phrases.Place(places.front())](PlaceId place) {
        return phrases.Place(place) == first;
      });
  return {std::move(places), one};
}

IdVector<PlaceId, bool> PlacesWithin(const Genealogy& tree, const std::vector<PlaceId>& outer) {
  IdVector<PlaceId, bool> within(tree.places().slots());
  for (std::vector<PlaceId> open = outer; !open.empty();) {
    const PlaceId place = open.back();
    open.pop_back();
    if (!within[place]) absl::c_copy(tree[place].enclosed, std::back_inserter(open));
    within[place] = true;
  }
  return within;
}

}  // namespace gramps_mcp::tree_service
