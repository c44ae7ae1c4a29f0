#include "common/metrics/metrics.h"

#include "absl/base/no_destructor.h"
#include "prometheus/registry.h"
#include "prometheus/text_serializer.h"

namespace gramps_mcp {
namespace {

prometheus::Registry& AllMetrics() {
  static absl::NoDestructor<prometheus::Registry> registry;
  return *registry;
}

}  // namespace

prometheus::Counter& CounterNamed(const std::string& name, const std::string& help,
                                  const prometheus::Labels& labels) {
  return prometheus::BuildCounter().Name(name).Help(help).Register(AllMetrics()).Add(labels);
}

prometheus::Gauge& GaugeNamed(const std::string& name, const std::string& help,
                              const prometheus::Labels& labels) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(AllMetrics()).Add(labels);
}

std::string MetricsAsText() {
  return prometheus::TextSerializer().Serialize(AllMetrics().Collect());
}

}  // namespace gramps_mcp
