// Stands in for MPI in a build without MPICH.

#include "ranks.h"

namespace ludus::app {
namespace {

[[noreturn]] void refuse() {
    fail(code::kInvalidArgument, {},
         "this build has no MPI, since MPICH was not found when it was configured; use --shard");
}

}  // namespace

Ranks start_mpi() { refuse(); }

void gather_with_mpi(const Ranks& /*ranks*/, ByteSpan /*own*/,
                     const std::function<void(std::uint32_t, ByteSpan)>& /*take*/) {
    refuse();
}

}  // namespace ludus::app
