#include "pbrt/includes.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "text/text_source.h"

namespace ludus::pbrt {
namespace {

constexpr std::size_t kMaxDepth = 64;
// A few small files that include each other twice would otherwise be read for years.
constexpr std::size_t kMaxIncludes = 1 << 19;
constexpr std::uint64_t kMaxRepeatedBytes = 8ULL << 30U;
// A file this small takes longer to open than to parse, so one that is included twice stays in memory.
constexpr std::uint64_t kKeptTextBytes = 4096;

}  // namespace

SourcePtr Includes::enter(const SourcePtr& file, const Place& place) {
    if (std::ranges::contains(open_, file.get())) {
        fail(code::kMalformedInput, place.location(), file->name() + " includes itself");
    }
    if (open_.size() > kMaxDepth || count_++ > kMaxIncludes) {
        fail(code::kLimitExceeded, place.location(),
             fmt::format("includes nest over {} deep, or number over {}", kMaxDepth, kMaxIncludes));
    }
    open_.push_back(file.get());

    const auto [seen, is_first] = kept_texts_.try_emplace(file.get());
    SourcePtr text = seen->second ? seen->second : open_text(file);
    if (is_first) return text;
    repeated_bytes_ += text->size();
    if (repeated_bytes_ > kMaxRepeatedBytes) {
        fail(code::kLimitExceeded, place.location(), "repeated includes pass 8 GiB: use ObjectInstance");
    }
    if (text->size() <= kKeptTextBytes) seen->second = text;
    return text;
}

}  // namespace ludus::pbrt
