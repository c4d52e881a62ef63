#include "pbrt/media.h"

#include <algorithm>

#include <fmt/format.h>

#include "pbrt/colors.h"
#include "reader.h"
#include "spectra/measured_media.h"

namespace ludus::pbrt {

Index Media::convert(const Statement& statement) {
    const auto warn = [&](std::string message) {
        job_.log.warn(code::kMediumApproximated, statement.location(), std::move(message));
    };
    if (statement.type != "homogeneous") {
        warn(statement.title() + " became a vacuum: only homogeneous media are imported");
        return kNone;
    }
    Medium medium{
        .name = job_.scene.add_text(statement.name),
        .absorption = read_color(job_, statement, "sigma_a", ColorUse::Coefficient, Vec3(1)),
        .scattering = read_color(job_, statement, "sigma_s", ColorUse::Coefficient, Vec3(1)),
        .emission = read_color(job_, statement, "Le", ColorUse::Light, Vec3(0)),
        .asymmetry = std::clamp(statement.number("g", 0), -1.0F, 1.0F),
    };
    const std::string_view preset = statement.text("preset");
    const auto* const measured = std::ranges::find(spectra::kMeasuredMedia, preset, &spectra::MeasuredMedium::name);
    if (measured != spectra::kMeasuredMedia.end()) {
        medium.absorption = measured->absorption;
        medium.scattering = measured->scattering;
    } else if (!preset.empty()) {
        warn(fmt::format(R"(pbrt has no preset "{}", so the medium keeps its own coefficients)", preset));
    }
    const float scale = std::max(statement.number("scale", 1), 0.0F);
    medium.absorption *= scale;
    medium.scattering *= scale;
    medium.emission *= std::max(statement.number("Lescale", 1), 0.0F);
    statement.report_unused(job_.log);
    return ir::append(job_.scene.media, medium);
}

Index Media::resolve(Index reference) {
    if (reference == kNone) return kNone;
    const Statement& user = description_.statements[reference];
    const Index definition = description_.media.find(user.name, user.epoch);
    if (definition == kNone) {
        job_.log.warn(code::kMediumApproximated, user.location(),
                      fmt::format(R"(no medium is named "{}", so a vacuum stands for it)", user.name));
        return kNone;
    }
    const auto [found, is_new] = by_statement_.try_emplace(definition, kNone);
    if (is_new) found->second = convert(description_.statements[definition]);
    return found->second;
}

void Media::report_unused() const {
    for (const Index medium : description_.named_media) {
        if (by_statement_.contains(medium)) continue;
        job_.log.info(code::kStatementIgnored, description_.statements[medium].location(), "a medium is never used");
    }
}

}  // namespace ludus::pbrt
