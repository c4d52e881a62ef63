#pragma once

#include "backend.h"

namespace ludus {

/// A film in the host's memory, with the tables that an assignment asks for.
class FilmStorage {
public:
    explicit FilmStorage(const Assignment& assignment)
        : color_(assignment.pixels(), DVec3(0)),
          squares_(assignment.squares ? assignment.pixels() : 0, DVec3(0)),
          features_(assignment.features ? assignment.pixels() : 0) {}

    [[nodiscard]] transport::Film film() { return {color_, squares_, features_}; }

private:
    Array<DVec3> color_;
    Array<DVec3> squares_;
    Array<transport::FeatureSums> features_;
};

/// The layers that a film's sums over `samples` samples give.
[[nodiscard]] std::map<Layer, Image> develop(const transport::Film& film, const glm::uvec2& size,
                                             std::uint32_t samples);

}  // namespace ludus
