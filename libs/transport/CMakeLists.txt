ludus_library(Transport PUBLIC Ludus::Scene)
# Lets the compiler fuse multiplies and adds, and turn the selects of the sampler and the light tree into vector code.
target_compile_options(ludus_transport PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-trapping-math>")
