# Installs ludus-cook, and builds a small project with ludus_cook_scene() under each generator that is here.
foreach(pair "ninja;Ninja" "make;Unix Makefiles")
    list(POP_FRONT pair tool generator)
    find_program(LUDUS_${tool} ${tool})
    if(LUDUS_${tool})
        add_test(NAME ludus_package_${tool}
            COMMAND ${CMAKE_COMMAND} -DLUDUS=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${tool}
                -DGENERATOR=${generator} -DTOOL=${LUDUS_${tool}} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
    endif()
endforeach()
