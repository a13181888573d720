#pragma once

#include "runner/request.h"

// Which tasks a request selects, and whether all that it gives has an effect on them. Refusals throw
// InputError.
namespace rainbench {

// Those that match any filter, in order.
Tasks filtered(const Request& request, Tasks tasks);

void warn_of_unread_settings(const Request& request, const Tasks& selected);

// That, and warns of a filter that selects nothing. Refuses a parameter that a selected pass refuses.
void check_selection(const Request& request, const Tasks& selected);

// The rows of a gate, after those checks. If there are none, it says that the filter matches no `kind`.
Tasks select_rows(const Request& request, const Tasks& rows, const std::string& kind);

// Refuses a sweep, timeline or load that no selected row follows, and a swept value that a pass refuses.
void check_rows(const Request& request, const std::vector<bench::RowSpec>& rows);

}  // namespace rainbench
