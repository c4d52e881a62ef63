ludus_library(Image PUBLIC Ludus::Core)
