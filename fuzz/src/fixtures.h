#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace ludus::fuzz {

struct File {
    std::string name;
    std::string content;
};

/// An entry, and then the files that it may refer to.
using Fixture = std::vector<File>;

/// A fixture for each of the project's own files that has one of the extensions, in a fixed order. The working
/// folder must be the checkout's root.
[[nodiscard]] std::vector<Fixture> find_fixtures(std::span<const std::string_view> extensions);

/// Joins the files into the one string that a fuzzer mutates: the entry's content, then "\n@@ NAME\n" and the content
/// of each other file.
[[nodiscard]] std::string pack(const Fixture& fixture);

/// The inverse of pack(), for any string. It leaves out a file whose name would lead out of the entry's folder.
[[nodiscard]] Fixture unpack(std::string_view packed, std::string entry_name);

}  // namespace ludus::fuzz
