// The process's Prometheus metrics. Looking one up is slow and using it is fast, so keep the
// reference, which lives as long as the process.
#pragma once

#include <string>

#include "prometheus/counter.h"
#include "prometheus/gauge.h"
#include "prometheus/labels.h"

namespace gramps_mcp {

prometheus::Counter& CounterNamed(const std::string& name, const std::string& help,
                                  const prometheus::Labels& labels);

prometheus::Gauge& GaugeNamed(const std::string& name, const std::string& help,
                              const prometheus::Labels& labels);

// All of them, in Prometheus' text format.
std::string MetricsAsText();

}  // namespace gramps_mcp
