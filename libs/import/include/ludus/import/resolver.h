#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "ludus/core/hash.h"
#include "ludus/core/result.h"
#include "ludus/import/source.h"

namespace ludus {

/// A file that an import opened.
struct Input {
    std::string name;
    std::uint64_t size = 0;
    Digest digest;  ///< Its content_digest().
};

struct Lookup;
struct Survey;

/// An import's only way to its files. No reference, link or archive member leads it outside the import root.
class Resolver {
public:
    /// `entry` is a scene file, or a folder or .zip with one topmost scene file.
    /// An empty `root` stands for the folder or archive, or else for the scene file's folder.
    [[nodiscard]] static Result<Resolver> open(const std::filesystem::path& entry, const std::filesystem::path& root);

    Resolver(Resolver&& other) noexcept;
    Resolver& operator=(Resolver&& other) noexcept;
    ~Resolver();

    [[nodiscard]] SourcePtr entry() const;

    /// Finds what a source file means by `reference`, relative to the folder of `base`. Backslashes, another letter
    /// case and the author's own absolute paths are put right, and noted in `log` at `where`.
    /// Thread-safe; a file always gives the same Source.
    [[nodiscard]] Result<SourcePtr> find(std::string_view reference, const Source& base, const Location& where,
                                         Diagnostics& log);

    /// The licence file that is nearest to the entry, within the root, or null.
    [[nodiscard]] SourcePtr licence();

    /// Every file found so far, by name. Throws SOURCE_CHANGED if one has changed since it was found.
    [[nodiscard]] std::vector<Input> inputs();

    /// What has been asked so far, and what was found.
    [[nodiscard]] Survey survey();
    /// Asks again what an earlier import asked, the licence included. It computes no file's digest.
    [[nodiscard]] static Result<Survey> survey_again(const std::filesystem::path& entry,
                                                     const std::filesystem::path& root,
                                                     std::span<const Lookup> lookups);

private:
    struct State;
    explicit Resolver(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace ludus
