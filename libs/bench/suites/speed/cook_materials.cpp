#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cases.h"
#include "race.h"

namespace ludus::bench::speed_suite {
namespace {

constexpr Check kMetals{"conductors of distinct roughness", exactly()};

constexpr std::array<std::string_view, 2> kOptics{R"("spectrum eta" "metal-Au-eta" "spectrum k" "metal-Au-k")",
                                                  R"("rgb eta" [0.2 0.9 1.1] "rgb k" [3.9 2.4 2.1])"};

unsigned material_count(Run& run) { return run.size("materials", 50U, 20'000U); }

Path write(Run& run) {
    const unsigned count = material_count(run);
    std::string text = "WorldBegin LightSource \"infinite\"\n";
    for (unsigned i = run.planted("dropped-material") ? 1 : 0; i < count; ++i) {
        text += fmt::format(R"(MakeNamedMaterial "m{0}" "string type" "conductor" {1} "float roughness" {2}
NamedMaterial "m{0}" Shape "trianglemesh" "point3 P" [{0} 0 0  {0} 1 0  {0} 0 1]
)",
                            i, kOptics[i % kOptics.size()], (i + 1.0) / count);
    }
    Path source = source_folder(run) / "metals.pbrt";
    write_file(source, bytes_of(text));
    return source;
}

double count_roughnesses(std::span<const Material> materials) {
    std::vector<float> values;
    for (const Material& material : materials) {
        if (material.model == MaterialModel::Conductor) values.push_back(material.roughness.factor);
    }
    std::ranges::sort(values);
    return static_cast<double>(std::ranges::unique(values).begin() - values.begin());
}

void measure(Run& run) {
    const Path source = write(run);
    run.input("the scene", source);
    const Program cook = ludus_cook(run, source);
    run.compare(kMetals, count_roughnesses(unwrap(Bundle::open(cook_once(cook))).tables().materials),
                material_count(run));
    race_and_record(run, std::array{contender(cook), contender(pbrt_first_pixel(run, source))});
}

}  // namespace

std::vector<Case> cook_materials() {
    return {{
        .id = "speed/cook-pbrt-metals",
        .contract = "ludus-cook keeps every one of many metals. Its whole process is timed beside pbrt-v4's.",
        .inputs = "A generated pbrt scene, whose named conductors share two pairs of spectra and differ in roughness.",
        .workload = "20,000 materials, each on one triangle",
        .checks = {kMetals},
        .faults = {{"dropped-material", {kMetals}}},
        .limitations = {"pbrt-v4 writes nothing, but builds its tree and traces one sample."},
        .scene = write,
        .run = measure,
    }};
}

}  // namespace ludus::bench::speed_suite
