#pragma once

#include <cstddef>
#include <functional>
#include <optional>

namespace ludus::app {

/// Far more than any machine's cores, and few enough for any machine to start.
inline constexpr std::size_t kMaxThreads = 1024;

/// Calls `work` with exactly this many threads, the caller included, even on fewer cores; by default, one a core.
int run_with_threads(std::optional<std::size_t> threads, const std::function<int()>& work);

}  // namespace ludus::app
