#include "ludus/runtime/streamer.h"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>

#include <tbb/task_arena.h>

#include "prefetch.h"
#include "require_within.h"
#include "residency.h"

namespace ludus::runtime {

struct Streamer::State {
    StreamerOptions options;
    std::mutex mutex;  ///< Guards `residency`, and is never held while a file is opened or read.
    std::condition_variable_any changed;
    Residency residency{options.budget_bytes};
    std::vector<TileRequest> requests;
    std::vector<TileEvent> events;
    std::vector<std::jthread> readers;  ///< Last, so that they end first.

    template <class Member, class... Arguments>
    auto locked(Member member, Arguments... arguments) {
        const std::scoped_lock lock(mutex);
        return (residency.*member)(std::move(arguments)...);
    }

    std::optional<Bundle> load(Tile tile, const std::filesystem::path& path, const std::stop_token& stop) {
        const Prefetch prefetch(path);
        const InputFile& file = prefetch.file();
        if (!locked(&Residency::admit, tile, file.size())) return std::nullopt;
        for (std::uint64_t done = 0; done < file.size();) {
            if (stop.stop_requested() || !locked(&Residency::may_go_on, tile)) return std::nullopt;
            const std::uint64_t count = std::min(kStreamBlockBytes, file.size() - done);
            prefetch.read(count);
            done += count;
            locked(&Residency::count_read, count);
            if (options.on_block) options.on_block(tile, done, file.size());
        }
        return unwrap(Bundle::open(file));
    }

    void read_tiles(const std::stop_token& stop) {
        // Checking a bundle stays on this thread, and takes no worker from the game.
        tbb::task_arena alone(1);
        std::unique_lock lock(mutex);
        while (changed.wait(lock, stop, [&] { return residency.next().has_value(); }) && !stop.stop_requested()) {
            const Tile tile = *residency.next();
            const std::filesystem::path path = residency.begin_read(tile);
            lock.unlock();
            auto outcome = guarded([&] { return alone.execute([&] { return load(tile, path, stop); }); });
            lock.lock();
            residency.end_read(tile, std::move(outcome));
            changed.notify_all();
        }
    }
};

Streamer::Streamer(StreamerOptions options) : state_(std::make_unique<State>(std::move(options))) {
    require_within("readers", state_->options.readers, 1, kMaxReaders);
    for (unsigned i = 0; i < state_->options.readers; ++i)
        state_->readers.emplace_back([state = state_.get()](const std::stop_token& stop) { state->read_tiles(stop); });
}

Streamer::~Streamer() {
    for (std::jthread& reader : state_->readers) reader.request_stop();
}

Tile Streamer::add(std::filesystem::path bundle) { return state_->locked(&Residency::add, std::move(bundle)); }

std::span<const TileEvent> Streamer::update(std::span<const TileRequest> wanted) {
    State& state = *state_;
    if (std::ranges::any_of(wanted, [](const TileRequest& request) { return std::isnan(request.priority); }))
        fail(code::kInvalidArgument, {}, "a tile's priority is not a number");
    state.requests.assign(wanted.begin(), wanted.end());
    std::ranges::sort(state.requests, [](const TileRequest& a, const TileRequest& b) {
        return a.priority != b.priority ? a.priority > b.priority : a.tile < b.tile;
    });
    state.events.clear();
    const std::scoped_lock lock(state.mutex);
    state.residency.update(state.requests, state.events);
    if (state.residency.next()) state.changed.notify_all();
    return state.events;
}

const Bundle* Streamer::find(Tile tile) const { return state_->locked(&Residency::find, tile); }

bool Streamer::idle() const { return state_->locked(&Residency::idle); }

void Streamer::wait() const {
    std::unique_lock lock(state_->mutex);
    state_->changed.wait(lock, [&] { return state_->residency.idle(); });
}

StreamStatistics Streamer::statistics() const { return state_->locked(&Residency::statistics); }

}  // namespace ludus::runtime
