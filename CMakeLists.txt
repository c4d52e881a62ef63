cmake_minimum_required(VERSION 3.28)
project(Ludus VERSION 0.1.0 LANGUAGES CXX)

option(LUDUS_BUILD_TESTS "Build the test programs" ${PROJECT_IS_TOP_LEVEL})
option(LUDUS_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})
option(LUDUS_QUICK_BUILD "Precompile the common headers, as the demo preset does" OFF)
set(LUDUS_TEST_FILTER "" CACHE STRING "Chooses the test cases that CTest runs, in Catch2's syntax")

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)

# In the order of their uses: a library may link only those before it.
foreach(library core image scene import cook world runtime project transport render viewport editor bench)
    add_subdirectory(libs/${library})
endforeach()

add_subdirectory(apps/common)
add_subdirectory(apps/ludus-bench)
add_subdirectory(apps/ludus-cook)
add_subdirectory(apps/ludus-editor)
add_subdirectory(apps/ludus-render)
add_subdirectory(apps/ludus-world)

include(cmake/Install.cmake)
if(LUDUS_QUICK_BUILD)
    include(cmake/QuickBuild.cmake)
endif()

# The benchmark cases use these too.
add_subdirectory(tests/scenes)
if(LUDUS_BUILD_TESTS)
    add_subdirectory(tests/package)
    add_subdirectory(tests/faults)
    add_subdirectory(fuzz)
endif()
