target_sources(ludus_render PRIVATE absent.cpp)
