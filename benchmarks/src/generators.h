#pragma once

// Generated inputs. Each function writes into `folder`, always the same bytes, and returns the entry file.

#include <filesystem>

#include "large_scenes.h"

namespace ludus::bench {

struct GridStyle {
    bool quads = false;
    /// Lists vertices, texture coordinates, normals and faces each in a random order of its own.
    bool shuffled = false;
    unsigned groups = 1;
    /// One normal a cell, and four texture coordinates that all cells share: a corner's three indices all differ.
    bool faceted = false;
};

struct GlbStyle {
    unsigned nodes = 1;  ///< Each has a name and a translation, and places the one mesh.
    bool normal_map = false;
};

struct TextureSet {
    unsigned count = 0;
    unsigned side = 0;
    bool jpeg = false;
};

/// A rolling terrain of `side` × `side` cells, with normals and texture coordinates.
std::filesystem::path write_grid_obj(const std::filesystem::path& folder, unsigned side, GridStyle style);
std::filesystem::path write_grid_glb(const std::filesystem::path& folder, unsigned side, GlbStyle style);

/// RGB pixels with features of all sizes and some grain, which compress about as a photograph does.
void write_texture(const std::filesystem::path& file, unsigned side, unsigned seed);
/// An OBJ file of one triangle for each image.
std::filesystem::path write_textured_obj(const std::filesystem::path& folder, TextureSet set);

/// pbrt scenes of `count` such terrains in rows: each in a binary PLY file, each inline, or each an instance of one.
std::filesystem::path write_ply_tiles(const std::filesystem::path& folder, unsigned count, unsigned side);
std::filesystem::path write_inline_tiles(const std::filesystem::path& folder, unsigned count, unsigned side);
std::filesystem::path write_instanced_tiles(const std::filesystem::path& folder, unsigned count, unsigned side);

/// The same picture for two renderers. Every surface is Lambertian, the one model that they define alike.
std::filesystem::path write_pbrt(const std::filesystem::path& folder, const test::QuadScene& scene);
std::filesystem::path write_mitsuba(const std::filesystem::path& folder, const test::QuadScene& scene);

struct OpenAirView {
    std::string mesh;  ///< A PLY file in the folder.
    bool has_normals = false;
    double height_scale = 1;
    DVec3 eye;
    DVec3 target;
};

struct OpenAirScene {
    std::filesystem::path pbrt;
    std::filesystem::path mitsuba;
};

/// A Lambertian mesh under a sun and an even sky, for two renderers.
OpenAirScene write_open_air(const std::filesystem::path& folder, const OpenAirView& view);

}  // namespace ludus::bench
