# The targets are a library, so that the tests run the same checks as the fuzzer, with any compiler.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ludus_fuzz STATIC ${sources})
target_include_directories(ludus_fuzz PUBLIC src PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_link_libraries(ludus_fuzz PUBLIC Ludus::Cook PRIVATE libdeflate::libdeflate_shared)
ludus_set_options(ludus_fuzz)
ludus_tests(ludus_fuzz_tests tests ludus_fuzz)
# They write and remove thousands of files, and would wait for a disk ten times as long as they work.
if(IS_DIRECTORY /dev/shm)
    set_tests_properties(ludus_fuzz_tests PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
endif()

# Other presets never build it, but the linter takes its flags from them.
add_executable(ludus-fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(ludus-fuzz PRIVATE ludus_fuzz TBB::tbb)
target_link_options(ludus-fuzz PRIVATE -fsanitize=fuzzer)
ludus_set_options(ludus-fuzz)
