// The process's Prometheus metrics. Declaring one is slow, so keep the reference, which lives as
// long as the process.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "prometheus/counter.h"
#include "prometheus/family.h"
#include "prometheus/gauge.h"
#include "prometheus/histogram.h"

namespace gramps_mcp::metrics {

prometheus::Family<prometheus::Counter>& Counters(const std::string& name, const std::string& help);
prometheus::Family<prometheus::Gauge>& Gauges(const std::string& name, const std::string& help);

// A histogram of seconds.
class Timings {
 public:
  Timings(const std::string& name, const std::string& help);

  void Observe(const prometheus::Labels& labels, absl::Duration duration) const;

 private:
  prometheus::Family<prometheus::Histogram>& family_;
};

// All of them, in Prometheus' text format.
std::string MetricsAsText();

}  // namespace gramps_mcp::metrics
