#pragma once

#include <filesystem>
#include <string>

namespace ludus::test {

/// A scene of tests/scenes, kept or generated, by a name such as "cornell_box/cornell-box".
/// The build puts them all beside the folder of the test programs.
[[nodiscard]] inline std::filesystem::path scene_path(const std::string& name) {
    const std::filesystem::path build = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    return build / "scenes" / (name + ".luscene.json");
}

}  // namespace ludus::test
