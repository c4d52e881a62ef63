ludus_library(Cook PUBLIC Ludus::Import Ludus::Image PRIVATE TBB::tbb)
