# ludus_embed(target files...) puts files into a target. "embedded.h" then declares, for a file such as sky.glsl,
# `std::string_view ludus::embedded::sky_glsl()`.
function(ludus_embed target)
    set(header "#pragma once\n#include <string_view>\nnamespace ludus::embedded {\n")
    set(source "#include \"embedded.h\"\n")
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        string(MAKE_C_IDENTIFIER ${name} name)
        string(TOLOWER ${name} name)
        set(symbol ${target}_${name})
        string(APPEND header "std::string_view ${name}();\n")
        string(APPEND source
            "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end:\n.popsection)\");\n"
            "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n"
            "std::string_view ludus::embedded::${name}() { return {${symbol}, ${symbol}_end}; }\n")
    endforeach()
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    file(CONFIGURE OUTPUT ${folder}/embedded.h CONTENT "${header}}\n" @ONLY)
    file(CONFIGURE OUTPUT ${folder}/embedded.cpp CONTENT "${source}" @ONLY)
    set_source_files_properties(${folder}/embedded.cpp PROPERTIES OBJECT_DEPENDS "${ARGN}")
    target_sources(${target} PRIVATE ${folder}/embedded.cpp)
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
