ludus_library(Transport PUBLIC Ludus::Scene)
# Lets the compiler fuse multiplies and adds, and turn the selects of the sampler and the light tree into vector code.
target_compile_options(ludus_transport PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast;-fno-trapping-math>")

if(LUDUS_BUILD_TESTS)
    # These tests draw millions of samples from code that lives in headers.
    target_compile_options(ludus_transport_tests PRIVATE -O1)
endif()
