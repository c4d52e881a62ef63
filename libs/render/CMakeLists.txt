find_package(embree 4 REQUIRED)
find_package(OpenImageDenoise REQUIRED)
ludus_library(Render
    PUBLIC Ludus::Transport Ludus::Image
    PRIVATE embree $<COMPILE_ONLY:OpenImageDenoise> ${CMAKE_DL_LIBS}
    TESTS_USE Ludus::Cook)
add_subdirectory(cuda)
