#pragma once

#include <functional>

#include "ludus/render/picture.h"
#include "ludus/render/settings.h"

namespace ludus::app {

/// The processes that mpirun started together, which share one render.
struct Ranks {
    std::uint32_t own = 0;
    std::uint32_t count = 1;

    /// A single rank if the program was started alone. Throws a Failure if it cannot join the others.
    [[nodiscard]] static Ranks join();

    /// This rank's part of a render, with a GPU and a checkpoint of its own.
    [[nodiscard]] RenderSettings share(RenderSettings settings) const;
    /// Every rank calls it with its own picture. The first rank's then holds them all.
    void gather(Picture& picture) const;
};

// MPI, or in a build without it a refusal. mpi/ has both.
[[nodiscard]] Ranks start_mpi();
/// Gives the first rank each other rank's bytes, in their order, and then leaves MPI.
void gather_with_mpi(const Ranks& ranks, ByteSpan own, const std::function<void(std::uint32_t rank, ByteSpan)>& take);

}  // namespace ludus::app
