#pragma once

#include "gateway/http/server.h"
#include "gateway/services.h"

namespace gramps_mcp::gateway {

// Routes a request to the upload address: a GET for its page, or a POST of files. A file is passed
// on to write-service in parts, as it arrives.
HttpServer::Handler RouteUpload(Services& services, const httplib::Request& request,
                                httplib::Response& response, Connection& connection);

}  // namespace gramps_mcp::gateway
