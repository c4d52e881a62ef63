#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fixtures.h"

namespace ludus::fuzz {

/// One reader of untrusted bytes.
struct Target {
    std::string_view name;
    std::function<std::vector<Fixture>()> fixtures;
    /// Throws if the fixture, however damaged, breaks a promise.
    std::function<void(const Fixture&)> check;
};

[[nodiscard]] std::vector<Target> targets();

}  // namespace ludus::fuzz
