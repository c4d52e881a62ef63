#include "pbrt/colors.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "reader.h"
#include "text/numbers.h"
#include "text/text_source.h"

namespace ludus::pbrt {
namespace {

using spectra::Spectrum;

constexpr std::uint64_t kMaxSpectrumFileBytes = 16 << 20;

bool is_spectral(const Parameter& parameter) {
    return parameter.type == ValueType::Spectrum || parameter.type == ValueType::Blackbody;
}

/// Takes the pairs in any order, since spectrometers also list them by falling wavelength.
std::optional<Spectrum> from_unsorted(std::span<const float> values) {
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (values.size() < 4 || values.size() % 2 != 0 || !std::ranges::all_of(values, is_finite)) return std::nullopt;
    std::vector<Vec2> samples;
    for (std::size_t i = 0; i < values.size(); i += 2) samples.emplace_back(values[i], values[i + 1]);
    std::ranges::stable_sort(samples, {}, [](const Vec2& sample) { return sample.x; });
    return spectra::from_samples(samples);
}

Spectrum read_spectrum_file(const SourcePtr& file) {
    if (file->size() > kMaxSpectrumFileBytes) fail(code::kMalformedInput, {}, file->name() + " is over 16 MiB");
    const Bytes bytes = text_source(file)->read_all();
    const char* cursor = as_text(bytes).data();
    const char* const end = cursor + bytes.size();
    std::vector<float> values;
    while (cursor != end) {
        if (*cursor == '#') {
            cursor = std::find_if(cursor, end, [](char c) { return c == '\n' || c == '\r'; });
        } else if (static_cast<unsigned char>(*cursor) <= ' ' || *cursor == ',') {
            ++cursor;
        } else if (!read_number(cursor, end, values.emplace_back())) {
            fail(code::kMalformedInput, {}, file->name() + " holds more than numbers");
        }
    }
    const std::optional<Spectrum> spectrum = from_unsorted(values);
    if (!spectrum) fail(code::kMalformedInput, {}, file->name() + " does not list pairs of wavelength and value");
    return *spectrum;
}

std::optional<Spectrum> read_spectral(const ImportJob& job, const Statement& statement, const Parameter& parameter) {
    if (parameter.type == ValueType::Blackbody) {
        // pbrt-v3 gives a scale after the temperature.
        return spectra::blackbody(statement.numbers(parameter, parameter.count == 2 ? 2 : 1)[0]);
    }
    if (!parameter.is_text) {
        const std::optional<Spectrum> spectrum = from_unsorted(statement.numbers(parameter, parameter.count));
        if (!spectrum) statement.refuse(parameter, "two or more pairs of a wavelength and a value");
        return spectrum;
    }
    const std::string_view name = statement.text(parameter);
    if (std::optional<Spectrum> named = spectra::named_spectrum(name)) return named;
    const Result<Spectrum> read =
        guarded([&] { return read_spectrum_file(unwrap(find_file(job, name, statement.place))); });
    if (read) return *read;
    job.log.warn(code::kSpectrumApproximated, statement.location(parameter),
                 fmt::format(R"(the spectrum "{}" is replaced by the default: {})", name, read.error().message));
    return std::nullopt;
}

void report_spectral(const ImportJob& job, const Statement& statement, const Parameter& parameter) {
    job.log.warn(code::kSpectrumApproximated, statement.location(parameter),
                 "a spectrum became RGB through the CIE 1931 curves");
}

Vec3 read_tristimulus(const Statement& statement, const Parameter& parameter, ColorUse use) {
    if (parameter.count == 1) return Vec3(statement.number(statement.name_of(parameter), 0));
    const Vec3 color = statement.vector(statement.name_of(parameter), {});
    if (parameter.type == ValueType::Xyz) return spectra::xyz_to_rec709(color);
    const Vec3 converted = to_rec709(color, parameter.color_space);
    // A white surface stays white, whatever the white of its colour space.
    return use == ColorUse::Light ? converted : converted / to_rec709(Vec3(1), parameter.color_space);
}

std::optional<Vec3> read_unbounded(const ImportJob& job, const Statement& statement, const Parameter& parameter,
                                   ColorUse use) {
    if (!is_spectral(parameter)) return read_tristimulus(statement, parameter, use);
    report_spectral(job, statement, parameter);
    if (parameter.is_text) {
        if (std::optional<Vec3> color = spectra::named_illuminant(statement.text(parameter))) return color;
    }
    const std::optional<Spectrum> spectrum = read_spectral(job, statement, parameter);
    if (!spectrum) return std::nullopt;
    const bool has_scale = parameter.type == ValueType::Blackbody && parameter.count == 2;
    return (use == ColorUse::Light ? spectra::emitted_color(*spectrum) : spectra::reflected_color(*spectrum)) *
           (has_scale ? statement.numbers(parameter, 2)[1] : 1);
}

}  // namespace

Vec3 read_color(const ImportJob& job, const Statement& statement, std::string_view name, ColorUse use,
                const Vec3& fallback) {
    constexpr float kRoundOff = 1e-3F;
    const Parameter* const parameter = statement.find(name);
    if (parameter == nullptr) return fallback;
    const Vec3 color = read_unbounded(job, statement, *parameter, use).value_or(fallback);
    const Vec3 clamped = clamp(color, 0.0F, use == ColorUse::Reflectance ? 1 : std::numeric_limits<float>::max());
    if (distance(color, clamped) > kRoundOff) {
        job.log.warn(code::kSpectrumApproximated, statement.location(*parameter),
                     fmt::format(R"("{}" of {} is clamped: it lies outside Rec. 709, or reflects more than it gets)",
                                 name, statement.title()));
    }
    return clamped;
}

std::optional<Spectrum> read_spectrum(const ImportJob& job, const Statement& statement, std::string_view name) {
    const Parameter* const parameter = statement.find(name);
    if (parameter == nullptr) return std::nullopt;
    if (!is_spectral(*parameter)) {
        return spectra::from_color(read_color(job, statement, name, ColorUse::Coefficient, {}));
    }
    report_spectral(job, statement, *parameter);
    return read_spectral(job, statement, *parameter);
}

float read_ior(const ImportJob& job, const Statement& statement, std::string_view name) {
    constexpr float kGlass = 1.5F;
    // Where the eye is most sensitive.
    constexpr std::size_t kSample = (555 - spectra::kFirstWavelength) / spectra::kWavelengthStep;
    const Parameter* const parameter = statement.find(name);
    if (parameter == nullptr) return kGlass;
    float ior = kGlass;
    if (parameter->type == ValueType::Texture) {
        job.log.warn(code::kTextureDropped, statement.location(*parameter),
                     "a textured index of refraction became 1.5");
    } else if (!parameter->is_text && parameter->count == 1) {
        ior = statement.number(name, kGlass);
    } else if (const std::optional<Spectrum> spectrum = read_spectrum(job, statement, name)) {
        ior = (*spectrum)[kSample];
        if (!is_spectral(*parameter)) {
            job.log.warn(code::kSpectrumApproximated, statement.location(*parameter),
                         "an index of refraction in RGB became one number");
        }
    }
    if (ior < 0) statement.refuse(*parameter, "a positive number");
    return ior == 0 ? 1 : ior;  // As in pbrt.
}

}  // namespace ludus::pbrt
