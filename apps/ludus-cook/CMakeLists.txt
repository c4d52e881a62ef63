file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(ludus-cook ${sources})
target_link_libraries(ludus-cook PRIVATE Ludus::App Ludus::Cook)
ludus_set_options(ludus-cook)
