#pragma once

// What each command does, apart from its arguments' syntax. Each returns the exit status, or throws a Failure.

#include <filesystem>

#include "ludus/cook/batch.h"
#include "ludus/cook/preview.h"

namespace ludus::app {

struct ImportCommand {
    std::filesystem::path entry;
    std::filesystem::path folder;
    CookOptions options;
    std::optional<PreviewOptions> preview;
    bool dry_run = false;
    Recook recook = Recook::IfChanged;
    std::filesystem::path depfile;
};

struct BatchCommand {
    std::filesystem::path tree;
    std::filesystem::path out;
    BatchOptions options;
};

struct InspectCommand {
    std::filesystem::path bundle;
    bool json = false;
};

struct ExportCommand {
    std::filesystem::path bundle;
    std::filesystem::path output;
};

[[nodiscard]] int run(const ImportCommand& command);
[[nodiscard]] int run(const BatchCommand& command);
[[nodiscard]] int run(const InspectCommand& command);
[[nodiscard]] int run(const ExportCommand& command);

/// Whether `export` has a format with this file's extension.
[[nodiscard]] bool can_export_to(const std::filesystem::path& output);

}  // namespace ludus::app
