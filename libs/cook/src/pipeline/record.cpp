// A record is its fields as they lie in memory, after their checksum. Only the build that wrote it reads it.

#include "pipeline/record.h"

#include <algorithm>
#include <cstring>

#include <link.h>

namespace ludus {
namespace {

class Writer {
public:
    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void operator()(const Plain& value) {
        bytes += as_text(std::as_bytes(std::span(&value, 1)));
    }
    void operator()(const std::string& text) {
        (*this)(text.size());
        bytes += text;
    }
    void operator()(const Lookup& lookup) {
        (*this)(lookup.reference);
        (*this)(lookup.folder);
    }
    void operator()(const DiskPlace& place) {
        (*this)(place.path);
        (*this)(place.stamp);
    }
    template <class Row>
    void operator()(const std::vector<Row>& rows) {
        (*this)(rows.size());
        for (const Row& row : rows) (*this)(row);
    }

    std::string bytes;
};

class Reader {
public:
    explicit Reader(ByteSpan bytes) : rest_(bytes) {}

    template <class Plain>
        requires std::is_trivially_copyable_v<Plain>
    void operator()(Plain& value) {
        std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    }
    void operator()(std::string& text) { text = as_text(take(next<std::size_t>())); }
    void operator()(Lookup& lookup) { lookup = {next<std::string>(), next<std::string>()}; }
    void operator()(DiskPlace& place) { place = {next<std::string>(), next<FileStamp>()}; }
    template <class Row>
    void operator()(std::vector<Row>& rows) {
        for (auto count = next<std::size_t>(); count > 0; --count) rows.push_back(next<Row>());
    }

    template <class Value>
    Value next() {
        Value value{};
        (*this)(value);
        return value;
    }
    [[nodiscard]] ByteSpan rest() const { return rest_; }

private:
    ByteSpan take(std::size_t count) {
        if (count > rest_.size()) fail(code::kMalformedInput, {}, "the record is cut short");
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }

    ByteSpan rest_;
};

void for_each_field(auto& record, auto& visit) {
    auto& [options, lookups, answers, inputs, outputs, images, outcome] = record;
    [&](auto&... fields) { (visit(fields), ...); }(options, lookups, answers, inputs, outputs, images, outcome);
}

// A version number would miss a rebuild, and another release of a decoder.
std::vector<DiskPlace> program_files() {
    std::vector<std::string> paths{"/proc/self/exe"};
    const auto add_library = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        if (library->dlpi_name[0] == '/')
            static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
    };
    dl_iterate_phdr(add_library, &paths);
    std::vector<DiskPlace> files(paths.size());
    std::ranges::transform(paths, files.begin(),
                           [](const std::string& path) { return DiskPlace{path, InputFile(path).stamp()}; });
    return files;
}

// The files that this process started with are looked at once, and not for each scene of a batch.
bool is_unchanged(const DiskPlace& file) {
    static const std::vector<DiskPlace> program = program_files();
    const auto known = std::ranges::find(program, file.path, &DiskPlace::path);
    return (known != program.end() ? known->stamp : InputFile(file.path).stamp()) == file.stamp;
}

}  // namespace

std::optional<CookRecord> read_record(const std::filesystem::path& folder) {
    // The first exception of a process takes a millisecond, and a first cook has no record.
    if (std::error_code ignored; !exists(folder / kRecordFile, ignored)) return std::nullopt;
    const auto read = [&]() -> std::optional<CookRecord> {
        const Bytes bytes = InputFile(folder / kRecordFile).read_all();
        Reader reader(bytes);
        const auto checksum = reader.next<Digest>();
        if (checksum != hash_block(reader.rest())) return std::nullopt;
        if (!std::ranges::all_of(reader.next<std::vector<DiskPlace>>(), is_unchanged)) return std::nullopt;
        CookRecord record;
        for_each_field(record, reader);
        return record;
    };
    return guarded(read).value_or(std::nullopt);
}

void write_record(const std::filesystem::path& folder, const CookRecord& record) {
    std::ignore = guarded([&] {
        // Taken once, since a library may be replaced on disk while a long batch runs the old one.
        static const std::vector<DiskPlace> program = program_files();
        Writer content;
        content(program);
        for_each_field(record, content);
        Writer checksum;
        checksum(hash_block(bytes_of(content.bytes)));
        write_file(folder / kRecordFile, bytes_of(checksum.bytes + content.bytes));
    });
}

}  // namespace ludus
