# Packages that several libraries use. One that serves a single library is found beside that library.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(libdeflate REQUIRED)
find_package(TBB REQUIRED)

if(LUDUS_BUILD_TESTS)
    find_package(Catch2 3 REQUIRED)
    enable_testing()
endif()
