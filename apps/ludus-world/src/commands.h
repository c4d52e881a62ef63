#pragma once

// The commands of ludus-world. Each returns the exit status.

#include <optional>
#include <string>
#include <vector>

#include "ludus/cook/cook.h"
#include "ludus/world/world.h"

namespace ludus::app {

/// What the command line gave. A command reads only the members of its own arguments.
struct Arguments {
    std::filesystem::path world;  ///< A World's file, or a project's folder.
    std::filesystem::path entry;
    std::filesystem::path output;
    std::string target;  ///< The node, material, light, source or kind of item.
    std::string name;
    std::string search;
    bool json = false;
    bool all = false;
    bool partial = false;

    CookOptions cook;
    std::string approve;
    bool source_lighting = false;
    bool dry_run = false;

    std::optional<DVec3> at;
    std::optional<DVec3> rotate;
    std::optional<DVec3> scale;

    std::vector<std::pair<std::string, std::optional<Vec3>>> settings;
    std::string model;
    std::string map_to;
    bool create = false;
    bool on = false;
    bool off = false;
    bool reset = false;

    std::optional<DVec3> eye;
    std::optional<DVec3> look_at;
    std::optional<DVec3> up;
    std::optional<double> fov;
    std::optional<float> exposure;
    bool frame = false;
};

// import_commands.cpp
int run_new(const Arguments& arguments);
int run_preview(const Arguments& arguments);
int run_import(const Arguments& arguments);
int run_reimport(const Arguments& arguments);
int run_bundle(const Arguments& arguments);

// edit_commands.cpp
int run_add(const Arguments& arguments);
int run_duplicate(const Arguments& arguments);
int run_remove(const Arguments& arguments);
int run_rename(const Arguments& arguments);
int run_hide(const Arguments& arguments);
int run_show(const Arguments& arguments);
int run_move(const Arguments& arguments);
int run_material(const Arguments& arguments);
int run_light(const Arguments& arguments);
int run_view(const Arguments& arguments);
int run_prune(const Arguments& arguments);
int run_undo(const Arguments& arguments);
int run_redo(const Arguments& arguments);

// list_commands.cpp
int run_list(const Arguments& arguments);
int run_materials(const Arguments& arguments);
int run_lights(const Arguments& arguments);
int run_assets(const Arguments& arguments);
int run_report(const Arguments& arguments);
int run_check(const Arguments& arguments);

}  // namespace ludus::app
