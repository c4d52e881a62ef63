// ludus-assimp-driver LIBRARY FILE: imports a file with assimp, whose package has a library but no command.
// The library is loaded at run time, so that building Ludus never needs it.

#include <cstdio>
#include <cstdlib>

#include <dlfcn.h>

int main(int argc, char** argv) {
    // aiProcess_JoinIdenticalVertices and aiProcess_Triangulate, of assimp/postprocess.h: the steps that a cook takes.
    constexpr unsigned kSteps = 0x2U | 0x8U;
    if (argc != 3) {
        std::fputs("usage: ludus-assimp-driver LIBRARY FILE\n", stderr);
        return 2;
    }
    void* library = dlopen(argv[1], RTLD_LAZY);
    if (library == nullptr) {
        std::fputs(dlerror(), stderr);
        return 1;
    }
    const auto import_file = reinterpret_cast<const void* (*)(const char*, unsigned)>(dlsym(library, "aiImportFile"));
    const auto last_error = reinterpret_cast<const char* (*)()>(dlsym(library, "aiGetErrorString"));
    if (import_file(argv[2], kSteps) != nullptr) return 0;
    std::fputs(last_error(), stderr);
    return 1;
}
