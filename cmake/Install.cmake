# The programs, each a component of its own name, and the package that gives other projects ludus_cook_scene().
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(GLOB programs RELATIVE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/apps/ludus-*)
foreach(program ${programs})
    if(TARGET ${program})
        add_executable(Ludus::${program} ALIAS ${program})
        # The link path leaves out folders inside the checkout, such as its environment.
        set_target_properties(${program} PROPERTIES
            INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH $<TARGET_FILE_DIR:TBB::tbb>)
        install(TARGETS ${program} COMPONENT ${program})
    endif()
endforeach()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Ludus)
configure_package_config_file(cmake/LudusConfig.cmake.in package/LudusConfig.cmake
    INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_BINDIR)
# It holds no library, so it serves a project for any processor.
write_basic_package_version_file(package/LudusConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/LudusCookScene.cmake ${PROJECT_BINARY_DIR}/package/LudusConfig.cmake
    ${PROJECT_BINARY_DIR}/package/LudusConfigVersion.cmake DESTINATION ${package} COMPONENT ludus-cook)

# For a project that has Ludus as a subdirectory.
include(cmake/LudusCookScene.cmake)
