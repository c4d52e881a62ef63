#include "pbrt/graphics_state.h"

#include <fmt/format.h>

namespace ludus::pbrt {
namespace {

constexpr std::size_t kMaxNesting = 1 << 16;

}  // namespace

void Blocks::begin(Block kind, const Place& place, const GraphicsState& state) {
    if (open_.size() == kMaxNesting) {
        fail(code::kLimitExceeded, place.location(), fmt::format("blocks nest over {} deep", kMaxNesting));
    }
    if (kind == Block::Object && std::exchange(is_in_object_, true)) {
        fail(code::kMalformedInput, place.location(), "ObjectBegin stands inside an object, which pbrt does not allow");
    }
    open_.push_back({kind, place, state});
}

void Blocks::end(Block kind, const Statement& statement, GraphicsState& state, Diagnostics& log) {
    if (open_.empty() || open_.back().kind == Block::Import) {
        log.warn(code::kStatementIgnored, statement.location(),
                 fmt::format("{} has nothing to end", statement.directive));
        return;
    }
    const Open& block = open_.back();
    if (block.kind != kind) {
        fail(code::kMalformedInput, statement.location(),
             fmt::format("{} does not match the block that begins at {}:{}", statement.directive,
                         block.place.file->name(), block.place.line));
    }
    state = block.outer;
    if (kind == Block::Object) is_in_object_ = false;
    open_.pop_back();
}

void Blocks::end_file(GraphicsState& state, Diagnostics& log) {
    for (; !open_.empty() && open_.back().kind != Block::Import; open_.pop_back()) {
        const Location location = open_.back().place.location();
        if (open_.back().kind == Block::Object) fail(code::kMalformedInput, location, "ObjectBegin has no ObjectEnd");
        log.warn(code::kStatementIgnored, location,
                 "a block begins here and never ends: the file may have been cut short");
    }
    if (open_.empty()) return;
    state = open_.back().outer;
    open_.pop_back();
}

}  // namespace ludus::pbrt
