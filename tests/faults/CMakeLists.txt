# What the programs promise of hostile input and of a failing machine, tested on whole processes.
find_package(libzip REQUIRED)
ludus_tests(ludus_fault_tests . Ludus::Cook libdeflate::libdeflate_shared libzip::zip)
add_dependencies(ludus_fault_tests ludus-cook ludus-render)
target_compile_definitions(ludus_fault_tests PRIVATE LUDUS_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
