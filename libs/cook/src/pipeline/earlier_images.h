#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ludus/core/file.h"
#include "ludus/core/hash.h"
#include "ludus/scene/reference.h"
#include "stages/pixels.h"

namespace ludus {

struct CookJob;

/// All that an image's repaired pixels depend on.
struct ImageKey {
    Digest file;
    bool is_sky = false;
    auto operator<=>(const ImageKey&) const = default;
};

/// Where a bundle holds an image's repaired pixels.
struct KeptImage {
    ImageKey key;
    ImageShape shape;
    PixelRepairs repairs;
    DataOffset pixels = 0;
    Digest digest;
};

struct RepairedImage {
    Image image;
    PixelRepairs repairs;
};

/// The images of the bundle that a cook is about to replace.
class EarlierImages {
public:
    EarlierImages() = default;
    EarlierImages(const std::filesystem::path& bundle, std::span<const KeptImage> images);

    /// Empty if the bundle has no such image, or if its pixels there fail their checksum. Thread-safe.
    [[nodiscard]] std::optional<RepairedImage> find(const ImageKey& key, const ImageShape& shape) const;

private:
    std::optional<InputFile> bundle_;
    std::map<ImageKey, KeptImage> images_;
};

/// The images that `job` has just written to `bundle`.
[[nodiscard]] std::vector<KeptImage> kept_images(const CookJob& job, const InputFile& bundle);

/// The Bundle::digest() of a bundle that this process wrote, from its header alone.
[[nodiscard]] Digest written_digest(const InputFile& bundle);

}  // namespace ludus
