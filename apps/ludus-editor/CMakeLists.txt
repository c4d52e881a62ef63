add_executable(ludus-editor src/main.cpp)
target_link_libraries(ludus-editor PRIVATE Ludus::App Ludus::Editor)
ludus_set_options(ludus-editor)
