// Finds equal vertices as a partitioned hash join does, in 8 bytes a vertex, or 12 if there are any. One table for a
// large mesh would miss the cache at every vertex. Instead each chunk of vertices sorts its hashes into buckets, and
// each bucket is searched in a table that fits the cache. No two threads write to one place.

#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "geometry/vertices.h"

namespace ludus {
namespace {

// An entry is 47 bits of hash above the vertex's place in its chunk. Once an earlier vertex is found to have the same
// hash, that vertex stands in for the hash, and the top bit is set.
using Entry = std::uint64_t;
constexpr unsigned kPlaceBits = 16;
constexpr std::size_t kChunk = std::size_t{1} << kPlaceBits;
constexpr Entry kPlaceMask = kChunk - 1;
constexpr Entry kMatched = Entry{1} << 63U;

constexpr std::size_t kBucketVertices = 8192;
// More buckets would cut a chunk into runs too short to stream.
constexpr std::size_t kMostBuckets = 1024;
// A table this empty seldom needs a second probe, whose branch is mispredicted.
constexpr std::size_t kSlotsPerEntry = 4;

// The folded 128-bit product and the constants of Wang Yi's wyhash.
std::uint64_t fold(std::uint64_t a, std::uint64_t b) {
    const auto product = static_cast<unsigned __int128>(a ^ 0x2d358dccaa6c78a5U) * (b ^ 0x8bb84b93962eacc9U);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

// Vertices as the bits of their keys.
class Records {
public:
    // Adding −0 changes no float, and adding 0 changes only −0.
    explicit Records(const VertexKey& key) : key_(key), zero_(key.ignores_sign_of_zero ? 0.0F : -0.0F) {}

    [[nodiscard]] std::size_t size() const { return key_.attributes.positions.size(); }

    void hash(std::size_t first, std::span<std::uint64_t> hashes) const {
        std::ranges::fill(hashes, 0);
        for_each_array([&](const auto values) {
            for (std::size_t i = 0; i < hashes.size(); ++i) {
                const auto [low, high] = bits(values[first + i]);
                hashes[i] = fold(hashes[i] ^ low, high);
            }
        });
    }

    [[nodiscard]] std::strong_ordering compare(Index a, Index b) const {
        std::strong_ordering order = std::strong_ordering::equal;
        for_each_array([&](const auto values) {
            if (std::is_eq(order)) order = bits(values[a]) <=> bits(values[b]);
        });
        return order;
    }

    // Sets to kNone each of `matches`, which belong to the vertices from `first` on, that does not equal its vertex.
    void verify(std::size_t first, std::span<Index> matches) const {
        for_each_array([&](const auto values) {
            for (std::size_t i = 0; i < matches.size(); ++i) {
                const Index ahead = matches[std::min(i + kPrefetchDistance, matches.size() - 1)];
                __builtin_prefetch(&values[ahead == kNone ? 0 : ahead]);
                if (matches[i] == kNone || bits(values[matches[i]]) == bits(values[first + i])) [[likely]]
                    continue;
                matches[i] = kNone;
            }
        });
    }

private:
    using Bits = std::pair<std::uint64_t, std::uint64_t>;

    template <class Visit>
    void for_each_array(const Visit& visit) const {
        ir::for_each_attribute(key_.attributes, [&](const auto values) {
            if (!values.empty()) visit(values);
        });
    }

    template <int Size>
    [[nodiscard]] Bits bits(const glm::vec<Size, float>& value) const {
        const auto word = [&](int i) -> std::uint64_t {
            return i < Size ? std::bit_cast<std::uint32_t>(value[i] + zero_) : 0;
        };
        return {word(0) | word(1) << 32U, word(2) | word(3) << 32U};
    }

    VertexKey key_;
    float zero_;
};

class Partition {
public:
    explicit Partition(std::size_t vertices)
        : buckets_(std::min(std::bit_ceil(vertices / kBucketVertices), kMostBuckets)),
          chunks_((vertices + kChunk - 1) / kChunk),
          entries_(vertices),
          starts_(chunks_ * buckets_ + 1, static_cast<Index>(vertices)) {}

    [[nodiscard]] std::size_t buckets() const { return buckets_; }

    // A counting sort, which keeps each bucket in the order of its vertices.
    void fill_chunk(const Records& records, std::size_t begin, std::size_t end) {
        Array<std::uint64_t> hashes(end - begin);
        records.hash(begin, hashes);
        const std::size_t mask = buckets_ - 1;
        std::array<Index, kMostBuckets> storage;
        const std::span cursors = std::span(storage).first(buckets_);
        std::ranges::fill(cursors, 0);
        for (std::uint64_t& hash : hashes) {
            hash = fold(hash, 0);
            ++cursors[hash & mask];
        }
        std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), static_cast<Index>(begin));
        std::ranges::copy(cursors, &starts_[begin / kChunk * buckets_]);
        for (std::size_t place = 0; place < hashes.size(); ++place) {
            entries_[cursors[hashes[place] & mask]++] = (hashes[place] & ~(kMatched | kPlaceMask)) | place;
        }
    }

