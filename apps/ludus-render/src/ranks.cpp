#include "ranks.h"

#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

namespace ludus::app {
namespace {

bool is_above_one(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && std::strtol(value, nullptr, 10) > 1;
}

}  // namespace

Ranks Ranks::join() {
    if (is_above_one("OMPI_COMM_WORLD_SIZE")) {
        fail(code::kInvalidArgument, {}, "Open MPI's ranks cannot share a render; use MPICH's mpirun, or --shard");
    }
    return is_above_one("PMI_SIZE") ? start_mpi() : Ranks{};
}

RenderSettings Ranks::share(RenderSettings settings) const {
    if (count == 1) return settings;
    settings.shard = {settings.shard.index * count + own, settings.shard.count * count};
    const char* on_this_machine = std::getenv("MPI_LOCALRANKID");
    settings.gpu_index =
        on_this_machine != nullptr ? static_cast<std::uint32_t>(std::strtoul(on_this_machine, nullptr, 10)) : own;
    if (settings.target_error) *settings.target_error *= std::sqrt(count);
    if (!settings.checkpoint.empty()) settings.checkpoint += fmt::format(".{}", own);
    return settings;
}

void Ranks::gather(Picture& picture) const {
    if (count == 1) return;
    gather_with_mpi(*this, own == 0 ? Bytes() : unwrap(to_exr(picture)), [&](std::uint32_t rank, ByteSpan file) {
        const std::string name = fmt::format("rank {}", rank);
        unwrap(merge(picture, unwrap(from_exr(file, name)), name));
    });
}

}  // namespace ludus::app
