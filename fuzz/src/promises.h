#pragma once

// What Ludus promises of any input. Each check throws std::logic_error if a promise is broken.

#include <string>

#include "fixtures.h"
#include "ludus/cook/cook.h"

namespace ludus::fuzz {

struct Outcome {
    std::optional<Diagnostic> refusal;
    std::string bundle;  ///< Empty after a refusal.
};

/// Is called at each step of a cook with the folder of its sources, and returns false to cancel.
using AtStep = std::function<bool(const std::filesystem::path& sources)>;

/// Cooks into a folder that holds an earlier output. Either the cook is refused with a code and a file, and the folder
/// is as it was; or its bundle passes the full check and has only finite vertices. The report is JSON either way.
Outcome check_cook(const Fixture& fixture, std::optional<SceneFormat> format, const AtStep& at_step = {});

/// The image is refused with a code and its name, or has the shape that its header gave.
void check_image(std::string_view file);

/// The bundle is refused with a code and its name, or can be inspected and exported.
void check_bundle(std::string_view file);

}  // namespace ludus::fuzz
