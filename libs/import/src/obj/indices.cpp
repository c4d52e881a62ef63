#include "obj/indices.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/result.h"

namespace ludus::obj {
namespace {

struct Attribute {
    std::uint32_t Corner::* index;
    std::string_view keyword;
    std::string_view fallback;
};

constexpr std::size_t kPosition = 0;
constexpr std::array<Attribute, 3> kAttributes = {{
    {&Corner::position, "v", ""},
    {&Corner::uv, "vt", "such corners have no texture coordinates"},
    {&Corner::normal, "vn", "such corners get generated normals"},
}};

// "v 0 0 0" and its line end.
constexpr std::uint64_t kShortestVertexBytes = 8;

}  // namespace

IndexChecker::IndexChecker(std::string file, std::uint64_t file_size, Diagnostics& log)
    : file_(std::move(file)), most_elements_(file_size / kShortestVertexBytes + 1), log_(log) {}

std::uint32_t IndexChecker::resolve_index(std::size_t attribute, std::uint32_t index, std::uint32_t before,
                                          std::uint32_t after, std::uint64_t line) {
    if (index <= after) return index;
    if (index > kBadIndex) {
        const std::int64_t absolute = std::int64_t{index} - kRelativeIndex + before;
        if (absolute > 0) return static_cast<std::uint32_t>(absolute);
    }
    if (index >= kBadIndex) {
        if (attribute == kPosition) {
            fail(code::kMalformedInput, {file_, line},
                 "the face has a vertex index that is 0 or out of range; indices count from 1, or back from -1");
        }
        auto& [first_line, count] = bad_[attribute];
        if (count++ == 0) first_line = line;
        return 0;
    }
    std::vector<Promise>& promises = promises_[attribute];
    if (promises.empty() || index > promises.back().index) promises.push_back({index, line});
    return attribute == kPosition && index > most_elements_ ? 0 : index;
}

void IndexChecker::resolve(Block& block, const Corner& before, const Corner& after, std::uint64_t first_line) {
    for (std::size_t attribute = 0; attribute < kAttributes.size(); ++attribute) {
        const auto member = kAttributes[attribute].index;
        if (block.highest.*member <= after.*member) continue;
        std::uint32_t highest = 0;
        Corner* corner = block.corners.data();
        for (const Face& face : block.faces) {
            for (const Corner* end = corner + face.corner_count; corner != end; ++corner) {
                std::uint32_t& index = corner->*member;
                index = resolve_index(attribute, index, before.*member, after.*member, first_line + face.line);
                highest = std::max(highest, index);
            }
        }
        block.highest.*member = highest;
    }
}

void IndexChecker::finish(const Corner& totals) const {
    for (std::size_t attribute = 0; attribute < kAttributes.size(); ++attribute) {
        const auto& [member, keyword, fallback] = kAttributes[attribute];
        if (const auto [line, count] = bad_[attribute]; count > 0) {
            log_.warn(code::kAttributeIgnored, {file_, line},
                      fmt::format("a face has a {} index that is 0 or out of range; {}", keyword, fallback), count);
        }
        const auto broken = std::ranges::upper_bound(promises_[attribute], totals.*member, {}, &Promise::index);
        if (broken == promises_[attribute].end()) continue;
        const std::string fault =
            fmt::format("the face names {} {}, but the file has {}", attribute == kPosition ? "vertex" : keyword,
                        broken->index, totals.*member);
        if (attribute == kPosition) fail(code::kMalformedInput, {file_, broken->line}, fault);
        log_.warn(code::kAttributeIgnored, {file_, broken->line}, fmt::format("{}; {}", fault, fallback));
    }
}

}  // namespace ludus::obj
