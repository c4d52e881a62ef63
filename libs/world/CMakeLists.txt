ludus_library(World PUBLIC Ludus::Scene)
