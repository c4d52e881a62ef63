find_package(libjpeg-turbo REQUIRED)
find_package(Threads REQUIRED)

# The cook's tests use these too, at a small size.
add_library(ludus_bench_scenes STATIC scenes/grid.cpp scenes/street.cpp)
target_include_directories(ludus_bench_scenes PUBLIC scenes)
target_link_libraries(ludus_bench_scenes PUBLIC Ludus::Image)
ludus_set_options(ludus_bench_scenes)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(ludus-benchmarks ${sources})
target_link_libraries(ludus-benchmarks
    PRIVATE Ludus::App Ludus::Image ludus_bench_scenes ludus_quad_scenes libjpeg-turbo::turbojpeg ${CMAKE_DL_LIBS})
ludus_set_options(ludus-benchmarks)

foreach(driver assimp open stb)
    add_executable(ludus-${driver}-driver drivers/${driver}.cpp)
    target_link_libraries(ludus-${driver}-driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    ludus_set_options(ludus-${driver}-driver)
    add_dependencies(ludus-benchmarks ludus-${driver}-driver)
endforeach()
target_link_libraries(ludus-open-driver PRIVATE Ludus::Scene)

add_subdirectory(viewport)
