// A .zip as a tree. Nothing is unpacked to disk, so a member's name or kind cannot lead anywhere.

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "ludus/core/file.h"
#include "ludus/core/result.h"
#include "sources/file_tree.h"
#include "sources/inflation.h"
#include "sources/libzip.h"
#include "sources/paths.h"

namespace ludus {
namespace {

class Archive {
public:
    explicit Archive(const std::filesystem::path& path)
        : path_(std::filesystem::absolute(path)), name_(path.filename()), stamp_(InputFile(path).stamp()) {
        int number = 0;
        zip_.reset(libzip().open(path.c_str(), ZIP_RDONLY, &number));
        if (zip_) return;
        zip_error_t error;
        libzip().error_init_with_code(&error, number);
        const std::string cause = libzip().error_strerror(&error);
        libzip().error_fini(&error);
        fail(code::kMalformedInput, {name_}, "the archive is truncated or damaged: " + cause);
    }

    [[nodiscard]] std::vector<zip_stat_t> members() const {
        std::vector<zip_stat_t> members(static_cast<std::size_t>(libzip().get_num_entries(zip_.get(), 0)));
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (libzip().stat_index(zip_.get(), i, 0, &members[i]) != 0)
                fail_to_unpack(name_, libzip().strerror(zip_.get()));
        }
        return members;
    }

    /// Fills `out` with the start of a member.
    void unpack(const zip_stat_t& member, const std::string& name, std::span<std::byte> out) const {
        if (out.size() < member.size || member.comp_method != ZIP_CM_DEFLATE) {
            read(member, 0, name, out);
            return;
        }
        // libdeflate is faster than libzip's zlib and needs no lock, but unpacks only all or nothing.
        Bytes compressed(std::min<std::uint64_t>(member.comp_size, size()));
        read(member, ZIP_FL_COMPRESSED, name, compressed);
        if (!inflate_exactly(compressed, out, member.crc)) fail_to_unpack(name, "its data is damaged");
    }

    void check_unchanged() const {
        const auto stamp = guarded([&] { return InputFile(path_).stamp(); });
        if (stamp != stamp_) fail(code::kSourceChanged, {name_}, "Source changed during conversion");
    }

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint64_t size() const { return stamp_.size; }
    [[nodiscard]] DiskPlace place() const { return {path_, stamp_}; }

private:
    void read(const zip_stat_t& member, zip_flags_t flags, const std::string& name, std::span<std::byte> out) const {
        const std::scoped_lock lock(mutex_);
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
            libzip().fopen_index(zip_.get(), member.index, flags), libzip().fclose);
        if (!file) fail_to_unpack(name, libzip().strerror(zip_.get()));
        const zip_int64_t count = libzip().fread(file.get(), out.data(), out.size());
        // libzip verifies the checksum once it is asked to read past the end.
        char beyond = 0;
        const zip_int64_t excess = out.size() == member.size ? libzip().fread(file.get(), &beyond, 1) : 0;
        if (count < 0 || excess < 0) fail_to_unpack(name, libzip().file_strerror(file.get()));
        if (count != std::ssize(out) || excess != 0) fail_to_unpack(name, "its size is not the declared one");
    }

    [[noreturn]] void fail_to_unpack(const std::string& name, const std::string& cause) const {
        check_unchanged();
        fail(code::kMalformedInput, {name}, "cannot be unpacked from the archive: " + cause);
    }

    std::filesystem::path path_;
    std::string name_;
    FileStamp stamp_;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, libzip().discard};
    mutable std::mutex mutex_;  ///< libzip serves one thread an archive.
};

// Reading from the start unpacks straight into the reader's buffer, which is how images are read. Reading from
// anywhere else needs the whole member, which is then kept.
class Member final : public TreeFile {
public:
    Member(std::shared_ptr<const Archive> archive, const zip_stat_t& member, std::string name)
        : TreeFile(std::move(name), member.size, archive->place()), archive_(std::move(archive)), member_(member) {}

private:
    void fetch(std::uint64_t offset, std::span<std::byte> out) const override {
        if (out.empty()) {
            archive_->check_unchanged();
        } else if (offset == 0 && !is_kept_) {
            archive_->unpack(member_, name(), out);
        } else {
            std::ranges::copy(whole().subspan(offset, out.size()), out.begin());
        }
    }

    ByteSpan whole() const {
        const std::scoped_lock lock(whole_mutex_);
        if (!is_kept_) {
            Bytes bytes(size());
            archive_->unpack(member_, name(), bytes);
            whole_ = std::move(bytes);
            is_kept_ = true;
        }
        return whole_;
    }

    std::shared_ptr<const Archive> archive_;
    zip_stat_t member_;
    mutable std::mutex whole_mutex_;
    mutable Bytes whole_;
    mutable std::atomic<bool> is_kept_ = false;
};

class ZipTree final : public FileTree {
public:
    explicit ZipTree(const std::filesystem::path& path) : archive_(std::make_shared<Archive>(path)) {
        // The limit is on the sum, since members can be made to overlap.
        std::uint64_t allowed = max_inflated_size(archive_->size());
        for (const zip_stat_t& member : archive_->members()) {
            if (member.size > allowed) refuse_inflation(archive_->name());
            allowed -= member.size;
            add(member);
        }
    }

    [[nodiscard]] std::shared_ptr<const TreeFile> open(const std::string& path, std::string name) const override {
        const auto found = members_.find(path);
        return found == members_.end() ? nullptr : std::make_shared<Member>(archive_, found->second, std::move(name));
    }

    [[nodiscard]] std::vector<TreeEntry> list(const std::string& folder) const override {
        const auto found = folders_.find(folder);
        if (found == folders_.end()) return {};
        return {found->second.begin(), found->second.end()};
    }

private:
    void add(const zip_stat_t& member) {
        // Linux's PATH_MAX. It bounds the work of recording each folder on the way.
        constexpr std::size_t kMaxPathBytes = 4096;
        std::string spelling = member.name;
        std::ranges::replace(spelling, '\\', '/');
        const std::optional<std::string> path = normal_path(spelling);
        if (!path || spelling.ends_with('/') || spelling.size() > kMaxPathBytes) return;

        members_.insert_or_assign(*path, member);
        EntryKind kind = EntryKind::File;
        for (std::string_view rest = *path; !rest.empty(); rest = parent_of(rest)) {
            if (!folders_[std::string(parent_of(rest))].emplace(std::string(file_name_of(rest)), kind).second) break;
            kind = EntryKind::Folder;
        }
    }

    std::shared_ptr<const Archive> archive_;
    std::map<std::string, zip_stat_t> members_;
    std::map<std::string, std::set<TreeEntry>> folders_;
};

}  // namespace

std::shared_ptr<const FileTree> zip_tree(const std::filesystem::path& archive) {
    return std::make_shared<ZipTree>(archive);
}

}  // namespace ludus
