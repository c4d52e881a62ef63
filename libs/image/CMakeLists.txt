find_package(libjpeg-turbo REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(WebP REQUIRED)
# OpenEXR's C core owns no threads, and adds less than half as much to a program's start as its C++ library does.
ludus_library(Image
    PUBLIC Ludus::Core
    PRIVATE libdeflate::libdeflate_shared libjpeg-turbo::turbojpeg OpenEXR::OpenEXRCore WebP::webpdecoder)
