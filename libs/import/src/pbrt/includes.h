#pragma once

#include <unordered_map>

#include "pbrt/statement.h"

namespace ludus::pbrt {

/// The files that are being read, each within the one before, and the limits on them.
class Includes {
public:
    /// Returns the text of a file that the statement at `place` includes, or of the entry.
    [[nodiscard]] SourcePtr enter(const SourcePtr& file, const Place& place);
    void leave() { open_.pop_back(); }

    [[nodiscard]] bool is_in_entry() const { return open_.size() == 1; }

private:
    std::vector<const Source*> open_;
    std::unordered_map<const Source*, SourcePtr> kept_texts_;  ///< Of every file read so far; null if not kept.
    std::size_t count_ = 0;
    std::uint64_t repeated_bytes_ = 0;
};

}  // namespace ludus::pbrt
