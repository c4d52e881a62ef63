file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_executable(ludus-render ${sources})
target_link_libraries(ludus-render PRIVATE Ludus::App Ludus::Project Ludus::Render)
ludus_set_options(ludus-render)
