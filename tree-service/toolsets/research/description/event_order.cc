#include "tree-service/toolsets/research/description/event_order.h"

#include "absl/algorithm/container.h"

namespace gramps_mcp::tree_service::research {
namespace {

int StageOfLife(const Event& event) {
  if (event.type == "Birth" || event.IsBaptism()) return event.IsBaptism() ? -1 : -2;
  if (event.type == "Death" || event.IsBurial()) return event.IsBurial() ? 2 : 1;
  return 0;
}

}  // namespace

std::vector<OrderedEvent> EventsInOrder(const Genealogy& tree, const Record& holder) {
  std::vector<OrderedEvent> events;
  int day = kDawnOfTime;
  for (const auto link : holder.as<model::AnyRecord>().events()) {
    const std::optional<EventId> id = tree.events().Find(link.ref());
    if (!id) continue;
    const Event& event = tree[*id];
    const int stage = IsPrincipal(link) ? StageOfLife(event) : 0;
    // Died "1890" is after all that happened in that year.
    if (event.when.known()) day = stage > 0 ? event.when.last : event.when.first;
    const bool goes_to_an_end = !event.when.known() && stage != 0 && !event.IsBaptism();
    events.push_back(
        {link, *id, goes_to_an_end ? (stage < 0 ? kDawnOfTime : kEndOfTime) : day, stage});
  }
  std::ranges::stable_sort(
      events, {}, [](const OrderedEvent& event) { return std::pair(event.day, event.stage); });
  // A burial's date does not put it before a death that has a rougher one, or none.
  const auto burial = std::ranges::find(events, 2, &OrderedEvent::stage),
             death = std::ranges::find(events, 1, &OrderedEvent::stage);
  if (death != events.end() && burial < death) {
    death->day = burial->day;
    std::rotate(burial, death, death + 1);
  }
  return events;
}

}  // namespace gramps_mcp::tree_service::research
