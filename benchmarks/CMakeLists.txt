add_executable(ludus-assimp-driver drivers/assimp.cpp)
target_link_libraries(ludus-assimp-driver PRIVATE ${CMAKE_DL_LIBS})
ludus_set_options(ludus-assimp-driver)

# The cook's tests use these too, at a small size.
add_library(ludus_bench_scenes STATIC scenes/grid.cpp scenes/street.cpp)
target_include_directories(ludus_bench_scenes PUBLIC scenes)
target_link_libraries(ludus_bench_scenes PUBLIC Ludus::Image)
ludus_set_options(ludus_bench_scenes)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(ludus-benchmarks ${sources})
target_link_libraries(ludus-benchmarks PRIVATE Ludus::App Ludus::Image ludus_bench_scenes ludus_quad_scenes)
add_dependencies(ludus-benchmarks ludus-assimp-driver)
ludus_set_options(ludus-benchmarks)
add_subdirectory(viewport)
