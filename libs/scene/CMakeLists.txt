ludus_library(Scene PUBLIC Ludus::Core)
