#pragma once

#include <vector>

#include "ludus/core/progress.h"
#include "ludus/image/image.h"
#include "ludus/import/scene_ir.h"
#include "ludus/scene/bundle_writer.h"
#include "ordered_tasks.h"
#include "pipeline/earlier_images.h"

namespace ludus {

/// What the cook knows of one of the scene's images.
struct CookedImage {
    // What the scene asks of it.
    bool is_sky = false;
    bool needs_opacity = false;
    bool may_hold_normals = false;
    std::vector<ir::IlluminanceRequest> illuminance_requests;

    // From its header. An image that cannot be read has no width.
    ImageShape shape;

    // From its pixels.
    bool is_opaque = true;
    bool holds_normals = false;
    DataOffset pixels = 0;

    // For the next cook of the same folder.
    std::optional<ImageKey> key;
    PixelRepairs repairs;
    bool was_copied = false;

    [[nodiscard]] bool is_readable() const { return shape.width > 0; }
};

/// What the stages of one cook share.
struct CookJob {
    ir::Scene scene;
    Location entry;  ///< Where a diagnostic that has no place of its own is put.
    Diagnostics& log;
    Progress& progress;
    BundleWriter* writer = nullptr;  ///< Null in a dry run.
    /// Null unless the cook is an update that decodes each image once, and writes it as it is.
    const EarlierImages* earlier_images = nullptr;

    std::vector<CookedImage> images;  ///< One for each of the scene's.
    std::vector<MeshInfo> meshes;     ///< They replace the scene's, which are freed as they are written.
};

/// Runs tasks as one stage of the job's progress, within the cook's bound on memory.
void run_tasks(CookJob& job, std::string stage, std::vector<OrderedTask> tasks);

/// Removes the rows that `keep` does not mark. Returns each row's new index, or kNone.
template <class Row>
std::vector<Index> compact(std::vector<Row>& rows, const std::vector<bool>& keep) {
    std::vector<Index> moved(rows.size(), kNone);
    Index count = 0;
    for (Index i = 0; i < rows.size(); ++i) {
        if (!keep[i]) continue;
        if (i != count) rows[count] = std::move(rows[i]);
        moved[i] = count++;
    }
    rows.resize(count);
    return moved;
}

/// Follows a row that compact() moved.
inline void follow(Index& index, const std::vector<Index>& moved) {
    if (index != kNone) index = moved[index];
}

}  // namespace ludus
