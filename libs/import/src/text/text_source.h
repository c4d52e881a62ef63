#pragma once

#include "ludus/import/source.h"

namespace ludus {

/// A text file's content as UTF-8, without a byte order mark, under the same name.
[[nodiscard]] SourcePtr text_source(SourcePtr source);

}  // namespace ludus
