#include "outputs.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/image/display.h"
#include "ludus/image/encode.h"
#include "ludus/render/denoise.h"

namespace ludus::app {

std::optional<PictureFormat> format_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
    if (extension == ".png") return PictureFormat::Png;
    if (extension == ".exr") return PictureFormat::Exr;
    if (extension == ".pfm") return PictureFormat::Pfm;
    return std::nullopt;
}

void tell(std::string_view line) { fmt::print(stderr, "{}\n", line); }

Outputs::Outputs(OutputOptions options) : options_(std::move(options)) {
    for (const std::filesystem::path& path : options_.paths) files_.emplace_back(path);
    if (options_.denoise) unwrap(load_denoiser());
}

void Outputs::write(Picture picture) {
    if (options_.denoise) unwrap(denoise(picture));
    for (std::size_t i = 0; i < files_.size(); ++i) {
        files_[i].append(encode(picture, *format_of(options_.paths[i])));
        files_[i].commit();
        print_result(options_.paths[i].string() + "\n");
    }
}

Bytes Outputs::encode(const Picture& picture, PictureFormat format) const {
    if (format == PictureFormat::Exr) return unwrap(to_exr(picture));
    if (format == PictureFormat::Pfm) return unwrap(encode_pfm(picture.color().view()));
    float exposure = picture.exposure * std::exp2(options_.exposure_stops.value_or(0));
    if (!options_.exposure_stops) exposure = readable_exposure(picture.color(), picture.exposure);
    if (!options_.exposure_stops && exposure != picture.exposure) {
        tell(fmt::format("The PNG is exposed by {:+.0f} stops to be readable; --exposure 0 leaves it as it is.",
                         std::log2(exposure / picture.exposure)));
    }
    return unwrap(encode_png(to_display(picture.color(), exposure).view()));
}

}  // namespace ludus::app
