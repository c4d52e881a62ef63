#include "sources/libzip.h"

#include "ludus/core/shared_library.h"

namespace ludus {
namespace {

Libzip load() {
    const SharedLibrary library(LUDUS_LIBZIP, RTLD_LOCAL);
    Libzip zip{};
    zip.open = LUDUS_FIND(library, zip_open);
    zip.discard = LUDUS_FIND(library, zip_discard);
    zip.error_init_with_code = LUDUS_FIND(library, zip_error_init_with_code);
    zip.error_strerror = LUDUS_FIND(library, zip_error_strerror);
    zip.error_fini = LUDUS_FIND(library, zip_error_fini);
    zip.get_num_entries = LUDUS_FIND(library, zip_get_num_entries);
    zip.stat_index = LUDUS_FIND(library, zip_stat_index);
    zip.strerror = LUDUS_FIND(library, zip_strerror);
    zip.fopen_index = LUDUS_FIND(library, zip_fopen_index);
    zip.fclose = LUDUS_FIND(library, zip_fclose);
    zip.fread = LUDUS_FIND(library, zip_fread);
    zip.file_strerror = LUDUS_FIND(library, zip_file_strerror);
    return zip;
}

}  // namespace

const Libzip& libzip() {
    static const Result<Libzip> functions = guarded(load);
    if (!functions)
        fail(code::kInternalError, {}, "libzip, which reads archives, cannot be loaded: " + functions.error().message);
    return *functions;
}

}  // namespace ludus
