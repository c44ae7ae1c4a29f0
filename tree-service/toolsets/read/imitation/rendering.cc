#include "tree-service/toolsets/read/imitation/rendering.h"

#include <span>

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service::read {
namespace {

// One choice for `extend`: the records that a field names, under another key.
struct Extension {
  std::string_view choice;
  std::string_view key;
  model::RecordType type;
  bool list = true;
  std::string_view field = choice;
};

constexpr Extension kExtensions[] = {
    {field::kChildRefList, "children", model::RecordType::kPerson},
    {field::kCitationList, "citations", model::RecordType::kCitation},
    {field::kEventRefList, "events", model::RecordType::kEvent},
    {field::kFamilyList, "families", model::RecordType::kFamily},
    {field::kFatherHandle, "father", model::RecordType::kPerson, false},
    {field::kMediaList, "media", model::RecordType::kMedia},
    {field::kMotherHandle, "mother", model::RecordType::kPerson, false},
    {field::kNoteList, "notes", model::RecordType::kNote},
    {field::kParentFamilyList, "parent_families", model::RecordType::kFamily},
    {field::kPersonRefList, "people", model::RecordType::kPerson},
    {field::kPlace, "place", model::RecordType::kPlace, false},
    {field::kPlacerefList, "places", model::RecordType::kPlace},
    {"primary_parent_family", "primary_parent_family", model::RecordType::kFamily, false,
     field::kParentFamilyList},
    {field::kReporefList, "repositories", model::RecordType::kRepository},
    {field::kSourceHandle, "source", model::RecordType::kSource, false},
    {field::kTagList, "tags", model::RecordType::kTag},
};

bool IsExtendChoice(std::string_view choice) {
  return choice == "all" || choice == "backlinks" ||
         std::ranges::count(kExtensions, choice, &Extension::choice) > 0;
}

class Renderer {
 public:
  Renderer(const Snapshot& tree, const RenderOptions& options, std::string& out)
      : tree_(tree), options_(options), out_(out) {}

  bool Render(const Record& record) {
    exact_ = record.exact() && absl::c_all_of(options_.extend, IsExtendChoice);
    out_ += '{';
    for (const model::Packed field : record.fields()) {
      if (Wants(field.name()) && BeginMember(field.name(), field.IsStripped())) {
        field.AppendJson(out_, options_.strip);
      }
    }
    const Records referrers = options_.backlinks ? tree_.Referrers(record.handle()) : Records();
    if (options_.backlinks && Wants("backlinks") && BeginMember("backlinks", referrers.empty())) {
      AppendBacklinks(referrers, /*whole=*/false);
    }
    if (!options_.extend.empty()) AppendExtended(record, referrers);
    out_ += '}';
    return exact_;
  }

 private:
  using Records = std::vector<const Record*>;

  bool Wants(std::string_view key) const {
    return (options_.keys.empty() || absl::c_contains(options_.keys, key)) &&
           !absl::c_contains(options_.skipkeys, key);
  }

  bool Extends(std::string_view choice) const {
    return absl::c_contains(options_.extend, choice) || absl::c_contains(options_.extend, "all");
  }

  void Separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  }

  // Starts a member, unless it is to be stripped.
  bool BeginMember(std::string_view key, bool blank) {
    if (blank && options_.strip) return false;
    Separate();
    AppendQuoted(out_, key);
    out_ += ':';
    return true;
  }

  void AppendRecord(const Record* record) {
    exact_ &= record != nullptr && record->exact();
    if (exact_) record->fields().AppendJson(out_, options_.strip);
  }

  // A citation's source is the one record that Gramps extends in its turn.
  void AppendExtendedSource(const Record* source) {
    exact_ &=
        source != nullptr &&
        RenderRecord(tree_, *source, {.extend = options_.extend, .strip = options_.strip}, out_);
  }

  void AppendList(std::span<const Record* const> records, bool whole) {
    out_ += '[';
    for (const Record* record : records) {
      Separate();
      whole ? AppendRecord(record) : AppendQuoted(out_, record->handle());
    }
    out_ += ']';
  }

  void AppendBacklinks(std::span<const Record* const> referrers, bool whole) {
    out_ += '{';
    while (!referrers.empty()) {
      const model::RecordType type = referrers.front()->type();
      const size_t count = std::ranges::count(referrers, type, &Record::type);
      BeginMember(model::NamesOf(type).noun, /*blank=*/false);
      AppendList(referrers.first(count), whole);
      referrers = referrers.subspan(count);
    }
    out_ += '}';
  }

  Records NamedBy(model::Packed field, model::RecordType type) const {
    Records records;
    if (!field.text().empty()) records.push_back(tree_.Find(type, field.text()).get());
    for (const model::Packed item : field) {
      records.push_back(
          tree_.Find(type, (item.text().empty() ? item[field::kRef] : item).text()).get());
    }
    return records;
  }

  void AppendExtended(const Record& record, const Records& referrers) {
    std::vector<std::pair<const Extension*, Records>> parts;
    for (const Extension& extension : kExtensions) {
      if (!Extends(extension.choice)) continue;
      const model::Packed field = record[extension.field];
      if (!field.name().empty()) parts.emplace_back(&extension, NamedBy(field, extension.type));
    }
    // Gramps follows the links even if `keys` then drops what it found, and may fail over one.
    for (const auto& [extension, records] : parts) exact_ &= !absl::c_contains(records, nullptr);
    const bool backlinks = options_.backlinks && Extends("backlinks");
    if (!Wants("extended") || !BeginMember("extended", parts.empty() && !backlinks)) return;
    out_ += '{';
    if (backlinks && BeginMember("backlinks", referrers.empty()))
      AppendBacklinks(referrers, /*whole=*/true);
    for (const auto& [extension, records] : parts) {
      if (!BeginMember(extension->key, records.empty())) continue;
      if (extension->list) {
        AppendList(records, /*whole=*/true);
      } else if (records.empty()) {
        out_ += "{}";
      } else if (extension->type == model::RecordType::kSource) {
        AppendExtendedSource(records.front());
      } else {
        AppendRecord(records.front());
      }
    }
    out_ += '}';
  }

  const Snapshot& tree_;
  const RenderOptions& options_;
  std::string& out_;
  bool exact_ = true;
};

}  // namespace

bool RenderRecord(const Snapshot& tree, const Record& record, const RenderOptions& options,
                  std::string& out) {
  return Renderer(tree, options, out).Render(record);
}

}  // namespace gramps_mcp::tree_service::read
