// The file is cut at fixed offsets, so that each piece is also a block of its digest. A piece's whole statements are
// parsed on any thread; the statement that spans a cut is put together and parsed when its turn comes.

#include "obj/stream.h"

#include <algorithm>

#include <tbb/parallel_pipeline.h>

#include "ludus/core/hash.h"
#include "ludus/core/parallel.h"
#include "obj/lines.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

// More threads than this would only wait for the consumer. A piece takes about 3 MiB.
constexpr std::size_t kMostPiecesInFlight = 16;

struct Piece {
    Array<char> buffer;
    std::string_view head;  ///< Ends a statement that began earlier. The whole piece, if no statement ends in it.
    std::string_view tail;  ///< Begins a statement that ends later.
    bool ends_statement = false;
    Block block;
};

// Whether a statement is sure to start at `offset`, whatever comes before and after `text`.
bool starts_statement(std::string_view text, std::size_t offset) {
    std::string_view before = text.substr(0, offset);
    if (!is_line_end(before.back())) return false;
    if (before.back() == '\r' && (offset == text.size() || text[offset] == '\n')) return false;
    before.remove_suffix(before.ends_with("\r\n") ? 2 : 1);
    while (!before.empty() && is_whitespace(before.back()) && !is_line_end(before.back())) before.remove_suffix(1);
    return !before.empty() && before.back() != '\\';
}

void read_piece(const Source& source, std::uint64_t offset, Piece& piece) {
    const std::size_t size = std::min(kDigestBlockBytes, source.size() - offset);
    piece.buffer.resize(size + kBlockPadding);
    source.read(offset, std::as_writable_bytes(std::span(piece.buffer).first(size)));
    std::ranges::fill(std::span(piece.buffer).last(kBlockPadding), '\n');
    const std::string_view text(piece.buffer.data(), size);

    std::size_t first = 1;
    while (first < size && !starts_statement(text, first)) ++first;
    std::size_t last = size;
    while (last > first && !starts_statement(text, last)) --last;
    piece.ends_statement = starts_statement(text, first);
    piece.head = text.substr(0, first);
    piece.tail = text.substr(last);
    parse_block(text.substr(first, last - first), piece.block);
}

}  // namespace

void stream_blocks(const Source& text, Progress& progress, const std::function<void(Block&)>& consume) {
    std::string spanning;
    Block spanning_block;
    const auto consume_spanning = [&] {
        const std::size_t size = spanning.size();
        spanning.append(kBlockPadding, '\n');
        parse_block({spanning.data(), size}, spanning_block);
        consume(spanning_block);
    };

    // Even asking for the number of threads starts TBB, which takes longer than parsing a small file.
    const bool is_one_piece = text.size() <= kDigestBlockBytes;
    std::vector<Piece> pieces(is_one_piece ? 1 : std::min(2 * thread_count(), kMostPiecesInFlight));
    const auto piece_at = [&](std::uint64_t offset) -> Piece& {
        return pieces[offset / kDigestBlockBytes % pieces.size()];
    };
    std::uint64_t next_offset = 0;
    const auto cut = [&](tbb::flow_control& flow) {
        if (next_offset >= text.size()) flow.stop();
        return std::exchange(next_offset, next_offset + kDigestBlockBytes);
    };
    const auto parse = [&](std::uint64_t offset) {
        read_piece(text, offset, piece_at(offset));
        return offset;
    };
    const auto hand_over = [&](std::uint64_t offset) {
        Piece& piece = piece_at(offset);
        progress.advance(piece.buffer.size() - kBlockPadding);
        spanning += piece.head;
        if (!piece.ends_statement) return;
        consume_spanning();
        consume(piece.block);
        spanning = piece.tail;
    };

    progress.begin("reading", text.size());
    if (is_one_piece) {
        if (text.size() > 0) hand_over(parse(0));
    } else {
        tbb::parallel_pipeline(pieces.size(),
                               tbb::make_filter<void, std::uint64_t>(tbb::filter_mode::serial_in_order, cut) &
                                   tbb::make_filter<std::uint64_t, std::uint64_t>(tbb::filter_mode::parallel, parse) &
                                   tbb::make_filter<std::uint64_t, void>(tbb::filter_mode::serial_in_order, hand_over));
    }
    spanning += '\n';
    consume_spanning();
}

}  // namespace ludus::obj
