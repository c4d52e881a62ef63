#include "ludus/render/denoise.h"

#include <memory>

#include <OpenImageDenoise/oidn.h>
#include <fmt/format.h>

#include "ludus/core/shared_library.h"

namespace ludus {
namespace {

/// Its weights are 50 MB, which no render that does without them should wait for.
struct Oidn {
    SharedLibrary library{fmt::format("libOpenImageDenoise.so.{}", OIDN_VERSION_MAJOR)};
    decltype(&oidnNewDevice) new_device = LUDUS_FIND(library, oidnNewDevice);
    decltype(&oidnCommitDevice) commit_device = LUDUS_FIND(library, oidnCommitDevice);
    decltype(&oidnReleaseDevice) release_device = LUDUS_FIND(library, oidnReleaseDevice);
    decltype(&oidnGetDeviceError) error = LUDUS_FIND(library, oidnGetDeviceError);
    decltype(&oidnNewFilter) new_filter = LUDUS_FIND(library, oidnNewFilter);
    decltype(&oidnSetSharedFilterImage) set_image = LUDUS_FIND(library, oidnSetSharedFilterImage);
    decltype(&oidnSetFilterBool) set_flag = LUDUS_FIND(library, oidnSetFilterBool);
    decltype(&oidnCommitFilter) commit_filter = LUDUS_FIND(library, oidnCommitFilter);
    decltype(&oidnExecuteFilter) execute = LUDUS_FIND(library, oidnExecuteFilter);
    decltype(&oidnReleaseFilter) release_filter = LUDUS_FIND(library, oidnReleaseFilter);
};

}  // namespace

Result<> load_denoiser() {
    return guarded([] { static_cast<void>(Oidn()); });
}

Result<> denoise(Picture& picture) {
    return guarded([&] {
        const Oidn oidn;
        const std::shared_ptr<OIDNDeviceImpl> device(oidn.new_device(OIDN_DEVICE_TYPE_CPU), oidn.release_device);
        oidn.commit_device(device.get());
        const std::shared_ptr<OIDNFilterImpl> filter(oidn.new_filter(device.get(), "RT"), oidn.release_filter);
        const auto attach = [&](const char* name, Image& image) {
            oidn.set_image(filter.get(), name, image.pixels.data(), OIDN_FORMAT_FLOAT3, image.shape.width,
                           image.shape.height, 0, 0, 0);
        };
        Image clean(picture.color().shape);
        attach("output", clean);
        attach("color", picture.layers.at(Layer::Color));
        if (picture.layers.contains(Layer::Albedo) && picture.layers.contains(Layer::Normal)) {
            attach("albedo", picture.layers.at(Layer::Albedo));
            attach("normal", picture.layers.at(Layer::Normal));
        }
        oidn.set_flag(filter.get(), "hdr", true);
        oidn.commit_filter(filter.get());
        oidn.execute(filter.get());
        if (const char* message = nullptr; oidn.error(device.get(), &message) != OIDN_ERROR_NONE) {
            fail(code::kInternalError, {}, fmt::format("Open Image Denoise failed: {}", message));
        }
        picture.layers.at(Layer::Color) = std::move(clean);
        picture.samples.clear();
    });
}

}  // namespace ludus
