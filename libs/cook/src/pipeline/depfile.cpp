// The syntax is that of `gcc -MD -MP`, which is what Make, Ninja and CMake all read.

#include <algorithm>

#include "ludus/cook/update.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

// Names a file that does not exist, so that the rule runs in every build and the cook's own check decides.
constexpr std::string_view kAlways = "ludus-always-check";

// The three readers have no escape in common for the rest, and a scene must not get to write a rule of its own.
bool can_be_written(std::string_view path) {
    const auto is_special = [](unsigned char letter) {
        return letter < ' ' || std::string_view("\\:;=|%*?[]<>^`\"\x7F").contains(static_cast<char>(letter));
    };
    // To Make, "a(b)" is a member of an archive.
    return std::ranges::none_of(path, is_special) && !std::string_view(") &").contains(path.back());
}

std::string escaped(std::string_view path) {
    std::string text;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

std::string rules_for(const fs::path& bundle, std::span<const std::string> dependencies) {
    std::vector<std::string> names;
    for (const std::string& path : dependencies) {
        if (can_be_written(path)) names.push_back(escaped(path));
    }
    if (names.size() < dependencies.size()) names.emplace_back(kAlways);
    std::string text = escaped(bundle.native()) + ':';
    for (const std::string& name : names) text += " \\\n  " + name;
    text += '\n';
    // Without these, Make would stop at a file that the scene has ceased to have.
    for (const std::string& name : names) text += name + ":\n";
    return text;
}

}  // namespace

Result<> write_depfile(const fs::path& depfile, const fs::path& bundle, std::span<const std::string> dependencies) {
    return guarded([&] {
        write_file(depfile, bytes_of(rules_for(bundle, dependencies)));
        std::error_code error;
        const fs::file_time_type cooked = last_write_time(bundle, error);
        const auto is_newer = [&](const std::string& path) { return fs::last_write_time(path, error) > cooked; };
        if (std::ranges::any_of(dependencies, is_newer))
            last_write_time(bundle, fs::file_time_type::clock::now(), error);
    });
}

}  // namespace ludus
