#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "ludus/core/parallel.h"
#include "ply/body.h"
#include "text/words.h"

namespace ludus::ply {
namespace {

/// Values of one type, `stride` bytes apart.
struct Strided {
    const std::byte* first;
    std::size_t stride;
    std::size_t count;
};

template <class Number, bool IsSwapped>
Number load(const std::byte* from) {
    std::array<std::byte, sizeof(Number)> bytes;
    std::memcpy(bytes.data(), from, sizeof bytes);
    if constexpr (IsSwapped) std::ranges::reverse(bytes);
    return std::bit_cast<Number>(bytes);
}

/// Calls `take` with each value's index and the value. Type and byte order are settled outside the loop, and all else
/// is passed by value, so that the loop is a load and a store.
template <class Take>
[[gnu::flatten]] void gather(Format format, Type type, Strided values, Take take) {
    visit_type(type, [=]<class Number>(Number /*zero*/) {
        const auto [first, stride, count] = values;
        if ((format == Format::BigEndian) == (std::endian::native == std::endian::big)) {
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) take(i, load<Number, false>(first + i * stride));
        } else {
            for (std::size_t i = 0; i < count; ++i) take(i, load<Number, true>(first + i * stride));
        }
    });
}

/// Reads an element's bytes from front to back, a block at a time.
class Cursor {
public:
    Cursor(const Body& body, const Element& element, std::uint64_t offset, std::size_t block_bytes)
        : body_(&body), element_(&element), offset_(offset), block_bytes_(block_bytes) {}

    [[nodiscard]] std::uint64_t offset() const { return offset_; }

    Strided take(Type type, std::size_t count) {
        const std::size_t size = size_of(type);
        if (size * count > unread_.size()) refill(size * count);
        const Strided values{unread_.data(), size, count};
        unread_ = unread_.subspan(size * count);
        offset_ += size * count;
        return values;
    }

    /// How many values the property has in this record.
    std::uint32_t take_length(const Property& property) {
        std::uint32_t length = 1;
        if (property.length_type) {
            gather(body_->header.format, *property.length_type, take(*property.length_type, 1),
                   [&](std::size_t /*index*/, auto value) { length = to_whole(value); });
        }
        return length;
    }

private:
    void refill(std::size_t least) {
        const std::uint64_t left = body_->source.size() - offset_;
        if (least > left) refuse_truncated(body_->source, *element_);
        block_.resize(std::clamp<std::uint64_t>(block_bytes_, least, left));
        body_->source.read(offset_, block_);
        body_->progress.advance(0);
        unread_ = block_;
    }

    const Body* body_;
    const Element* element_;
    std::uint64_t offset_;  ///< Of `unread_` in the file.
    std::size_t block_bytes_;
    Bytes block_;
    ByteSpan unread_;
};

/// Where a property's values lie in a record.
struct Field {
    std::size_t offset = 0;
    std::uint32_t length = 1;
};

struct Layout {
    std::vector<Field> fields;
    std::size_t bytes = 0;
};

class ElementReader {
public:
    ElementReader(const Body& body, std::size_t index, std::uint64_t offset)
        : body_(&body), element_(&body.header.elements[index]), columns_(body.columns[index]), offset_(offset) {}

    /// Returns where the element ends.
    [[nodiscard]] std::uint64_t read() const {
        const Layout layout = first_layout();
        return read_uniform(layout) ? offset_ + layout.bytes * element_->count : read_one_by_one();
    }

private:
    [[nodiscard]] Layout first_layout() const {
        constexpr std::size_t kUsualRecordBytes = 256;
        Cursor cursor(*body_, *element_, offset_, kUsualRecordBytes);
        Layout layout;
        for (const Property& property : element_->properties) {
            const std::uint32_t length = cursor.take_length(property);
            layout.fields.push_back({cursor.offset() - offset_, length});
            cursor.take(property.type, length);
        }
        layout.bytes = cursor.offset() - offset_;
        return layout;
    }

