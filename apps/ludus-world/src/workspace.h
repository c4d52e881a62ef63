#pragma once

// What the commands share: opening and changing a World, and finding what the user named in it.

#include <functional>

#include "commands.h"
#include "ludus/project/session.h"

namespace ludus::app {

[[nodiscard]] project::Session open_quietly(const Arguments& arguments);
/// Also prints the World's problems.
[[nodiscard]] project::Session open_session(const Arguments& arguments);

/// What a command did: a line for a person, and the item that it made, if any.
struct Outcome {
    std::string line;
    world::ItemId item = 0;
};

/// Calls `change`, saves, and prints the outcome and any problems. If another program has saved since `session` was
/// opened, it starts again from that program's World.
int change_world(const Arguments& arguments, project::Session session,
                 const std::function<Outcome(project::Session&)>& change);

/// The problems, and a warning if the World renders black.
[[nodiscard]] Diagnostics findings(const project::Session& session);

/// "ITEM" or "ITEM/PATH", where ITEM is an id or a name; or the name of exactly one node.
[[nodiscard]] world::NodeId find_node(const world::Document& document, const std::string& text);
/// Refuses a source's node.
[[nodiscard]] world::ItemId find_item(const world::Document& document, const std::string& text);
/// "SOURCE/KEY", or the key of exactly one material.
[[nodiscard]] world::MaterialId find_material(const world::Document& document, const std::string& text);
/// "ITEM", "ITEM/KEY", an emitter's "SOURCE/KEY", or the key of exactly one of them.
[[nodiscard]] std::variant<world::LightId, world::MaterialId> find_light(const world::Document& document,
                                                                         const std::string& text);
/// The named source, or with no name the only one.
[[nodiscard]] std::string find_source(const world::World& world, const std::string& text);

/// Applies --at, --rotate and --scale.
void place(world::Document& document, const world::NodeId& node, const Arguments& arguments);

/// Without the control characters that a name may hold.
void print_line(std::string_view text);

}  // namespace ludus::app
