#pragma once

#include <functional>

#include "ludus/core/progress.h"
#include "ludus/import/source.h"
#include "obj/block.h"

namespace ludus::obj {

/// Reads and parses a file's blocks in parallel, and meanwhile hands them to `consume`, one at a time and in order.
/// Only a few blocks are in memory at once.
void stream_blocks(const Source& text, Progress& progress, const std::function<void(Block& block)>& consume);

}  // namespace ludus::obj
