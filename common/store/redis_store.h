#pragma once

#include <memory>

#include "common/store/redis_connection.h"
#include "common/store/store.h"

namespace gramps_mcp::store {

// A Store in Redis 7 or later, for several hosts. It connects on first use and after each failure.
std::unique_ptr<Store> MakeRedisStore(RedisOptions options);

}  // namespace gramps_mcp::store