    // Marks the entries whose hash an earlier one has, and returns whether there are any.
    bool match_bucket(std::size_t bucket) {
        std::size_t count = 0;
        for (std::size_t chunk = 0; chunk < chunks_; ++chunk) count += run(chunk, bucket).size();
        // A bucket far above the mean is full of copies of a few vertices, and needs only to have room for them all.
        const std::size_t mean = entries_.size() / buckets_;
        Array<Index> table(std::bit_ceil(std::max(kSlotsPerEntry * std::min(count, mean), count + 1)));
        std::memset(table.data(), 0xFF, table.size() * sizeof(Index));
        const std::size_t mask = table.size() - 1;
        bool any = false;
        for (std::size_t chunk = 0; chunk < chunks_; ++chunk) {
            if (chunk + 2 < chunks_) prefetch(run(chunk + 2, bucket));
            for (Entry& entry : run(chunk, bucket)) {
                std::size_t slot = entry >> kPlaceBits & mask;
                while (table[slot] != kNone && (entries_[table[slot]] ^ entry) > kPlaceMask) slot = (slot + 1) & mask;
                if (table[slot] == kNone) {
                    table[slot] = static_cast<Index>(&entry - entries_.data());
                } else {
                    entry = kMatched | Entry{vertex_at(table[slot])} << kPlaceBits | (entry & kPlaceMask);
                    any = true;
                }
            }
        }
        return any;
    }

    // For each vertex of a chunk, the first one with its hash.
    void read_chunk(std::size_t begin, std::size_t end, std::span<Index> firsts) const {
        for (std::size_t i = begin; i < end; ++i) {
            const Index vertex = vertex_at(i);
            firsts[vertex] = entries_[i] & kMatched ? static_cast<Index>(entries_[i] >> kPlaceBits) : vertex;
        }
    }

private:
    static void prefetch(std::span<const Entry> entries) {
        constexpr std::size_t kLineEntries = 8;
        for (std::size_t i = 0; i < std::min(entries.size(), 32 * kLineEntries); i += kLineEntries)
            __builtin_prefetch(&entries[i]);
    }

    std::span<Entry> run(std::size_t chunk, std::size_t bucket) {
        const std::size_t i = chunk * buckets_ + bucket;
        return std::span(entries_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
    }

    [[nodiscard]] Index vertex_at(std::size_t i) const {
        return static_cast<Index>((i & ~kPlaceMask) | (entries_[i] & kPlaceMask));
    }

    std::size_t buckets_;
    std::size_t chunks_;
    Array<Entry> entries_;
    Array<Index> starts_;
};

Array<Index> match_hashes(const Records& records) {
    const std::size_t count = records.size();
    Partition partition(count);
    parallel_ranges(count, kChunk,
                    [&](std::size_t begin, std::size_t end) { partition.fill_chunk(records, begin, end); });
    std::atomic<bool> any = false;
    parallel_for(partition.buckets(), [&](std::size_t bucket) {
        if (partition.match_bucket(bucket)) any = true;
    });
    if (!any) return {};
    Array<Index> firsts(count);
    parallel_ranges(count, kChunk,
                    [&](std::size_t begin, std::size_t end) { partition.read_chunk(begin, end, firsts); });
    return firsts;
}

// A vertex that has only its hash in common with its match can equal none but another such vertex.
void settle_collisions(const Records& records, Array<Index>& firsts) {
    std::vector<Index> strays;
    for (Index vertex = 0; vertex < firsts.size(); ++vertex) {
        if (firsts[vertex] == kNone) strays.push_back(vertex);
    }
    std::ranges::stable_sort(strays, [&](Index a, Index b) { return std::is_lt(records.compare(a, b)); });
    Index first = strays.front();
    for (const Index vertex : strays) {
        if (std::is_neq(records.compare(first, vertex))) first = vertex;
        firsts[vertex] = first;
    }
}

}  // namespace

Array<Index> find_duplicates(const VertexKey& key) {
    const Records records(key);
    Array<Index> firsts = match_hashes(records);
    const std::size_t collisions = sum_over(firsts, [&](std::span<Index> part) {
        records.verify(static_cast<std::size_t>(part.data() - firsts.data()), part);
        return static_cast<std::size_t>(std::ranges::count(part, kNone));
    });
    if (collisions > 0) settle_collisions(records, firsts);
    return firsts;
}

}  // namespace ludus
