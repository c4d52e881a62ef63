#include "cases.h"

#include <algorithm>

#include <unistd.h>

#include "generators.h"
#include "street.h"

namespace ludus::bench {
namespace {

/// Finds or writes a case's input. An empty path stands for a real scene that none of the folders has.
using Input = std::function<Path(const Settings&)>;

constexpr unsigned kGridSide = 1225;          // 3.0 million triangles.
constexpr unsigned kLargeGridSide = 3873;     // 30 million.
constexpr unsigned kGibibyteGridSide = 4379;  // 1 GiB of vertices and triangles.
constexpr unsigned kSmallGridSide = 16;
constexpr unsigned kReferenceFactor = 16;

Input real_scene(const std::string& name, const std::vector<Path>& layouts) {
    return [=](const Settings& settings) {
        for (const Path& folder : settings.scene_folders) {
            for (const Path& layout : layouts) {
                if (exists(folder / name / layout)) return absolute(folder / name / layout);
            }
        }
        return Path();
    };
}

Input real_pbrt(const std::string& name) {
    return real_scene(name, {"pbrt/scene-v4.pbrt", "scene-v4.pbrt", name + ".pbrt"});
}
Input real_mitsuba(const std::string& name) {
    return real_scene(name, {"mitsuba/scene_v3.xml", "mitsuba/scene.xml", "scene_v3.xml"});
}

// `quick` shrinks each area a hundredfold.
unsigned side_for(const Settings& settings, unsigned side) { return settings.quick ? side / 10 : side; }
unsigned count_for(const Settings& settings, unsigned count) { return settings.quick ? count / 100 : count; }

Input grid_obj(GridStyle style, unsigned side = kGridSide) {
    return [=](const Settings& s) { return write_grid_obj(s.work, side_for(s, side), style); };
}
Input grid_glb(unsigned side) {
    return [=](const Settings& s) { return write_grid_glb(s.work, side_for(s, side), {}); };
}
Input textured_obj(TextureSet set) {
    return [=](const Settings& s) { return write_textured_obj(s.work, {set.count, side_for(s, set.side), set.jpeg}); };
}
Path many_nodes(const Settings& s) { return write_grid_glb(s.work, 1, {.nodes = count_for(s, 1'000'000)}); }
Path small_obj(const Settings& s) { return write_grid_obj(s.work, kSmallGridSide, {}); }
Path ply_files(const Settings& s) { return write_ply_tiles(s.work, count_for(s, 5000), 10); }
Path instances(const Settings& s) { return write_instanced_tiles(s.work, count_for(s, 1'000'000), 10); }
Path inline_meshes(const Settings& s) { return write_inline_tiles(s.work, 4, side_for(s, 500)); }
Path street(const Settings& s) {
    return write_street(
        s.work, {.triangles = count_for(s, Street{}.triangles), .image_side = side_for(s, Street{}.image_side)});
}

// In a folder of their own, since a renderer's variant of a scene links to all of its neighbours.
template <auto Write>
Path emitter_field(const Settings& settings) {
    create_directories(settings.work / "source");
    // Looking down, or the error would be that of covering emitters smaller than a pixel, and not that of lighting.
    test::QuadScene scene = test::emitter_field({});
    scene.eye = {0, 0.9, 1.4};
    scene.target = {0, -0.6, -0.3};
    return Write(settings.work / "source", scene);
}

/// A case that runs `compare` on its input, if that is there.
Case with_input(std::string name, const Input& input,
                const std::function<Rows(const Path&, const Settings&)>& compare) {
    return {std::move(name), [=](const Settings& settings) {
                const Path source = input(settings);
                if (source.empty()) return Rows{{"", {"not run: no such scene under --scenes"}}};
                sync();  // Or writing a generated input back would compete with the first runs.
                return compare(source, settings);
            }};
}

Rows cook(const Path& source, const Settings& settings) {
    std::vector contenders{ludus_cook(source, settings.work), gltfpack(source, settings.work), assimp(source)};
    if (source.extension() == ".obj") contenders.push_back(rapidobj(source));
    return compare_usage(contenders, settings.rounds);
}

// A budget cook fails rather than drop a triangle, so one that ends has kept them all.
Rows cook_in_budget(const Path& source, const Settings& settings) {
    std::array contenders{ludus_cook(source, settings.work), ludus_cook(source, settings.work)};
    contenders[0].command.arguments.emplace_back("--profile=budget");
    contenders[1].name = "Ludus, full profile";
    return compare_usage(contenders, settings.rounds);
}

// Without assimp, which would take minutes.
Rows cook_large(const Path& source, const Settings& settings) {
    return compare_usage(std::array{ludus_cook(source, settings.work), gltfpack(source, settings.work)},
                         settings.rounds);
}

Rows cook_textures(const Path& source, const Settings& settings) {
    return compare_usage(std::array{ludus_cook(source, settings.work), stb_image(source)}, settings.rounds);
}

Rows tangents(const Path& plain, const Settings& settings) {
    const Path mapped = write_grid_glb(settings.work, side_for(settings, kGridSide), {.normal_map = true});
    sync();
    return compare_usage(std::array{ludus_tangents(mapped, plain, settings.work), assimp_tangents(plain)},
                         settings.rounds);
}

Rows open_bundle(const Path& source, const Settings& settings) {
    const Path bundle = cook_bundle(source, settings.work);
    sync();
    const std::array contenders{bundle_opener("Ludus, full check", "full", bundle),
                                bundle_opener("Ludus, tables only", "tables", bundle),
                                bundle_opener("a sum of the mapped file", "read", bundle)};
    return compare_usage(contenders, settings.rounds);
}

Rows first_pixel(const Path& our_scene, const Path& source, const Settings& settings) {
    const std::array contenders{ludus_first_pixel(our_scene, settings.work), pbrt_first_pixel(source, settings.work)};
    return compare_usage(contenders, settings.rounds);
}

Rows first_pixel_from_source(const Path& source, const Settings& settings) {
    return first_pixel(source, source, settings);
}

Rows first_pixel_from_bundle(const Path& source, const Settings& settings) {
    return first_pixel(cook_bundle(source, settings.work), source, settings);
}

Case render_case(std::string name, const Input& pbrt, const Input& mitsuba, Film full_film, unsigned usual_samples) {
    return with_input(std::move(name), pbrt, [=](const Path& source, const Settings& settings) {
        const Film film = settings.quick ? Film{full_film.width / 5, full_film.height / 5} : full_film;
        const unsigned samples = settings.samples != 0 ? settings.samples : usual_samples;
        const unsigned reference_samples = samples * (settings.quick ? 2 : kReferenceFactor);
        const std::array renderers{ludus_renderer(cook_bundle(source, settings.work), film, settings.work),
                                   pbrt_renderer(source, film, settings.work),
                                   mitsuba_renderer(mitsuba(settings), film, settings.work)};
        return compare_error(renderers, {film, samples, reference_samples, settings.rounds, settings.references});
    });
}

Case real_render_case(const std::string& name, Film film, unsigned samples) {
    return render_case(name, real_pbrt(name), real_mitsuba(name), film, samples);
}

Rows render_on_gpu(const Path& pbrt, const Path& mitsuba, const Settings& settings) {
    const Film film = settings.quick ? Film{192, 108} : Film{1920, 1080};
    const unsigned samples = settings.samples != 0 ? settings.samples : 128;
    const std::array renderers{ludus_renderer(cook_bundle(pbrt, settings.work), film, settings.work, Processor::Gpu),
                               mitsuba_renderer(mitsuba, film, settings.work, Processor::Gpu)};
    return compare_error(renderers,
                         {film, samples, samples * kReferenceFactor / 2, settings.rounds, settings.references});
}

Case if_gpu(Case whole) {
    if (!has_gpu()) whole.run = [](const Settings&) { return Rows{{"", {"not run: no GPU"}}}; };
    return whole;
}

Case real_gpu_case(const std::string& name) {
    return if_gpu(with_input(name, real_pbrt(name), [=](const Path& source, const Settings& settings) {
        return render_on_gpu(source, real_mitsuba(name)(settings), settings);
    }));
}

Case open_air_gpu_case(std::string name, const Input& mesh, const OpenAirView& view) {
    return if_gpu(with_input(std::move(name), mesh, [=](const Path& source, const Settings& settings) {
        const Path folder = settings.work / "source";
        create_directories(folder);
        copy_file(source, folder / view.mesh);
        const OpenAirScene scene = write_open_air(folder, view);
        return render_on_gpu(scene.pbrt, scene.mitsuba, settings);
    }));
}

Path terrain_mesh(const Settings& s) {
    return write_ply_tiles(s.work, 1, side_for(s, 2237)).replace_filename("tile0.ply");
}

}  // namespace

std::vector<Suite> all_suites() {
    constexpr Film kSquare{120, 120};
    constexpr Film kWide{160, 90};
    return {
        {"cook",
         "Cooking",
         kUsageColumns,
         {
             with_input("obj-grid", grid_obj({}), cook),
             with_input("obj-shuffled", grid_obj({.shuffled = true}), cook),
             with_input("obj-quads", grid_obj({.quads = true}), cook),
             with_input("obj-groups", grid_obj({.groups = 5000}), cook),
             with_input("obj-faceted", grid_obj({.faceted = true}), cook),
             with_input("obj-small", small_obj, cook),
             with_input("glb-grid", grid_glb(kGridSide), cook),
             with_input("glb-nodes", many_nodes, cook),
             with_input("png", textured_obj({.count = 16, .side = 2048}), cook_textures),
             with_input("jpeg", textured_obj({.count = 32, .side = 2048, .jpeg = true}), cook_textures),
             with_input("tangents", grid_glb(kGridSide), tangents),
         }},
        {"large",
         "Cooking and opening large scenes",
         kUsageColumns,
         {
             with_input("obj-30m", grid_obj({}, kLargeGridSide), cook_large),
             with_input("glb-30m", grid_glb(kLargeGridSide), cook_large),
             with_input("png-72", textured_obj({.count = 72, .side = 4096}), cook_textures),
             with_input("open-1gib", grid_glb(kGibibyteGridSide), open_bundle),
         }},
        {"budget", "Cooking into the default budget", kUsageColumns, {with_input("street", street, cook_in_budget)}},
        {"source",
         "From pbrt source to the first pixel",
         kUsageColumns,
         {
             with_input("ply-files", ply_files, first_pixel_from_source),
             with_input("instances", instances, first_pixel_from_source),
             with_input("inline-meshes", inline_meshes, first_pixel_from_source),
             with_input("classroom", real_pbrt("classroom"), first_pixel_from_source),
             with_input("kitchen", real_pbrt("kitchen"), first_pixel_from_source),
             with_input("crown", real_pbrt("crown"), first_pixel_from_source),
         }},
        {"bundle",
         "To the first pixel: Ludus from its bundle, pbrt-v4 from source",
         kUsageColumns,
         {
             with_input("cornell-box", real_pbrt("cornell-box"), first_pixel_from_bundle),
             with_input("veach-mis", real_pbrt("veach-mis"), first_pixel_from_bundle),
             with_input("classroom", real_pbrt("classroom"), first_pixel_from_bundle),
             with_input("kitchen", real_pbrt("kitchen"), first_pixel_from_bundle),
             with_input("crown", real_pbrt("crown"), first_pixel_from_bundle),
             with_input("emitter-field", emitter_field<write_pbrt>, first_pixel_from_bundle),
         }},
        {"render",
         "Rendering",
         kErrorColumns,
         {
             real_render_case("cornell-box", kSquare, 32),
             real_render_case("veach-mis", kWide, 32),
             real_render_case("classroom", kWide, 16),
             real_render_case("kitchen", kWide, 16),
             render_case("emitter-field", emitter_field<write_pbrt>, emitter_field<write_mitsuba>, kSquare, 16),
         }},
        {"gpu",
         "Rendering on the GPU",
         kErrorColumns,
         {
             real_gpu_case("cornell-box"),
             real_gpu_case("classroom"),
             open_air_gpu_case("sponza", real_scene("sponza", {"sponza.ply"}),
                               {"mesh.ply", false, 1, {-8, 2, 0}, {5, 4, 0}}),
             real_gpu_case("kitchen"),
             open_air_gpu_case("terrain", terrain_mesh, {"mesh.ply", true, 6, {0.5, 0.35, 0.95}, {0.5, 0, 0.62}}),
         }},
    };
}

}  // namespace ludus::bench
