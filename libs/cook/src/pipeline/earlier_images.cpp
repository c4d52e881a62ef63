#include "pipeline/earlier_images.h"

#include <algorithm>

#include "ludus/core/result.h"
#include "stages/job.h"

namespace ludus {
namespace {

layout::Header read_header(const InputFile& bundle) {
    layout::Header header;
    bundle.read(0, std::as_writable_bytes(std::span(&header, 1)));
    return header;
}

// A large array is a section of its own, whose checksum the writer has taken already.
Digest digest_of_array(const InputFile& bundle, std::span<const layout::Section> directory, DataOffset offset,
                       std::size_t size) {
    const auto section = std::ranges::lower_bound(directory, offset, {}, &layout::Section::offset);
    if (section != directory.end() && section->offset == offset && section->size == size) return section->digest;
    Bytes bytes(size);
    bundle.read(offset, bytes);
    return content_digest(bytes);
}

}  // namespace

EarlierImages::EarlierImages(const std::filesystem::path& bundle, std::span<const KeptImage> images) {
    Result<InputFile> file = guarded([&] { return InputFile(bundle); });
    if (!file) return;
    bundle_ = std::move(*file);
    for (const KeptImage& image : images) images_.emplace(image.key, image);
}

std::optional<RepairedImage> EarlierImages::find(const ImageKey& key, const ImageShape& shape) const {
    const auto found = images_.find(key);
    if (found == images_.end() || found->second.shape != shape) return std::nullopt;
    const KeptImage& kept = found->second;
    Image image(shape);
    const Result<> read = guarded([&] { bundle_->read(kept.pixels, image.pixels); });
    if (!read || content_digest(image.pixels) != kept.digest) return std::nullopt;
    return RepairedImage{std::move(image), kept.repairs};
}

std::vector<KeptImage> kept_images(const CookJob& job, const InputFile& bundle) {
    const layout::Header header = read_header(bundle);
    std::vector<layout::Section> directory(header.section_count);
    bundle.read(header.directory, std::as_writable_bytes(std::span(directory)));
    std::vector<KeptImage> kept;
    for (const CookedImage& image : job.images) {
        if (!image.key || !image.is_readable()) continue;
        kept.push_back({*image.key, image.shape, image.repairs, image.pixels,
                        digest_of_array(bundle, directory, image.pixels, image.shape.bytes())});
    }
    return kept;
}

Digest written_digest(const InputFile& bundle) { return read_header(bundle).directory_digest; }

}  // namespace ludus
