#include "sources/libzip.h"

#include <dlfcn.h>

#include "ludus/core/result.h"

namespace ludus {
namespace {

[[noreturn]] void fail_to_load() {
    fail(code::kInternalError, {}, std::string("libzip, which reads archives, cannot be loaded: ") + dlerror());
}

Libzip load() {
    void* library = dlopen(LUDUS_LIBZIP, RTLD_NOW);
    if (library == nullptr) fail_to_load();
    const auto bind = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(library, name));
        if (function == nullptr) fail_to_load();
    };
    Libzip zip{};
    bind(zip.open, "zip_open");
    bind(zip.discard, "zip_discard");
    bind(zip.error_init_with_code, "zip_error_init_with_code");
    bind(zip.error_strerror, "zip_error_strerror");
    bind(zip.error_fini, "zip_error_fini");
    bind(zip.get_num_entries, "zip_get_num_entries");
    bind(zip.stat_index, "zip_stat_index");
    bind(zip.strerror, "zip_strerror");
    bind(zip.fopen_index, "zip_fopen_index");
    bind(zip.fclose, "zip_fclose");
    bind(zip.fread, "zip_fread");
    bind(zip.file_strerror, "zip_file_strerror");
    return zip;
}

}  // namespace

const Libzip& libzip() {
    static const Libzip functions = load();
    return functions;
}

}  // namespace ludus
