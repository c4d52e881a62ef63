#pragma once

#include "ludus/cook/update.h"

namespace ludus {

/// Every `count`th scene of a tree in the order of their paths, from the one at `index`.
struct BatchShard {
    std::uint32_t index = 0;
    std::uint32_t count = 1;
};

struct BatchOptions {
    CookOptions cook;
    Recook recook = Recook::IfChanged;
    BatchShard shard;
};

struct BatchScene {
    std::filesystem::path entry;  ///< Within the tree. It is also the path of its folder within the output.
    bool was_up_to_date = false;
    Outcome outcome;
    std::optional<Diagnostic> problem;  ///< Why it failed, or the first reason why it is incomplete.
};

/// Updates each scene that find_scenes() sees in `tree`, several at a time. One that fails does not stop the others.
[[nodiscard]] Result<std::vector<BatchScene>> cook_batch(const std::filesystem::path& tree,
                                                         const std::filesystem::path& out, const BatchOptions& options,
                                                         Progress& progress);

/// A line for each scene that failed or is incomplete, and then the totals.
[[nodiscard]] std::string summarize(std::span<const BatchScene> scenes);

}  // namespace ludus
