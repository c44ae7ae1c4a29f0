#pragma once

#include <string>
#include <string_view>

namespace gramps_mcp {

// Names the request that this thread is working on, for as long as it lives, so that log lines and
// onward calls can carry the name without every function passing it along.
class RequestScope {
 public:
  // Both may come from outside. One that is malformed is taken from the enclosing scope; without
  // that, the id is a new one.
  RequestScope(std::string_view id, std::string_view traceparent);
  RequestScope(const RequestScope&) = delete;
  RequestScope& operator=(const RequestScope&) = delete;
  ~RequestScope();

  // The innermost on this thread, or null.
  static const RequestScope* Current();

  const std::string& id() const { return id_; }
  const std::string& traceparent() const { return traceparent_; }  // May be empty.
  std::string_view trace_id() const;

 private:
  const RequestScope* const outer_;
  std::string id_;
  std::string traceparent_;
};

}  // namespace gramps_mcp
