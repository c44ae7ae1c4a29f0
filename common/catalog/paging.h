// Long lists are given a page at a time, with their `total` and the cursor of the `next` page.
#pragma once

#include <ranges>

#include "absl/strings/numbers.h"
#include "common/catalog/schema.h"

namespace gramps_mcp::catalog {

// The arguments `limit` and `cursor` of a call.
struct PageRequest {
  std::optional<int> limit;
  std::optional<std::string> cursor;
};

class Paging {
 public:
  static Json LimitSchema(int usual, int most) {
    return schema::Between(1, most, absl::StrCat("Default ", usual, "."));
  }
  static Json CursorSchema() { return schema::String("A result's `next`."); }

  // The schema of a result that has a page of a list among its `properties`.
  static Json ResultSchema(Json properties) {
    properties["total"] = schema::Of("integer");
    properties["next"] = schema::OrNull(schema::String());
    return schema::Object(std::move(properties));
  }

  static absl::StatusOr<Paging> Of(const PageRequest& request, int usual_limit) {
    uint32_t first = 0;
    if (request.cursor && !absl::SimpleAtoi(*request.cursor, &first)) {
      return Invalid("`cursor` must be the `next` of an earlier result.");
    }
    return Paging(first, request.limit.value_or(usual_limit));
  }
  static Paging First(size_t limit) { return {0, limit}; }

  // How many items must be in order for this page to be right.
  size_t end() const { return end_; }

  // An object with this page of `items` under `name`, each as `render` gives it.
  template <typename Items, typename Render>
  Json Page(std::string_view name, const Items& items, const Render& render) const {
    Json page = Json::array();
    for (size_t at = first_; at < std::min(end_, items.size()); ++at) {
      page.push_back(render(items[at]));
    }
    return {{name, std::move(page)},
            {"total", items.size()},
            {"next", end_ < items.size() ? Json(absl::StrCat(end_)) : Json()}};
  }

 private:
  Paging(size_t first, size_t limit) : first_(first), end_(first + limit) {}

  size_t first_;
  size_t end_;
};

}  // namespace gramps_mcp::catalog
