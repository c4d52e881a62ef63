#pragma once

#include <zip.h>

namespace ludus {

/// libzip's functions, by their names less "zip_".
struct Libzip {
    decltype(&zip_open) open;
    decltype(&zip_discard) discard;
    decltype(&zip_error_init_with_code) error_init_with_code;
    decltype(&zip_error_strerror) error_strerror;
    decltype(&zip_error_fini) error_fini;
    decltype(&zip_get_num_entries) get_num_entries;
    decltype(&zip_stat_index) stat_index;
    decltype(&zip_strerror) strerror;
    decltype(&zip_fopen_index) fopen_index;
    decltype(&zip_fclose) fclose;
    decltype(&zip_fread) fread;
    decltype(&zip_file_strerror) file_strerror;
};

/// Loads the library at the first call. It brings OpenSSL with it, which would add a quarter to the start of every
/// program that can import.
[[nodiscard]] const Libzip& libzip();

}  // namespace ludus
