find_package(libjpeg-turbo REQUIRED)
find_package(Threads REQUIRED)
ludus_bench_suite(USE Ludus::Cook Ludus::Editor ludus_quad_scenes ludus_terrain_scenes libjpeg-turbo::turbojpeg)
add_dependencies(ludus_speed_suite ludus-cook ludus-render ludus-world)

foreach(driver assimp open stb)
    add_executable(ludus-${driver}-driver drivers/${driver}.cpp)
    target_link_libraries(ludus-${driver}-driver PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    ludus_set_options(ludus-${driver}-driver)
    add_dependencies(ludus_speed_suite ludus-${driver}-driver)
endforeach()
target_link_libraries(ludus-open-driver PRIVATE Ludus::Scene)
# Where `./dev bench` installs peers.yml.
set_target_properties(ludus-assimp-driver PROPERTIES BUILD_RPATH ${PROJECT_SOURCE_DIR}/build/peers/lib)
