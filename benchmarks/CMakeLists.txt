add_executable(ludus-assimp-driver drivers/assimp.cpp)
target_link_libraries(ludus-assimp-driver PRIVATE ${CMAKE_DL_LIBS})
ludus_set_options(ludus-assimp-driver)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(ludus-benchmarks ${sources})
target_link_libraries(ludus-benchmarks PRIVATE Ludus::App Ludus::Image ludus_quad_scenes)
add_dependencies(ludus-benchmarks ludus-assimp-driver)
ludus_set_options(ludus-benchmarks)
