# ludus_cook_scene(<target> <entry> [OUTPUT_DIR <dir>] [ROOT <dir>] [OPTIONS <option>...] [DEPENDS <file>...]
#                  [EXCLUDE_FROM_ALL])
#
# Adds a target that cooks a scene whenever a file that it reads has changed. Its property LUDUS_BUNDLE is the path of
# the bundle. See docs/pipelines.md.
cmake_policy(VERSION 3.21...3.28)

function(ludus_cook_scene target entry)
    cmake_parse_arguments(PARSE_ARGV 2 arg "EXCLUDE_FROM_ALL" "OUTPUT_DIR;ROOT" "OPTIONS;DEPENDS")
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "ludus_cook_scene: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT DEFINED arg_OUTPUT_DIR)
        set(arg_OUTPUT_DIR "cooked/${target}")
    endif()
    cmake_path(ABSOLUTE_PATH entry NORMALIZE)
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    if(DEFINED arg_ROOT)
        cmake_path(ABSOLUTE_PATH arg_ROOT NORMALIZE)
        list(APPEND arg_OPTIONS --root "${arg_ROOT}")
    endif()
    set(all ALL)
    if(arg_EXCLUDE_FROM_ALL)
        set(all "")
    endif()

    cmake_path(APPEND arg_OUTPUT_DIR scene.luscn OUTPUT_VARIABLE bundle)
    set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.d")
    add_custom_command(
        OUTPUT "${bundle}"
        BYPRODUCTS "${arg_OUTPUT_DIR}/import-report.json" "${arg_OUTPUT_DIR}/LICENSE.txt"
        COMMAND Ludus::ludus-cook import "${entry}" "${arg_OUTPUT_DIR}" --depfile "${depfile}" ${arg_OPTIONS}
        DEPENDS Ludus::ludus-cook "${entry}" ${arg_DEPENDS}
        DEPFILE "${depfile}"
        COMMENT "Cooking ${target}"
        VERBATIM)
    add_custom_target(${target} ${all} DEPENDS "${bundle}")
    set_target_properties(${target} PROPERTIES LUDUS_BUNDLE "${bundle}")
endfunction()
