# Installs ludus-cook, and builds a small project with ludus_cook_scene() under each generator that is here.
foreach(pair "ninja;Ninja" "make;Unix Makefiles")
    list(POP_FRONT pair tool generator)
    find_program(LUDUS_${tool} ${tool})
    if(LUDUS_${tool})
        add_test(NAME ludus_package_${tool}
            COMMAND ${CMAKE_COMMAND} -DLUDUS=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${tool}
                -DGENERATOR=${generator} -DTOOL=${LUDUS_${tool}} -P ${CMAKE_CURRENT_SOURCE_DIR}/cook_scene.cmake)
    endif()
endforeach()

# Installs the libraries, and builds the example of an engine against them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
add_test(NAME ludus_package_engine
    COMMAND ${CMAKE_COMMAND} -DLUDUS=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
        -DWORK=${CMAKE_CURRENT_BINARY_DIR}/engine -DCOMPILER=${CMAKE_CXX_COMPILER} -DPREFIX=${TBB_DIR}/../../..
        "-DFLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}" -P ${CMAKE_CURRENT_SOURCE_DIR}/engine.cmake)

add_test(NAME ludus_help
    COMMAND ${CMAKE_COMMAND} -DBIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} "-DPROGRAMS=${programs}"
        -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/help.cmake)

foreach(example gem-hunt import-scene load-bundle)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/${example} ${example})
    set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    ludus_set_options(${example})
endforeach()
add_test(NAME ludus_import_example
    COMMAND import-scene ${PROJECT_SOURCE_DIR}/tests/stored/0.1/source/room.pbrt ${CMAKE_CURRENT_BINARY_DIR}/room)
set_tests_properties(ludus_import_example PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9]* triangles in")
add_test(NAME ludus_game_example COMMAND gem-hunt)
set_tests_properties(ludus_game_example PROPERTIES
    PASS_REGULAR_EXPRESSION "in 1800 ticks\nthe replay matches at every tick, and has [1-9][0-9]+ points")
