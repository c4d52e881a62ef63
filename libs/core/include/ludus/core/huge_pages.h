#pragma once

#include <cstddef>
#include <vector>

namespace ludus {

/// Asks for huge pages for a large block that has not been written yet. Filling it then takes a fault for each 2 MiB
/// rather than for each 4 KiB. An Array has them already.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// reserve(), for a table that may have millions of rows.
template <class Row>
void reserve_table(std::vector<Row>& table, std::size_t rows) {
    table.reserve(rows);
    prefer_huge_pages(table.data(), table.capacity() * sizeof(Row));
}

}  // namespace ludus
