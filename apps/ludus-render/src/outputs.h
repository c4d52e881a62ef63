#pragma once

#include "commands.h"
#include "ludus/core/file.h"
#include "ludus/render/picture.h"

namespace ludus::app {

enum class PictureFormat : std::uint8_t { Png, Exr, Pfm };

/// By the extension, in either case.
[[nodiscard]] std::optional<PictureFormat> format_of(const std::filesystem::path& path);

/// A command's picture files. They are opened first, so that nothing is rendered for a path that cannot be written.
class Outputs {
public:
    explicit Outputs(OutputOptions options);

    /// Writes every file, and prints its name.
    void write(Picture picture);

private:
    [[nodiscard]] Bytes encode(const Picture& picture, PictureFormat format) const;

    OutputOptions options_;
    std::vector<OutputFile> files_;
};

/// Prints a line for the user on standard error.
void tell(std::string_view line);

}  // namespace ludus::app
