#include "ludus/scene/bundle_writer.h"

#include "ludus/core/parallel.h"

namespace ludus {
namespace {

// From this size on, copying an array costs more than the system call that it saves.
constexpr std::size_t kSmallBytes = std::size_t{128} << 10U;
// Small enough to be hashed and written while it is still in the cache.
constexpr std::size_t kBufferBytes = std::size_t{512} << 10U;

void pad(std::vector<std::byte>& buffer, std::uint64_t start, std::uint64_t alignment) {
    buffer.resize(layout::align_up(start + buffer.size(), alignment) - start);
}

}  // namespace

BundleWriter::BundleWriter(const OutputFile& file)
    : file_(&file), buffer_(layout::kFirstSection), pack_(buffer_.size()) {}

DataOffset BundleWriter::add_array(ByteSpan bytes) {
    if (bytes.empty()) return 0;
    if (bytes.size() >= kSmallBytes) {
        add_section(layout::kDataTag, layout::Need::Required, bytes);
        return directory_.back().offset;
    }
    pad(buffer_, written_, layout::kArrayAlignment);
    const DataOffset offset = written_ + buffer_.size();
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    if (buffer_.size() >= kBufferBytes) flush();
    return offset;
}

MeshInfo BundleWriter::add_mesh(const MeshView& mesh) {
    return {.vertex_count = static_cast<std::uint32_t>(mesh.positions.size()),
            .triangle_count = static_cast<std::uint32_t>(mesh.triangles.size()),
            .triangles = add_array(bytes_of(mesh.triangles)),
            .positions = add_array(bytes_of(mesh.positions)),
            .normals = add_array(bytes_of(mesh.normals)),
            .tangents = add_array(bytes_of(mesh.tangents)),
            .uv0 = add_array(bytes_of(mesh.uv0)),
            .uv1 = add_array(bytes_of(mesh.uv1)),
            .colors = add_array(bytes_of(mesh.colors))};
}

void BundleWriter::add_section(layout::Tag tag, layout::Need need, ByteSpan bytes) {
    close_pack();
    layout::Section section{tag, need, written_ + buffer_.size(), bytes.size()};
    if (bytes.size() < kSmallBytes) {
        section.digest = content_digest(bytes);
        buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    } else {
        flush();
        // A file takes one buffered write at a time, so the other threads hash meanwhile.
        parallel_ranges(2, bytes.size() > kDigestBlockBytes ? 1 : 2, [&](std::size_t begin, std::size_t end) {
            if (begin == 0) file_->write(section.offset, bytes);
            if (end == 2) section.digest = content_digest(bytes);
        });
        written_ += bytes.size();
    }
    directory_.push_back(section);
    pad(buffer_, written_, layout::kSectionAlignment);
    pack_ = buffer_.size();
}

std::uint64_t BundleWriter::finish(const SceneTables& tables) {
    add_section(layout::kInfoTag, layout::Need::Required, std::as_bytes(std::span(&tables.info, 1)));
    add_section(layout::kStringsTag, layout::Need::Required, bytes_of(tables.strings));
    layout::for_each_table(tables, [&](layout::Tag tag, auto rows) {
        if (!rows.empty()) add_section(tag, layout::Need::Required, bytes_of(rows));
    });

    const ByteSpan directory = bytes_of(directory_);
    const layout::Header header{.section_count = static_cast<std::uint32_t>(directory_.size()),
                                .directory = written_ + buffer_.size(),
                                .directory_digest = content_digest(directory)};
    buffer_.insert(buffer_.end(), directory.begin(), directory.end());
    file_->write(written_, buffer_);
    file_->write(0, std::as_bytes(std::span(&header, 1)));
    return header.directory + directory.size();
}

void BundleWriter::close_pack() {
    const std::uint64_t offset = written_ + pack_;
    if (const ByteSpan pack = ByteSpan(buffer_).subspan(pack_); !pack.empty()) {
        directory_.push_back({layout::kDataTag, layout::Need::Required, offset, pack.size(), content_digest(pack)});
    }
    pad(buffer_, written_, layout::kSectionAlignment);
    pack_ = buffer_.size();
}

void BundleWriter::flush() {
    close_pack();
    file_->write(written_, buffer_);
    written_ += buffer_.size();
    buffer_.clear();
    pack_ = 0;
}

}  // namespace ludus
