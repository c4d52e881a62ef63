find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
find_package(libzip REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
ludus_library(Import
    PUBLIC Ludus::Scene
    PRIVATE FastFloat::fast_float hwy::hwy libdeflate::libdeflate_shared libzip::zip draco::draco
            meshoptimizer::meshoptimizer Iconv::Iconv TBB::tbb)
