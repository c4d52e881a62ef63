#include <fmt/format.h>

#include "ludus/app/console.h"
#include "outputs.h"

namespace ludus::app {

int run(const MergeCommand& command) {
    Outputs outputs(command.output);
    std::optional<Picture> merged;
    for (const std::filesystem::path& path : command.shards) {
        Picture shard = unwrap(from_exr(InputFile(path).read_all(), path.string()));
        if (merged) {
            unwrap(merge(*merged, shard, path.string()));
        } else {
            merged = std::move(shard);
        }
    }
    const bool has_gaps = merged->samples.back().end != merged->sample_count();
    tell(fmt::format("Merged {} pictures into {} samples a pixel{}.", command.shards.size(), merged->sample_count(),
                     has_gaps ? "; some shards are missing or were cut short" : ""));
    outputs.write(std::move(*merged));
    return kDone;
}

}  // namespace ludus::app
