#pragma once

// The stages of the budget profile, by the file that holds them. budget.cpp gives their order.

#include "budget/plan.h"

namespace ludus::budget {

// lighting.cpp

/// Refuses too many lights and too bright ones, and takes out of lights, cameras and media what the profile lacks.
void reduce_lighting(Plan& plan);
/// Holds a material's emission, times `gain`, to the ceiling: a decorative one is put out, and a required one refused.
void admit_emission(const Plan& plan, Material& material, float gain);
/// Decodes, halves and writes the environments.
void bake_skies(Plan& plan);

// materials.cpp

/// Takes out of each placed material what the profile lacks.
void reduce_materials(Plan& plan);

// geometry.cpp

/// Drops what is never placed, and counts the copies of the rest.
void drop_unplaced(Plan& plan);
/// Repairs and compacts the meshes, which stay in the scene, and frames a camera as the full profile does.
void prepare_meshes(Plan& plan);
/// The area in the world that each material covers.
[[nodiscard]] std::vector<double> material_areas(const Plan& plan);
/// Finds each slot's vertex arrays, counts and bytes.
void measure_slots(Plan& plan);

// slots.cpp

/// Leaves one material for each slot, and points every part at one of them.
void assign_slots(Plan& plan);

// likeness.cpp

/// Equal for materials that differ only in their names.
[[nodiscard]] std::string look_key(const ir::Scene& scene, Material material);
/// Equal for emitters that give the same light through the same mask, with the same normal map.
[[nodiscard]] std::string emitter_key(const ir::Scene& scene, const Material& material);
/// For each of `materials`, the one of `candidates` that looks most like it.
[[nodiscard]] std::vector<Index> nearest_looks(const ir::Scene& scene, std::span<const Index> materials,
                                               std::span<const Index> candidates);

// maps.cpp

/// Decides which images there are and what each holds, and makes the materials read them.
void plan_maps(Plan& plan);

// sizes.cpp

/// Admits the geometry by its bytes, and halves the maps until they fit into the rest.
void plan_sizes(Plan& plan);

// flatten.cpp

/// Writes one world-space mesh for each slot, and places it once.
void flatten(Plan& plan);

// bake.cpp

/// Decodes, halves, packs and writes the maps, and takes the means.
void bake_maps(Plan& plan);

}  // namespace ludus::budget
