#pragma once

#include <array>

#include "ludus/core/diagnostic.h"
#include "obj/block.h"

namespace ludus::obj {

/// Makes the indices of faces absolute and checks them. A face may name an element that comes later in the file.
class IndexChecker {
public:
    IndexChecker(std::string file, std::uint64_t file_size, Diagnostics& log);

    /// `before` and `after` count the file's elements without and with the block. Afterwards the block's `highest`
    /// position is small enough to size a table by.
    void resolve(Block& block, const Corner& before, const Corner& after, std::uint64_t first_line);
    /// Reports the indices that the rest of the file did not make good.
    void finish(const Corner& totals) const;

private:
    struct Promise {
        std::uint32_t index;
        std::uint64_t line;
    };

    std::uint32_t resolve_index(std::size_t attribute, std::uint32_t index, std::uint32_t before, std::uint32_t after,
                                std::uint64_t line);

    std::string file_;
    std::uint64_t most_elements_;
    Diagnostics& log_;
    /// For each attribute, the indices that were ahead of the file and higher than any before them.
    std::array<std::vector<Promise>, 3> promises_;
    /// For each attribute, the first line with an index that can never be good, and how many there are.
    std::array<std::pair<std::uint64_t, std::uint64_t>, 3> bad_{};
};

}  // namespace ludus::obj
