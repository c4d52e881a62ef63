ludus_library(Project PUBLIC Ludus::World Ludus::Cook)
