// What pbrt's named spectra stand for. The values are the published measurements that pbrt-v4 (Pharr, Jakob and
// Humphreys) tabulates, resampled to even steps from 380 to 780 nm. An illuminant is only ever used for its colour, so
// the CIE's and the Academy's spectra were integrated against the CIE 1931 observer, at every nanometre.

#include <algorithm>
#include <cmath>

#include "spectra/color_space.h"
#include "spectra/spectrum.h"

namespace ludus::spectra {
namespace {

template <std::size_t Count>
struct Table {
    std::string_view name;
    std::array<float, Count> values;
};

// NOLINTBEGIN(modernize-use-std-numbers): measured values, some of which lie near a constant by chance.
// clang-format off
constexpr auto kMetals = std::to_array<Table<41>>({
    {"metal-Ag-eta", {
        0.1986F, 0.1879F, 0.173F, 0.1728F, 0.1669F, 0.1595F, 0.1575F, 0.1517F, 0.1434F, 0.1361F, 0.1314F, 0.1302F,
        0.13F, 0.13F, 0.13F, 0.1298F, 0.1286F, 0.1248F, 0.1212F, 0.1197F, 0.1197F, 0.121F, 0.124F, 0.1274F, 0.131F,
        0.1342F, 0.1371F, 0.1394F, 0.14F, 0.1401F, 0.14F, 0.1403F, 0.1425F, 0.1446F, 0.1464F, 0.1479F, 0.147F, 0.146F,
        0.1448F, 0.1436F, 0.1429F}},
    {"metal-Ag-k", {
        1.718F, 1.838F, 1.951F, 2.071F, 2.183F, 2.283F, 2.375F, 2.47F, 2.567F, 2.659F, 2.746F, 2.83F, 2.918F, 3.01F,
        3.098F, 3.178F, 3.258F, 3.34F, 3.421F, 3.501F, 3.58F, 3.657F, 3.731F, 3.805F, 3.881F, 3.963F, 4.045F, 4.129F,
        4.21F, 4.292F, 4.371F, 4.449F, 4.523F, 4.597F, 4.671F, 4.745F, 4.821F, 4.897F, 4.975F, 5.052F, 5.131F}},
    {"metal-Al-eta", {
        0.4422F, 0.4661F, 0.4901F, 0.5149F, 0.5394F, 0.5644F, 0.5905F, 0.618F, 0.6463F, 0.6749F, 0.7046F, 0.7359F,
        0.7686F, 0.8028F, 0.8387F, 0.8764F, 0.916F, 0.9586F, 1.004F, 1.049F, 1.097F, 1.148F, 1.197F, 1.248F, 1.3F,
        1.357F, 1.415F, 1.475F, 1.536F, 1.599F, 1.674F, 1.75F, 1.837F, 1.927F, 2.037F, 2.148F, 2.27F, 2.393F, 2.49F,
        2.584F, 2.665F}},
    {"metal-Al-k", {
        4.615F, 4.741F, 4.861F, 4.98F, 5.105F, 5.23F, 5.348F, 5.469F, 5.59F, 5.716F, 5.839F, 5.96F, 6.078F, 6.199F,
        6.323F, 6.447F, 6.562F, 6.687F, 6.807F, 6.924F, 7.036F, 7.146F, 7.257F, 7.368F, 7.481F, 7.588F, 7.693F,
        7.794F, 7.9F, 8.008F, 8.115F, 8.221F, 8.312F, 8.403F, 8.49F, 8.572F, 8.594F, 8.617F, 8.613F, 8.604F, 8.569F}},
    {"metal-Au-eta", {
        1.688F, 1.671F, 1.658F, 1.641F, 1.628F, 1.61F, 1.574F, 1.508F, 1.419F, 1.321F, 1.19F, 1.02F, 0.8512F, 0.6997F,
        0.572F, 0.4729F, 0.3976F, 0.3504F, 0.3172F, 0.2872F, 0.26F, 0.2369F, 0.2203F, 0.2061F, 0.1939F, 0.1837F,
        0.1748F, 0.1678F, 0.1639F, 0.1611F, 0.1605F, 0.1601F, 0.1605F, 0.1611F, 0.1626F, 0.1642F, 0.1667F, 0.1691F,
        0.1719F, 0.1746F, 0.1771F}},
    {"metal-Au-k", {
        1.918F, 1.941F, 1.956F, 1.959F, 1.952F, 1.935F, 1.911F, 1.879F, 1.843F, 1.81F, 1.796F, 1.814F, 1.887F, 2.018F,
        2.184F, 2.371F, 2.555F, 2.714F, 2.837F, 2.91F, 2.948F, 2.969F, 3, 3.03F, 3.06F, 3.066F, 3.09F, 3.138F, 3.275F,
        3.443F, 3.633F, 3.818F, 3.964F, 4.107F, 4.237F, 4.365F, 4.479F, 4.594F, 4.701F, 4.808F, 4.914F}},
    {"metal-Cu-eta", {
        1.206F, 1.178F, 1.175F, 1.179F, 1.178F, 1.174F, 1.171F, 1.166F, 1.16F, 1.154F, 1.148F, 1.14F, 1.134F, 1.127F,
        1.111F, 1.081F, 1.033F, 0.9582F, 0.8614F, 0.7376F, 0.6027F, 0.4732F, 0.3902F, 0.324F, 0.2718F, 0.2459F,
        0.2266F, 0.2166F, 0.212F, 0.2093F, 0.2112F, 0.2132F, 0.2148F, 0.2167F, 0.22F, 0.2234F, 0.2295F, 0.2356F,
        0.2414F, 0.2472F, 0.2509F}},
    {"metal-Cu-k", {
        2.094F, 2.196F, 2.13F, 2.186F, 2.248F, 2.301F, 2.349F, 2.394F, 2.436F, 2.477F, 2.515F, 2.547F, 2.574F, 2.595F,
        2.602F, 2.593F, 2.582F, 2.577F, 2.593F, 2.638F, 2.71F, 2.805F, 2.943F, 3.09F, 3.241F, 3.378F, 3.511F, 3.638F,
        3.752F, 3.861F, 3.962F, 4.062F, 4.158F, 4.253F, 4.345F, 4.436F, 4.522F, 4.607F, 4.692F, 4.776F, 4.861F}},
    {"metal-CuZn-eta", {
        1.487F, 1.471F, 1.445F, 1.405F, 1.35F, 1.278F, 1.191F, 1.094F, 0.994F, 0.9F, 0.816F, 0.745F, 0.686F, 0.639F,
        0.602F, 0.573F, 0.549F, 0.527F, 0.505F, 0.484F, 0.468F, 0.46F, 0.45F, 0.452F, 0.449F, 0.445F, 0.444F, 0.444F,
        0.445F, 0.444F, 0.444F, 0.445F, 0.446F, 0.448F, 0.45F, 0.452F, 0.455F, 0.457F, 0.458F, 0.46F, 0.464F}},
    {"metal-CuZn-k", {
        1.818F, 1.813F, 1.805F, 1.794F, 1.786F, 1.784F, 1.797F, 1.829F, 1.883F, 1.957F, 2.046F, 2.145F, 2.25F, 2.358F,
        2.464F, 2.568F, 2.668F, 2.765F, 2.86F, 2.958F, 3.059F, 3.159F, 3.253F, 3.345F, 3.434F, 3.522F, 3.609F, 3.695F,
        3.778F, 3.86F, 3.943F, 4.025F, 4.106F, 4.186F, 4.266F, 4.346F, 4.424F, 4.501F, 4.579F, 4.657F, 4.737F}},
});

constexpr auto kClearMaterials = std::to_array<Table<9>>({
    {"metal-MgO-eta", {1.7674F, 1.7559F, 1.748F, 1.7424F, 1.7381F, 1.7348F, 1.7323F, 1.7301F, 1.7287F}},
    {"metal-MgO-k", {0, 0, 0, 0, 0, 0, 0, 0, 0}},
    {"metal-TiO2-eta", {3.599F, 3.2449F, 3.08F, 2.9738F, 2.9199F, 2.875F, 2.84F, 2.815F, 2.7999F}},
    {"metal-TiO2-k", {0.072F, 0, 0, 0, 0, 0, 0, 0, 0}},
    {"glass-BK7", {1.5338F, 1.5273F, 1.5228F, 1.5196F, 1.5171F, 1.5152F, 1.5136F, 1.5123F, 1.5112F}},
    {"glass-BAF10", {1.7018F, 1.6892F, 1.6808F, 1.675F, 1.6706F, 1.6672F, 1.6646F, 1.6624F, 1.6606F}},
    {"glass-FK51A", {1.4986F, 1.4941F, 1.4909F, 1.4886F, 1.4868F, 1.4854F, 1.4843F, 1.4834F, 1.4826F}},
    {"glass-LASF9", {1.9132F, 1.8867F, 1.8705F, 1.8594F, 1.8513F, 1.8451F, 1.8404F, 1.8367F, 1.8335F}},
    {"glass-F5", {1.7231F, 1.7016F, 1.6887F, 1.6799F, 1.6735F, 1.6687F, 1.665F, 1.662F, 1.6595F}},
    {"glass-F10", {1.7906F, 1.7642F, 1.748F, 1.737F, 1.7293F, 1.7234F, 1.7189F, 1.7153F, 1.7123F}},
    {"glass-F11", {1.8613F, 1.8278F, 1.8083F, 1.7953F, 1.7859F, 1.7789F, 1.7736F, 1.7693F, 1.7658F}},
});

constexpr auto kIlluminants = std::to_array<Table<2>>({
    {"stdillum-A", {0.4476F, 0.4074F}},      {"stdillum-D50", {0.3368F, 0.358F}},
    {"stdillum-D65", {0.3127F, 0.329F}},     {"stdillum-F1", {0.3131F, 0.3373F}},
    {"stdillum-F2", {0.3721F, 0.3753F}},     {"stdillum-F3", {0.4091F, 0.3943F}},
    {"stdillum-F4", {0.4402F, 0.4033F}},     {"stdillum-F5", {0.3138F, 0.3453F}},
    {"stdillum-F6", {0.3779F, 0.3883F}},     {"stdillum-F7", {0.3129F, 0.3293F}},
    {"stdillum-F8", {0.3459F, 0.3587F}},     {"stdillum-F9", {0.3742F, 0.3728F}},
    {"stdillum-F10", {0.3461F, 0.359F}},     {"stdillum-F11", {0.3805F, 0.3771F}},
    {"stdillum-F12", {0.4369F, 0.4044F}},    {"illum-acesD60", {0.3217F, 0.3377F}},
});
// clang-format on
// NOLINTEND(modernize-use-std-numbers)

template <std::size_t Count, std::size_t Rows>
const Table<Count>* find(const std::array<Table<Count>, Rows>& tables, std::string_view name) {
    const auto* const found = std::ranges::find(tables, name, &Table<Count>::name);
    return found == tables.end() ? nullptr : found;
}

Spectrum resample(std::span<const float> values) {
    const std::size_t stride = (kSampleCount - 1) / (values.size() - 1);
    Spectrum spectrum{};
    for (std::size_t i = 0; i < kSampleCount; ++i) {
        const float t = static_cast<float>(i % stride) / static_cast<float>(stride);
        spectrum[i] = std::lerp(values[i / stride], values[(i + stride - 1) / stride], t);
    }
    return spectrum;
}

}  // namespace

std::optional<Spectrum> named_spectrum(std::string_view name) {
    if (const auto* const metal = find(kMetals, name)) return resample(metal->values);
    if (const auto* const clear = find(kClearMaterials, name)) return resample(clear->values);
    return std::nullopt;
}

std::optional<Vec3> named_illuminant(std::string_view name) {
    const auto* const found = find(kIlluminants, name);
    if (found == nullptr) return std::nullopt;
    return chromaticity_to_rec709({found->values[0], found->values[1]});
}

}  // namespace ludus::spectra
