#pragma once

#include <string>

#include <dlfcn.h>

#include "ludus/core/result.h"

/// The function of this name in a SharedLibrary, with the type that its header declares.
#define LUDUS_FIND(library, function) reinterpret_cast<decltype(&(function))>((library).find(#function))

namespace ludus {

/// A library that few runs need and that is slow to load, so it is not linked. Once loaded, it stays.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& name, int scope = RTLD_GLOBAL)
        : handle_(checked(dlopen(name.c_str(), RTLD_NOW | scope))) {}

    [[nodiscard]] void* find(const char* name) const { return checked(dlsym(handle_, name)); }

private:
    static void* checked(void* result) {
        if (result == nullptr) fail(code::kFileUnreadable, {}, dlerror());
        return result;
    }

    void* handle_;
};

}  // namespace ludus