    /// Nearly always, all records are laid out like the first. Each then has a known place in the file and in the
    /// columns, so blocks are read in parallel and converted a column at a time. Returns false if one differs.
    [[nodiscard]] bool read_uniform(const Layout& layout) const {
        if (element_->count > (body_->source.size() - offset_) / layout.bytes) return false;
        for (std::size_t p = 0; p < columns_.size(); ++p) {
            if (columns_[p].lists == nullptr) continue;
            columns_[p].lists->common_length = layout.fields[p].length;
            columns_[p].lists->extend(layout.fields[p].length * element_->count);
        }
        std::atomic<bool> is_uniform = true;
        parallel_ranges(element_->count, 1 + kBlockBytes / layout.bytes, [&](std::size_t begin, std::size_t end) {
            if (!is_uniform) return;
            Bytes block((end - begin) * layout.bytes);
            body_->source.read(offset_ + begin * layout.bytes, block);
            for (std::size_t p = 0; p < columns_.size(); ++p) {
                const Field& field = layout.fields[p];
                if (!read_column(p, field.length, {block.data() + field.offset, layout.bytes, end - begin}, begin)) {
                    is_uniform = false;
                }
            }
            body_->progress.advance(block.size());
        });
        return is_uniform;
    }

    /// Returns false if a list does not have `length` items.
    [[nodiscard]] bool read_column(std::size_t index, std::uint32_t length, Strided values, std::size_t record) const {
        const Format format = body_->header.format;
        const Property& property = element_->properties[index];
        const Column column = columns_[index];
        if (column.values != nullptr) {
            gather(format, property.type, values, [=](std::size_t i, auto value) { column.store(record + i, value); });
        }
        for (std::size_t item = 0; column.lists != nullptr && item < length; ++item) {
            std::uint32_t* out = &column.lists->items()[record * length + item];
            const bool as_float = column.lists->holds_floats;
            gather(format, property.type, {values.first + item * size_of(property.type), values.stride, values.count},
                   [=](std::size_t i, auto value) { out[i * length] = to_item(value, as_float); });
        }
        std::uint32_t differences = 0;
        if (property.length_type) {
            values.first -= size_of(*property.length_type);
            gather(format, *property.length_type, values,
                   [&](std::size_t /*index*/, auto value) { differences |= to_whole(value) ^ length; });
        }
        return differences == 0;
    }

    [[nodiscard]] std::uint64_t read_one_by_one() const {
        for (const Column& column : columns_) {
            if (column.lists == nullptr) continue;
            column.lists->item_count = 0;
            column.lists->lengths.resize(element_->count);
        }
        Cursor cursor(*body_, *element_, offset_, kBlockBytes);
        for (std::size_t record = 0; record < element_->count; ++record) {
            for (std::size_t p = 0; p < columns_.size(); ++p) read_property(cursor, p, record);
        }
        return cursor.offset();
    }

    void read_property(Cursor& cursor, std::size_t index, std::size_t record) const {
        const Property& property = element_->properties[index];
        const Column& column = columns_[index];
        const std::uint32_t length = cursor.take_length(property);
        const Strided values = cursor.take(property.type, length);
        if (column.values != nullptr) {
            gather(body_->header.format, property.type, values,
                   [&](std::size_t /*index*/, auto value) { column.store(record, value); });
        } else if (column.lists != nullptr) {
            column.lists->lengths[record] = length;
            const auto out = column.lists->extend(length);
            gather(body_->header.format, property.type, values,
                   [&](std::size_t i, auto value) { out[i] = to_item(value, column.lists->holds_floats); });
        }
    }

    const Body* body_;
    const Element* element_;
    std::span<const Column> columns_;
    std::uint64_t offset_;
};

}  // namespace

void read_binary(const Body& body) {
    std::uint64_t offset = body.header.bytes;
    for (std::size_t i = 0; i < body.header.elements.size(); ++i) offset = ElementReader(body, i, offset).read();

    Bytes tail(std::min<std::uint64_t>(body.source.size() - offset, kBlockBytes));
    body.source.read(offset, tail);
    if (!trimmed(as_text(tail)).empty()) warn_of_surplus(body);
}

}  // namespace ludus::ply
