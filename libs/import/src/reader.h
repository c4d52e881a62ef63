#pragma once

#include "ludus/import/import.h"

namespace ludus {

/// What a format's reader works with. It fills `scene`, tells `log` of what it changed or left out, and throws a
/// Failure to refuse the file.
struct ImportJob {
    Resolver& files;
    const ImportOptions& options;
    Diagnostics& log;
    Progress& progress;
    ir::Scene& scene;

    /// The image that `reference` names, relative to the folder of `base`. One that is not found gets a
    /// TEXTURE_UNREADABLE warning with the cause, and an entry without a file.
    Index image(std::string_view reference, const Source& base, const Location& where) const;
};

void read_pbrt(const ImportJob& job);
void read_gltf(const ImportJob& job);
void read_obj(const ImportJob& job);
void read_ply(const ImportJob& job);
void read_luscene(const ImportJob& job);

}  // namespace ludus
