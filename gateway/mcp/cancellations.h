#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "common/base/mutex.h"

namespace gramps_mcp::gateway {

// The requests in progress that `notifications/cancelled` can reach. Safe for concurrent use.
class Cancellations {
 public:
  // Makes a request cancellable for as long as this object lives.
  class Entry {
   public:
    Entry(Cancellations& all, const std::string& key) : all_(all) {
      const MutexLock lock(all_.mutex_);
      position_ = all_.entries_.emplace(key, this);
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
      const MutexLock lock(all_.mutex_);
      all_.entries_.erase(position_);
    }

    std::stop_token token() const { return cancelled_.get_token(); }

   private:
    friend class Cancellations;

    Cancellations& all_;
    std::multimap<std::string, Entry*>::iterator position_;
    std::stop_source cancelled_;
  };

  // Returns whether any request here has the key. Some clients give concurrent requests one id;
  // since we cannot tell which of them is meant, none is cancelled then.
  bool Cancel(const std::string& key) {
    const MutexLock lock(mutex_);
    if (entries_.count(key) == 1) entries_.find(key)->second->cancelled_.request_stop();
    return entries_.contains(key);
  }

 private:
  Mutex mutex_;
  std::multimap<std::string, Entry*> entries_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace gramps_mcp::gateway
