add_executable(ludus-viewport-benchmark main.cpp)
target_link_libraries(ludus-viewport-benchmark PRIVATE Ludus::App Ludus::Image Ludus::Viewport)
ludus_set_options(ludus-viewport-benchmark)
