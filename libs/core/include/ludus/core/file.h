#pragma once

// Files by descriptor. Everything here throws a Failure that names the file and gives the system's reason.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "ludus/core/array.h"

namespace ludus {

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    ~Descriptor();

    [[nodiscard]] int get() const { return number_; }

private:
    int number_;
};

/// What the file system knows of a file's content without reading it.
struct FileStamp {
    std::uint64_t size = 0;
    std::int64_t modified_ns = 0;
    std::int64_t changed_ns = 0;  ///< Unlike the time of modification, no program can set it back.
    std::uint64_t inode = 0;
    bool operator==(const FileStamp&) const = default;
};

/// A regular file, read in blocks from any thread.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path) : InputFile(path, path.string()) {}
    /// `name` stands for the file in messages.
    InputFile(const std::filesystem::path& path, const std::string& name);
    InputFile(Descriptor descriptor, std::string name);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// As it was when the file was opened.
    [[nodiscard]] const FileStamp& stamp() const { return stamp_; }
    [[nodiscard]] std::uint64_t size() const { return stamp_.size; }

    /// Fills `out` whole. A file that has shrunk gives SOURCE_CHANGED.
    void read(std::uint64_t offset, std::span<std::byte> out) const;
    [[nodiscard]] Bytes read_all() const;
    /// The whole file, read-only and page-aligned, mapped for as long as the pointer lives. Null for an empty file.
    [[nodiscard]] std::shared_ptr<const std::byte> map() const;

private:
    Descriptor descriptor_;
    std::string name_;
    FileStamp stamp_;
};

/// A file that appears whole or not at all: until commit(), an earlier file at the path is untouched, and if the
/// process dies nothing is left behind.
class OutputFile {
public:
    /// The folder must exist. Fails at once if the path cannot be written.
    explicit OutputFile(std::filesystem::path path);
    /// A file that lives in memory and is never committed, only read back.
    [[nodiscard]] static OutputFile in_memory(const std::string& name);

    OutputFile(OutputFile&& other) noexcept;
    OutputFile& operator=(OutputFile&&) = delete;
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// Thread-safe for ranges that do not overlap.
    void write(std::uint64_t offset, ByteSpan bytes) const;
    /// Writes after the bytes of the earlier appends. Unbuffered.
    void append(ByteSpan bytes);
    [[nodiscard]] InputFile read_back() const;
    void commit();

private:
    OutputFile(std::filesystem::path path, Descriptor descriptor);

    std::filesystem::path path_;
    std::filesystem::path temporary_;  ///< Empty while the file has no name.
    Descriptor descriptor_;
    std::uint64_t appended_ = 0;
};

/// Writes a whole file through an OutputFile.
void write_file(const std::filesystem::path& path, ByteSpan bytes);

}  // namespace ludus
