#include "ludus/import/source.h"

#include <algorithm>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "sources/range.h"

namespace ludus {
namespace {

class MemorySource final : public Source {
public:
    MemorySource(std::string name, Bytes bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
    void read(std::uint64_t offset, std::span<std::byte> out) const override {
        check_range(*this, offset, out.size());
        std::ranges::copy(ByteSpan(bytes_).subspan(offset, out.size()), out.begin());
    }

private:
    std::string name_;
    Bytes bytes_;
};

class SliceSource final : public Source {
public:
    SliceSource(std::string name, SourcePtr whole, std::uint64_t offset, std::uint64_t size)
        : name_(std::move(name)), whole_(std::move(whole)), offset_(offset), size_(size) {}

    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] std::uint64_t size() const override { return size_; }
    void read(std::uint64_t offset, std::span<std::byte> out) const override {
        check_range(*this, offset, out.size());
        whole_->read(offset_ + offset, out);
    }

private:
    std::string name_;
    SourcePtr whole_;
    std::uint64_t offset_;
    std::uint64_t size_;
};

}  // namespace

void check_range(const Source& source, std::uint64_t offset, std::uint64_t size) {
    if (offset <= source.size() && size <= source.size() - offset) return;
    fail(code::kMalformedInput, {source.name()},
         fmt::format("is truncated: it has {} bytes, and {} are needed from byte {}", source.size(), size, offset));
}

std::string first_bytes(const Source& source, std::size_t count) {
    std::string head(std::min<std::uint64_t>(count, source.size()), '\0');
    source.read(0, std::as_writable_bytes(std::span(head)));
    return head;
}

Bytes Source::read_all() const {
    Bytes bytes(size());
    read(0, bytes);
    return bytes;
}

SourcePtr memory_source(std::string name, Bytes bytes) {
    return std::make_shared<MemorySource>(std::move(name), std::move(bytes));
}

SourcePtr slice_source(std::string name, SourcePtr whole, std::uint64_t offset, std::uint64_t size) {
    check_range(*whole, offset, size);
    return std::make_shared<SliceSource>(std::move(name), std::move(whole), offset, size);
}

}  // namespace ludus
