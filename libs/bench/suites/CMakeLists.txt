# Each folder here is a suite, whose `ludus::bench::NAME_suite::cases()` joins the catalog.
set(LUDUS_BENCH_SUITES "" CACHE STRING "The folders of libs/bench/suites to build, or empty for all")

# ludus_bench_suite([USE libraries...]) makes a library of the folder's sources and kernels, tests from its
# tests/, and a test that runs its cases at their quick size and plants their faults. A sanitized build plants none.
function(ludus_bench_suite)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "USE")
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    set(target ludus_${name}_suite)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "^(tests|drivers)/")
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC .)
    target_link_libraries(${target} PUBLIC Ludus::Bench ${arg_USE})
    ludus_set_options(${target})

    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cu)
    if(kernels AND LUDUS_HAS_CUDA)
        ludus_kernels(${target}_kernels ${kernels})
        target_include_directories(${target}_kernels PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
        target_compile_definitions(${target}_kernels PRIVATE LUDUS_HAS_CUDA=true)
        target_link_libraries(${target} PRIVATE ${target}_kernels)
    endif()

    ludus_tests(${target}_tests tests ${target})
    if(LUDUS_BUILD_TESTS)
        if(sanitized)
            set(options --no-faults)
        endif()
        add_test(NAME ludus_${name}_cases COMMAND ludus-bench prove ${name} ${options})
    endif()
endfunction()

if(NOT LUDUS_BENCH_SUITES)
    file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
    string(REPLACE "/CMakeLists.txt" "" LUDUS_BENCH_SUITES "${lists}")
    # Under the sanitizers these take too long to run with every test, so they are built only when named.
    # For platform and ui the cost is Mesa's; the editor's own test runs the window under them.
    if(sanitized)
        list(REMOVE_ITEM LUDUS_BENCH_SUITES fluids platform rendering research speed ui)
    endif()
endif()

add_library(ludus_bench_catalog STATIC ${CMAKE_CURRENT_BINARY_DIR}/catalog.cpp)
add_library(Ludus::BenchCatalog ALIAS ludus_bench_catalog)
target_link_libraries(ludus_bench_catalog PUBLIC Ludus::Bench)
ludus_set_options(ludus_bench_catalog)
foreach(suite IN LISTS LUDUS_BENCH_SUITES)
    add_subdirectory(${suite})
    target_link_libraries(ludus_bench_catalog PRIVATE ludus_${suite}_suite)
    string(APPEND declarations "namespace ${suite}_suite { std::vector<Case> cases(); }\n")
    string(APPEND additions "    for (Case& listed : ${suite}_suite::cases()) all.push_back(std::move(listed));\n")
endforeach()
file(CONFIGURE OUTPUT catalog.cpp CONTENT [[
#include "ludus/bench/catalog.h"
namespace ludus::bench {
${declarations}std::vector<Case> catalog() {
    std::vector<Case> all;
${additions}    return all;
}
}
]])
