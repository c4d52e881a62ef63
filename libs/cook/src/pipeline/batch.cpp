#include "ludus/cook/batch.h"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include "ludus/core/parallel.h"
#include "ludus/import/find_scenes.h"
#include "output/describe.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

// The geometry that the scenes under way may have together, as their files hold it. A cook takes about twice that.
constexpr std::uint64_t kSourceBytesUnderWay = std::uint64_t{1} << 30U;

/// Runs a task for each scene, in order and within the bound. No thread waits for room: whoever finishes a scene starts
/// those that then fit, and idle threads help with the scenes under way.
/// A task must not throw: TBB would cancel the loops within the other tasks, which would go on with half their work
/// done.
class Dispatcher {
public:
    Dispatcher(std::span<const FoundScene> scenes, std::function<void(std::size_t)> task)
        : scenes_(scenes), task_(std::move(task)) {}

    void run() {
        group_.run_and_wait([this] { start_what_fits(); });
    }

private:
    void start_what_fits() {
        const std::scoped_lock lock(mutex_);
        for (; next_ < scenes_.size() && running_ < thread_count(); ++next_, ++running_) {
            if (running_ > 0 && bytes_ + scenes_[next_].bytes > kSourceBytesUnderWay) return;
            bytes_ += scenes_[next_].bytes;
            group_.run([this, index = next_] { run_one(index); });
        }
    }

    void run_one(std::size_t index) {
        // Isolation keeps a thread that waits within one cook from starting another on top of it.
        tbb::this_task_arena::isolate([&] { task_(index); });
        {
            const std::scoped_lock lock(mutex_);
            --running_;
            bytes_ -= scenes_[index].bytes;
        }
        start_what_fits();
    }

    std::span<const FoundScene> scenes_;
    std::function<void(std::size_t)> task_;
    tbb::task_group group_;
    std::mutex mutex_;
    std::size_t next_ = 0;
    std::size_t running_ = 0;
    std::uint64_t bytes_ = 0;
};

std::vector<FoundScene> scenes_of_shard(const fs::path& tree, const fs::path& out, BatchShard shard,
                                        Progress& progress) {
    if (shard.index >= shard.count)
        fail(code::kInvalidArgument, {}, "a shard's index must be below the count of shards");
    if (std::error_code ignored; out.empty() || equivalent(tree, out, ignored)) {
        fail(code::kInvalidArgument, {out.string()}, "the output needs a folder of its own, which may lie in the tree");
    }
    const std::vector<FoundScene> all = unwrap(find_scenes(tree, out, progress));
    if (all.empty()) fail(code::kUnsupportedFormat, {tree.string()}, "holds no scene file");
    std::vector<FoundScene> chosen;
    for (std::size_t i = shard.index; i < all.size(); i += shard.count) chosen.push_back(all[i]);
    return chosen;
}

// A report can be large, so only its gist outlives the cook.
BatchScene gist_of(const fs::path& entry, const Update& update) {
    BatchScene scene{entry, !update.report, update.outcome};
    if (!update.report) return scene;
    const std::span<const Diagnostic> log = update.report->diagnostics.entries();
    if (const auto error = std::ranges::find(log, Severity::Error, &Diagnostic::severity); error != log.end()) {
        scene.problem = *error;
    }
    if (update.report->failure) scene.problem = update.report->failure;
    return scene;
}

}  // namespace

Result<std::vector<BatchScene>> cook_batch(const fs::path& tree, const fs::path& out, const BatchOptions& options,
                                           Progress& progress) {
    return guarded([&] {
        std::vector<FoundScene> found = scenes_of_shard(tree, out, options.shard, progress);
        // A large scene that came last would leave threads idle.
        std::ranges::stable_sort(found, std::greater(), &FoundScene::bytes);
        std::vector<BatchScene> scenes(found.size());
        // A cook that fails removes the folders that it made, so those that cooks share are made first.
        for (const FoundScene& scene : found) {
            std::error_code left_to_the_cook;
            create_directories(out / scene.entry.parent_path(), left_to_the_cook);
        }
        progress.begin("cooking scenes", found.size());
        const auto goes_on = [&](std::uint64_t done) { return guarded([&] { progress.advance(done); }).has_value(); };
        Dispatcher(found, [&](std::size_t i) {
            if (!goes_on(0)) return;
            Progress cancellation([&](std::string_view /*stage*/, double /*fraction*/) { return goes_on(0); });
            // With its extension, an entry's path is one that no other entry's folder can have or lie in.
            const fs::path& entry = found[i].entry;
            scenes[i] = gist_of(entry, update(tree / entry, out / entry, options.cook, options.recook, cancellation));
            goes_on(1);
        }).run();
        progress.advance(0);
        std::ranges::sort(scenes, {}, &BatchScene::entry);
        return scenes;
    });
}

std::string summarize(std::span<const BatchScene> scenes) {
    std::string text;
    std::size_t up_to_date = 0;
    std::size_t failed = 0;
    std::size_t incomplete = 0;
    std::size_t with_warnings = 0;
    for (const auto& [entry, was_up_to_date, outcome, problem] : scenes) {
        up_to_date += was_up_to_date ? 1 : 0;
        if (outcome.status == CookStatus::Complete) {
            with_warnings += outcome.losses > 0 ? 1 : 0;
            continue;
        }
        ++(outcome.status == CookStatus::Failed ? failed : incomplete);
        text += fmt::format("{}: {}\n", to_string(outcome.status), printable(entry.string()));
        if (problem) text += fmt::format("  {}\n", to_string(*problem));
    }
    text += fmt::format("{} scene{}: {} cooked, {} up to date, {} failed", scenes.size(), scenes.size() == 1 ? "" : "s",
                        scenes.size() - up_to_date - failed, up_to_date, failed);
    if (incomplete > 0) text += fmt::format("; {} incomplete", incomplete);
    if (with_warnings > 0) text += fmt::format("; {} with warnings", with_warnings);
    return text + '\n';
}

}  // namespace ludus
