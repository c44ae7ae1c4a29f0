#include "common/metrics/metrics.h"

#include "absl/base/no_destructor.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace gramps_mcp::metrics {
namespace {

prometheus::Registry& AllMetrics() {
  static absl::NoDestructor<prometheus::Registry> registry;
  return *registry;
}

}  // namespace

prometheus::Family<prometheus::Counter>& Counters(const std::string& name,
                                                  const std::string& help) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(AllMetrics());
}

prometheus::Family<prometheus::Gauge>& Gauges(const std::string& name, const std::string& help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(AllMetrics());
}

Timings::Timings(const std::string& name, const std::string& help)
    : family_(prometheus::BuildHistogram().Name(name).Help(help).Register(AllMetrics())) {}

void Timings::Observe(const prometheus::Labels& labels, absl::Duration duration) const {
  // From a read in memory to the longest that a client waits.
  static const prometheus::Histogram::BucketBoundaries kBuckets = {0.0005, 0.002, 0.01, 0.05, 0.25,
                                                                   1,      5,     15,   60};
  family_.Add(labels, kBuckets).Observe(absl::ToDoubleSeconds(duration));
}

std::string MetricsAsText() {
  return prometheus::TextSerializer().Serialize(AllMetrics().Collect());
}

}  // namespace gramps_mcp::metrics
