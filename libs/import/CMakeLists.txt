find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
find_package(libzip REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
ludus_library(Import
    PUBLIC Ludus::Scene
    PRIVATE FastFloat::fast_float hwy::hwy libdeflate::libdeflate_shared libzip::zip draco::draco
            meshoptimizer::meshoptimizer Iconv::Iconv TBB::tbb)
# libzip is loaded when an archive is met. Linking it supplies its headers and its folder, and --as-needed drops it.
target_link_libraries(ludus_import PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(src/sources/libzip.cpp
    PROPERTIES COMPILE_DEFINITIONS LUDUS_LIBZIP="$<TARGET_SONAME_FILE_NAME:libzip::zip>")
