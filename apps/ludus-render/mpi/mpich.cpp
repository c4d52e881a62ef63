// MPI's default is to end every rank on an error, so no call's result needs checking.

#include <mpi.h>

#include "ludus/core/shared_library.h"
#include "ranks.h"

namespace ludus::app {
namespace {

/// The name that MPICH shares with the libraries of its ABI, such as Intel MPI and Cray MPICH.
SharedLibrary mpi() { return SharedLibrary("libmpi.so.12"); }

}  // namespace

Ranks start_mpi() {
    int provided = 0;
    int own = 0;
    int count = 0;
    LUDUS_FIND(mpi(), MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    LUDUS_FIND(mpi(), MPI_Comm_rank)(MPI_COMM_WORLD, &own);
    LUDUS_FIND(mpi(), MPI_Comm_size)(MPI_COMM_WORLD, &count);
    return {static_cast<std::uint32_t>(own), static_cast<std::uint32_t>(count)};
}

void gather_with_mpi(const Ranks& ranks, ByteSpan own, const std::function<void(std::uint32_t, ByteSpan)>& take) {
    if (ranks.own != 0) LUDUS_FIND(mpi(), MPI_Send_c)(own.data(), std::ssize(own), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    for (std::uint32_t rank = 1; rank < ranks.count && ranks.own == 0; ++rank) {
        MPI_Status status{};
        MPI_Count size = 0;
        LUDUS_FIND(mpi(), MPI_Probe)(static_cast<int>(rank), 0, MPI_COMM_WORLD, &status);
        LUDUS_FIND(mpi(), MPI_Get_count_c)(&status, MPI_BYTE, &size);
        Bytes bytes(static_cast<std::size_t>(size));
        LUDUS_FIND(mpi(), MPI_Recv_c)(bytes.data(), size, MPI_BYTE, static_cast<int>(rank), 0, MPI_COMM_WORLD, &status);
        take(rank, bytes);
    }
    LUDUS_FIND(mpi(), MPI_Finalize)();
}

}  // namespace ludus::app
