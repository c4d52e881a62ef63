#pragma once

// A World's file (docs/worlds.md).

#include "ludus/world/assembly.h"

namespace ludus::world {

inline constexpr std::string_view kWorldExtension = ".luworld.json";
[[nodiscard]] bool is_world_path(const std::filesystem::path& path);

struct ParsedWorld {
    World world;
    Diagnostics damage;  ///< An error for each part that could not be understood.
    /// The text is not JSON, and its whole lines were read. Unlike an unread entry, the rest cannot be written back.
    bool salvaged = false;
};

/// Fails only for what is no World at all, or one of a newer version. Paths in the text count from `project`.
[[nodiscard]] Result<ParsedWorld> parse_world(std::string_view text, const std::string& file,
                                              const std::filesystem::path& project);
[[nodiscard]] Result<ParsedWorld> read_world(const std::filesystem::path& path, const std::filesystem::path& project);
/// One line for each entry, in a stable order.
[[nodiscard]] std::string format_world(const World& world, const std::filesystem::path& project);

/// Reads a World and its assets and assembles them. What is damaged or missing is left out, and told in `log`.
[[nodiscard]] Result<Assembly> open_world(const std::filesystem::path& path, Diagnostics& log);

}  // namespace ludus::world
