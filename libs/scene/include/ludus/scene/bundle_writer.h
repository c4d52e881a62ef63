#pragma once

#include <vector>

#include "ludus/core/file.h"
#include "ludus/scene/bundle_layout.h"
#include "ludus/scene/tables.h"

namespace ludus {

/// Streams a bundle into a file: arrays first, each of which its owner may free at once, then the tables.
/// The same calls give the same bytes. It is for one thread at a time, and throws a Failure if the file cannot be
/// written.
class BundleWriter {
public:
    explicit BundleWriter(const OutputFile& file);

    /// Returns 0 for an empty array.
    [[nodiscard]] DataOffset add_array(ByteSpan bytes);
    /// Fills in the counts and the offsets, and leaves the name, the bounds and the shape to the caller.
    [[nodiscard]] MeshInfo add_mesh(const MeshView& mesh);
    void add_section(layout::Tag tag, layout::Need need, ByteSpan bytes);

    /// Writes the tables, the directory and the header. Returns the size of the file.
    std::uint64_t finish(const SceneTables& tables);

private:
    void close_pack();
    void flush();

    const OutputFile* file_;
    std::vector<layout::Section> directory_;
    std::uint64_t written_ = 0;      ///< Where `buffer_` belongs in the file.
    std::vector<std::byte> buffer_;  ///< Small sections wait here, so that a small bundle takes two system calls.
    std::size_t pack_ = 0;           ///< Where the section that small arrays are joining starts in `buffer_`.
};

}  // namespace ludus
