#pragma once

#include "ludus/core/file.h"

namespace ludus::runtime {

/// Brings a file into the system's cache, where a bundle's mapping then finds it, and copies nothing. Unlike the
/// mapping's own faults, this can stop between blocks, and reports a failing disk instead of raising a signal.
class Prefetch {
public:
    explicit Prefetch(const std::filesystem::path& path);

    /// The same one, even if its name has since been given to another.
    [[nodiscard]] const InputFile& file() const { return file_; }
    /// Waits for so many more bytes.
    void read(std::uint64_t count) const;

private:
    Descriptor source_;
    InputFile file_;
    bool is_cached_;  ///< All of it. Passing over its pages would then take half as long as checking them does.
    Descriptor sink_;
};

}  // namespace ludus::runtime
