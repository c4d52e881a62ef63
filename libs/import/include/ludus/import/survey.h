#pragma once

// All that an import depends on. While its lookups have the same answers and its files the same content, importing
// again gives the same scene.

#include <functional>
#include <string>
#include <vector>

#include "ludus/core/file.h"
#include "ludus/core/hash.h"

namespace ludus {

/// One question to a Resolver.
struct Lookup {
    std::string reference;
    std::string folder;  ///< That of the file that asked, within the import root.
    auto operator<=>(const Lookup&) const = default;
};

/// The file on disk that holds an input: itself, or its archive.
struct DiskPlace {
    std::string path;  ///< Absolute.
    FileStamp stamp;
};

struct SurveyedFile {
    DiskPlace place;
    std::function<Digest()> digest;  ///< Reads what has not been read yet, and throws a Failure if it cannot.
};

struct Survey {
    std::vector<Lookup> lookups;
    /// Stands for the entry's place in the root, the outcome of each lookup, and the names of the files.
    Digest answers;
    std::vector<SurveyedFile> files;  ///< In the order of Resolver::inputs().
    /// For each file that is missing or was guessed at, the nearest folder on disk to where it should be.
    std::vector<std::string> gaps;
};

}  // namespace ludus
