# For the demo preset, which gives up some of the cook's speed for a first picture in half the time. Most of a file's
# compile time goes into the same few headers, so those are compiled once.
file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
add_library(ludus_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
target_link_libraries(ludus_precompiled PRIVATE fmt::fmt glm::glm-header-only)
target_include_directories(ludus_precompiled PRIVATE libs/core/include)
ludus_set_options(ludus_precompiled)
target_precompile_headers(ludus_precompiled PRIVATE
    <algorithm> <array> <charconv> <cmath> <filesystem> <functional> <map> <memory> <numbers> <numeric> <ranges> <set>
    <unordered_map> <variant> <fmt/format.h>
    <ludus/core/file.h> <ludus/core/math.h> <ludus/core/progress.h> <ludus/core/result.h>)
foreach(target ludus_core ludus_image ludus_scene ludus_import ludus_cook ludus_world ludus_project ludus_app ludus-cook)
    target_precompile_headers(${target} REUSE_FROM ludus_precompiled)
endforeach()

# The path tracer keeps its speed. Its floating-point options differ, so it cannot share the headers.
target_compile_options(ludus_transport PRIVATE -O3)
target_compile_options(ludus_render PRIVATE -O3)
