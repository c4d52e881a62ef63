#include "ludus/render/denoise.h"

#include <memory>

#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>
#include <fmt/format.h>

namespace ludus {
namespace {

/// The functions of Open Image Denoise, found when it is loaded. It then stays loaded.
struct Oidn {
    void* library = open();

    static void* open() {
        void* handle = dlopen(fmt::format("libOpenImageDenoise.so.{}", OIDN_VERSION_MAJOR).c_str(), RTLD_NOW);
        if (handle == nullptr)
            fail(code::kInvalidArgument, {}, fmt::format("denoising needs Open Image Denoise: {}", dlerror()));
        return handle;
    }
    template <class Function>
    Function* find(const char* name) const {
        return reinterpret_cast<Function*>(dlsym(library, name));
    }

    decltype(oidnNewDevice)* new_device = find<decltype(oidnNewDevice)>("oidnNewDevice");
    decltype(oidnCommitDevice)* commit_device = find<decltype(oidnCommitDevice)>("oidnCommitDevice");
    decltype(oidnReleaseDevice)* release_device = find<decltype(oidnReleaseDevice)>("oidnReleaseDevice");
    decltype(oidnGetDeviceError)* error = find<decltype(oidnGetDeviceError)>("oidnGetDeviceError");
    decltype(oidnNewFilter)* new_filter = find<decltype(oidnNewFilter)>("oidnNewFilter");
    decltype(oidnSetSharedFilterImage)* set_image =
        find<decltype(oidnSetSharedFilterImage)>("oidnSetSharedFilterImage");
    decltype(oidnSetFilterBool)* set_flag = find<decltype(oidnSetFilterBool)>("oidnSetFilterBool");
    decltype(oidnCommitFilter)* commit_filter = find<decltype(oidnCommitFilter)>("oidnCommitFilter");
    decltype(oidnExecuteFilter)* execute = find<decltype(oidnExecuteFilter)>("oidnExecuteFilter");
    decltype(oidnReleaseFilter)* release_filter = find<decltype(oidnReleaseFilter)>("oidnReleaseFilter");
};

}  // namespace

Result<> load_denoiser() {
    return guarded([] { static_cast<void>(Oidn::open()); });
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
