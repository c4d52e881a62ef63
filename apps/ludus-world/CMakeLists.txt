file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# An import takes the same limits as in ludus-cook.
add_executable(ludus-world ${sources} ../ludus-cook/src/budget_options.cpp)
target_include_directories(ludus-world PRIVATE ../ludus-cook/src)
target_link_libraries(ludus-world PRIVATE Ludus::App Ludus::Project)
ludus_set_options(ludus-world)

ludus_tests(ludus_world_command_tests tests Ludus::Core)
if(LUDUS_BUILD_TESTS)
    add_dependencies(ludus_world_command_tests ludus-world)
    target_compile_definitions(ludus_world_command_tests PRIVATE LUDUS_WORLD="$<TARGET_FILE:ludus-world>")
endif()
