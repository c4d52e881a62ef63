find_package(imgui REQUIRED)
find_package(glfw3 REQUIRED)
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /fonts OUTPUT_VARIABLE font_folders)
list(APPEND font_folders $ENV{CONDA_PREFIX}/fonts /usr/share/fonts/truetype/ubuntu)
find_file(LUDUS_FONT Ubuntu-R.ttf PATHS ${font_folders} REQUIRED)
find_file(LUDUS_HEADING_FONT Ubuntu-M.ttf PATHS ${font_folders} REQUIRED)
ludus_library(Editor
    PUBLIC Ludus::Project Ludus::Render Ludus::Viewport
    PRIVATE imgui::imgui glfw PkgConfig::epoxy)
target_compile_definitions(ludus_editor PRIVATE IMGUI_DEFINE_MATH_OPERATORS GLFW_INCLUDE_NONE)
ludus_embed(ludus_editor ${LUDUS_FONT} ${LUDUS_HEADING_FONT})
