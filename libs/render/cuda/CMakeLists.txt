# The CUDA back end, where there is an nvcc. Its runtime is linked statically, so programs start without a driver.
option(LUDUS_CUDA "Build the CUDA back end if nvcc is found" ON)
if(LUDUS_CUDA)
    include(CheckLanguage)
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    check_language(CUDA)
endif()
if(NOT LUDUS_CUDA OR NOT CMAKE_CUDA_COMPILER)
    target_sources(ludus_render PRIVATE absent.cpp)
    return()
endif()

# A developer's build carries code for one generation: this machine's, or else Hopper's.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    execute_process(COMMAND nvidia-smi --id=0 --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capability OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(NOT capability MATCHES "^[0-9]+\\.[0-9]$")
        set(capability 9.0)
    endif()
    string(REPLACE "." "" capability ${capability})
    set(CMAKE_CUDA_ARCHITECTURES ${capability}-real CACHE STRING "The GPU generations to carry code for")
endif()
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
set(CMAKE_CUDA_RUNTIME_LIBRARY None)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(ludus_kernels STATIC shade.cu trace.cu wave.cu)
target_compile_features(ludus_kernels PRIVATE cuda_std_20)
target_include_directories(ludus_kernels PRIVATE ../src $<TARGET_PROPERTY:ludus_transport,INCLUDE_DIRECTORIES>)
# Division and square roots within two units in the last place, and the hardware's exp and log: all far below the noise.
target_compile_options(ludus_kernels PRIVATE --expt-relaxed-constexpr --use_fast_math --ftz=false --diag-suppress=20012
                                             --threads=0 -lineinfo)
target_link_libraries(ludus_kernels PUBLIC CUDA::cudart_static)

target_sources(ludus_render PRIVATE cuda_backend.cpp)
target_link_libraries(ludus_render PRIVATE ludus_kernels)
