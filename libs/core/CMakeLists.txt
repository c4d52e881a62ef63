find_package(simdjson REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
ludus_library(Core PUBLIC fmt::fmt glm::glm-header-only PRIVATE TBB::tbb simdjson::simdjson PkgConfig::xxhash)
