// Where a request comes from, as far as its socket and its browser tell.
#pragma once

#include "httplib_declarations.h"

namespace gramps_mcp::gateway {

// Whether it came over loopback, to a loopback name, and through no proxy that says so. On a port
// that `is_published` by a container, only the last two can be known.
bool IsLocal(const httplib::Request& request, bool is_published = false);

// Whether one of our own pages sent it. Another port of the same host is another origin.
// `public_url` may be empty.
bool IsSameOrigin(const httplib::Request& request, std::string_view public_url);

}  // namespace gramps_mcp::gateway
