#include "fixtures.h"

#include <algorithm>
#include <array>

#include "ludus/core/file.h"

namespace ludus::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::array kFolders{"fuzz/seeds", "tests"};
constexpr std::string_view kSeparator = "\n@@ ";

std::vector<fs::path> files_under(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

// Of these, no scene reads any: they are what a test expects of it.
bool is_expectation(const fs::path& file) { return file.stem() == "expect" || file.stem() == "reference"; }

Fixture fixture_of(const fs::path& entry) {
    const fs::path folder = entry.parent_path();
    const auto load = [&](const fs::path& file) -> File {
        return {file.lexically_relative(folder), std::string(as_text(InputFile(file).read_all()))};
    };
    Fixture fixture{load(entry)};
    const fs::path extension = entry.extension();
    if (extension != ".pbrt" && extension != ".obj" && extension != ".gltf") return fixture;
    for (const fs::path& file : files_under(folder)) {
        const bool is_entry =
            file.parent_path() == folder && (file.extension() == extension || file.extension() == ".glb");
        if (!is_entry && !is_expectation(file)) fixture.push_back(load(file));
    }
    return fixture;
}

bool stays_inside(std::string_view name) {
    return !name.empty() && !name.starts_with('/') && !name.contains("..") && !name.contains('\0');
}

}  // namespace

std::vector<Fixture> find_fixtures(std::span<const std::string_view> extensions) {
    std::vector<Fixture> fixtures;
    for (const char* folder : kFolders) {
        for (const fs::path& file : files_under(folder)) {
            const auto ends_name = [&](std::string_view extension) { return file.native().ends_with(extension); };
            if (std::ranges::any_of(extensions, ends_name) && !is_expectation(file))
                fixtures.push_back(fixture_of(file));
        }
    }
    return fixtures;
}

std::string pack(const Fixture& fixture) {
    std::string packed = fixture.front().content;
    for (const auto& [name, content] : std::span(fixture).subspan(1)) {
        packed.append(kSeparator).append(name).append("\n").append(content);
    }
    return packed;
}

Fixture unpack(std::string_view packed, std::string entry_name) {
    const auto take_until = [&](std::string_view end) {
        std::string taken(packed.substr(0, packed.find(end)));
        packed.remove_prefix(std::min(packed.size(), taken.size() + end.size()));
        return taken;
    };
    Fixture fixture{{std::move(entry_name), take_until(kSeparator)}};
    while (!packed.empty()) {
        File file{take_until("\n"), take_until(kSeparator)};
        if (stays_inside(file.name)) fixture.push_back(std::move(file));
    }
    return fixture;
}

}  // namespace ludus::fuzz
