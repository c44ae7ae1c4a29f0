#pragma once

#include <span>
#include <string_view>

#include "common/model/date.h"

namespace gramps_mcp::model {

std::string_view CalendarName(Calendar calendar);

// The months in Gramps' order. The first is month 1.
std::span<const std::string_view> MonthNames(Calendar calendar);

// The most days that `month` can have. With year 0, in any year.
int DaysInMonth(Calendar calendar, int year, int month);

// Whether a Hebrew year has two months of Adar.
bool IsHebrewLeapYear(int year);

}  // namespace gramps_mcp::model
