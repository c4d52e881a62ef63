find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
ludus_library(App PUBLIC Ludus::Core CLI11::CLI11 PRIVATE TBB::tbb indicators::indicators)
# CLI11's functions are compiled once, in src/command_line.cpp, rather than in each file that includes it.
target_compile_definitions(ludus_app PUBLIC CLI11_COMPILE PRIVATE LUDUS_VERSION="${PROJECT_VERSION}")
