// Stands in for the CUDA back end in a build without nvcc.

#include "backend.h"

namespace ludus {

std::unique_ptr<Backend> make_cuda_backend(const Assignment& /*assignment*/) {
    fail(code::kDeviceUnavailable, {},
         "this build has no CUDA back end, since nvcc was not found when it was configured");
}

}  // namespace ludus
