#pragma once

#include <stdexcept>

#include "bench/rows.h"

namespace rainbench::bench {

inline const RowSpec& find_row(const std::vector<RowSpec>& rows, const std::string& name) {
  for (const RowSpec& row : rows) {
    if (row.name() == name) return row;
  }
  throw std::logic_error("there is no row " + name);
}

}  // namespace rainbench::bench
