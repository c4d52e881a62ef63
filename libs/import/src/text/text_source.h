#pragma once

#include "ludus/import/source.h"

namespace ludus {

/// A text file's content as UTF-8, without a byte order mark, under the same name.
[[nodiscard]] SourcePtr text_source(SourcePtr source);

/// The same for a file that may be gzip-compressed. A small one is read once, since every read of a file opens it.
[[nodiscard]] SourcePtr open_text(SourcePtr file);

/// A name from a file that declares no encoding: as it is if it is UTF-8, and else read as Windows-1252.
[[nodiscard]] std::string as_utf8(std::string_view name);

}  // namespace ludus
