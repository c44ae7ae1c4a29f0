#include "common/base/request_scope.h"

#include <utility>

#include "common/base/crypto.h"
#include "re2/re2.h"

namespace gramps_mcp {
namespace {

thread_local const RequestScope* current_scope = nullptr;

}  // namespace

RequestScope::RequestScope(std::string_view id, std::string_view traceparent)
    : outer_(std::exchange(current_scope, this)) {
  static const LazyRE2 kId = {R"([\w.-]{1,64})"};
  static const LazyRE2 kTraceparent = {"00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}"};
  if (!id.empty() && RE2::FullMatch(id, *kId)) {
    id_ = id;
  } else {
    id_ = outer_ == nullptr ? RandomHex(7) : outer_->id_;
  }
  if (!traceparent.empty() && RE2::FullMatch(traceparent, *kTraceparent)) {
    traceparent_ = traceparent;
  } else if (outer_ != nullptr) {
    traceparent_ = outer_->traceparent_;
  }
}

RequestScope::~RequestScope() { current_scope = outer_; }

const RequestScope* RequestScope::Current() { return current_scope; }

std::string_view RequestScope::trace_id() const {
  return traceparent_.empty() ? "" : std::string_view(traceparent_).substr(3, 32);
}

}  // namespace gramps_mcp
