#include "tree-service/toolsets/read/imitation/answers.h"

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "common/gramps/http_api.h"
#include "tree-service/toolsets/read/imitation/relations.h"
#include "tree-service/toolsets/read/imitation/rendering.h"

namespace gramps_mcp::tree_service::read {
namespace {

// A request's query. It is understood only if every parameter has been asked for and made sense.
class QueryParameters {
 public:
  explicit QueryParameters(const Fields& query) : query_(query) {}

  bool understood() const { return valid_ && taken_ == query_.size(); }

  std::string_view Text(std::string_view name) {
    const auto found = std::ranges::find(query_, name, &Fields::value_type::first);
    if (found == query_.end()) return "";
    ++taken_;
    valid_ &= !found->second.empty();
    return found->second;
  }

  std::vector<std::string_view> List(std::string_view name) {
    const std::string_view text = Text(name);
    if (text.empty()) return {};
    std::vector<std::string_view> items = absl::StrSplit(text, ',');
    valid_ &= !absl::c_contains(items, "");
    return items;
  }

  bool Flag(std::string_view name) {
    const std::string_view text = Text(name);
    valid_ &= text.empty() || text == "true" || text == "false";
    return text == "true";
  }

  int Number(std::string_view name, int otherwise, int least = 1) {
    const std::string_view text = Text(name);
    int number = otherwise;
    valid_ &= text.empty() || (absl::SimpleAtoi(text, &number) && number >= least);
    return number;
  }

  // For a flag whose effect we do not imitate, and that models like to send as false.
  void RequireUnset(std::string_view name) {
    if (Flag(name)) valid_ = false;
  }

 private:
  const Fields& query_;
  size_t taken_ = 0;
  bool valid_ = true;
};

gramps::GrampsReply JsonReplyWith(int status, std::string body,
                                  std::optional<int64_t> total = std::nullopt) {
  return {.status = status,
          .content_type = "application/json",
          .body = std::move(body),
          .total = total,
          .well_formed = true};
}

gramps::GrampsReply NotFoundReply() {
  return JsonReplyWith(404, R"({"code":404,"status":"Not Found"})");
}

class Answerer {
 public:
  Answerer(const Snapshot& tree, const gramps::GrampsRequest& request, const FastPaths& off)
      : tree_(tree), query_(request.query), disabled_(off) {}

  std::optional<gramps::GrampsReply> One(model::RecordType type, const std::string& handle) {
    if (!ReadOptions()) return std::nullopt;
    const SharedRecord& record = tree_.Find(type, handle);
    if (!record) return NotFoundReply();
    std::string body;
    if (!RenderRecord(tree_, *record, options_, body)) return std::nullopt;
    return JsonReplyWith(200, std::move(body));
  }

  std::optional<gramps::GrampsReply> Many(model::RecordType type) {
    const std::string_view id = query_.Text("gramps_id");
    const std::vector<std::string_view> handles = query_.List("handles");
    const std::vector<std::string_view> sort = query_.List("sort");
    const size_t page = query_.Number("page", 0);
    const size_t size = query_.Number("pagesize", 20);
    query_.RequireUnset("filemissing");
    if (!ReadOptions()) return std::nullopt;

    std::vector<const Record*> records;
    if (!id.empty()) {  // Gramps then ignores the other ways of choosing.
      records = tree_.WithId(type, id);
      if (type == model::RecordType::kTag || records.size() > 1) return std::nullopt;
      return records.empty() ? NotFoundReply() : ListOf(records, 1);
    }
    if (!handles.empty()) {  // Gramps then ignores paging and sorting.
      for (const std::string_view handle : handles) {
        if (const SharedRecord& record = tree_.Find(type, handle)) records.push_back(record.get());
      }
      return ListOf(records, records.size());
    }
    const std::optional<Sorting> sorting = Sorting::Parse(type, sort, tree_.collation());
    if (!sorting || page == 0 || disabled_.contains(FastPath::kLists)) return std::nullopt;
    const std::shared_ptr<const Snapshot::Order> order = tree_.InOrder(*sorting);
    for (size_t at = (page - 1) * size; at < std::min(page * size, order->size()); ++at) {
      records.push_back((*order)[at]);
    }
    return ListOf(records, order->size());
  }

  std::optional<gramps::GrampsReply> Related(const std::string& first, const std::string& second,
                                             bool all) {
    const int depth = query_.Number("depth", 15, /*least=*/2);
    const std::string_view locale = query_.Text("locale");
    if (!query_.understood() || disabled_.contains(FastPath::kRelations) ||
        (locale.empty() ? !tree_.dialect().english : locale != "en")) {
      return std::nullopt;
    }
    const SharedRecord& a = tree_.Find(model::RecordType::kPerson, first);
    const SharedRecord& b = tree_.Find(model::RecordType::kPerson, second);
    if (!a || !b) return NotFoundReply();
    const std::optional<Json> answer =
        all ? AllRelations(tree_, *a, *b, depth) : ClosestRelation(tree_, *a, *b, depth);
    if (!answer) return std::nullopt;
    return JsonReplyWith(200, Dump(*answer));
  }

 private:
  // Returns whether we can do all that the query asks for.
  bool ReadOptions() {
    options_ = {.keys = query_.List("keys"),
                .skipkeys = query_.List("skipkeys"),
                .extend = query_.List("extend"),
                .strip = query_.Flag("strip"),
                .backlinks = query_.Flag("backlinks")};
    query_.RequireUnset("soundex");
    query_.Flag("place_hierarchy");  // These two only shape a profile.
    query_.Number("precision", 3);
    return query_.understood() &&
           (options_.extend.empty() || !disabled_.contains(FastPath::kExtend)) &&
           (!options_.backlinks || !disabled_.contains(FastPath::kBacklinks));
  }

  std::optional<gramps::GrampsReply> ListOf(const std::vector<const Record*>& records,
                                            size_t total) const {
    std::string body = "[";
    for (const Record* record : records) {
      if (body.size() > 1) body += ',';
      if (!RenderRecord(tree_, *record, options_, body)) return std::nullopt;
      if (body.size() > gramps::kMaxReplyBytes) return std::nullopt;
    }
    body += ']';
    return JsonReplyWith(200, std::move(body), static_cast<int64_t>(total));
  }

  const Snapshot& tree_;
  QueryParameters query_;
  const FastPaths& disabled_;
  RenderOptions options_;
};

}  // namespace

std::optional<gramps::GrampsReply> AnswerFromMemory(const Snapshot& tree,
                                                    const gramps::GrampsRequest& request,
                                                    const FastPaths& off) {
  if (request.method != "GET" || off.contains(FastPath::kRecords)) return std::nullopt;
  const std::vector<std::string_view> path =
      absl::StrSplit(std::string_view(request.path).substr(1), '/');
  Answerer answerer(tree, request, off);
  if (path[0] == "relations" && (path.size() == 3 || (path.size() == 4 && path[3] == "all"))) {
    return answerer.Related(UrlDecode(path[1]), UrlDecode(path[2]), path.size() == 4);
  }
  const std::optional<model::RecordType> type = model::RecordTypeNamed(path[0]);
  if (!type || path.size() != 2) return std::nullopt;
  std::optional<gramps::GrampsReply> reply =
      path[1].empty() ? answerer.Many(*type) : answerer.One(*type, UrlDecode(path[1]));
  return reply && reply->body.size() <= gramps::kMaxReplyBytes ? std::move(reply) : std::nullopt;
}

}  // namespace gramps_mcp::tree_service::read
