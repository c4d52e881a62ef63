#pragma once

#include <algorithm>
#include <string>

#include "ludus/import/import.h"
#include "scratch.h"

namespace ludus::test {

/// What an import gave.
struct Imported {
    ir::Scene scene;
    Diagnostics log;
    std::optional<Diagnostic> refusal;  ///< If there is one, the scene is empty.

    /// Every message, the refusal last, one a line as a person sees them.
    [[nodiscard]] std::string messages() const {
        std::string lines;
        for (const Diagnostic& entry : log.entries()) lines += to_string(entry) + '\n';
        return refusal ? lines + to_string(*refusal) + '\n' : lines;
    }
    [[nodiscard]] bool says(std::string_view text) const { return messages().contains(text); }
    /// Nothing was refused, approximated or left out.
    [[nodiscard]] bool is_clean() const { return !refusal && !log.has(Severity::Warning) && !log.has(Severity::Error); }
};

/// Detects the entry's format and imports it.
inline Imported import_path(const std::filesystem::path& entry, const ImportOptions& options = {},
                            const std::filesystem::path& root = {}) {
    Imported imported;
    const Result<> outcome = guarded([&] {
        Resolver files = unwrap(Resolver::open(entry, root));
        Progress progress;
        const SceneFormat format = unwrap(detect_format(*files.entry()));
        imported.scene = unwrap(import_scene(files, format, options, imported.log, progress));
    });
    if (!outcome) imported.refusal = outcome.error();
    return imported;
}

struct FixtureFile {
    std::string name;
    std::string content;
};

/// Files in a scratch folder, of which the first is the entry. The scene's images can be read while this lives.
///
///     const Fixture fixture({{"a.obj", "mtllib a.mtl ..."}, {"a.mtl", "newmtl ..."}});
///     REQUIRE(fixture.is_clean());
///     CHECK(fixture.scene.meshes.size() == 1);
class Fixture : public Imported {
public:
    explicit Fixture(const std::vector<FixtureFile>& files, const ImportOptions& options = {}) {
        for (const auto& [name, content] : files) folder_.write(name, content);
        static_cast<Imported&>(*this) = import_path(folder_ / files.front().name, options, folder_.path());
    }
    Fixture(const std::string& name, const std::string& content, const ImportOptions& options = {})
        : Fixture(std::vector<FixtureFile>{{name, content}}, options) {}

private:
    Scratch folder_;
};

}  // namespace ludus::test
