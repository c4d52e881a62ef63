// Files are opened a name at a time from the root's descriptor, following no link. A link is resolved apart, checked
// against the root, and its target opened in the same way, so nothing swapped in meanwhile can lead outside.

#include <cerrno>
#include <ctime>
#include <map>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "ludus/core/file.h"
#include "ludus/core/result.h"
#include "sources/file_tree.h"
#include "sources/paths.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

struct Root {
    fs::path path;
    Descriptor descriptor;
};

// A path with no link on it.
struct Place {
    std::shared_ptr<const Root> root;
    std::string path;
};

// The descriptor, or errno. Opening a pipe would wait for a writer, but for O_NONBLOCK.
std::expected<Descriptor, int> open_place(const Place& place) {
    std::vector<std::string_view> names = components(place.path);
    if (names.empty()) names.emplace_back(".");
    Descriptor current;
    for (const std::string_view& name : names) {
        const int mode = &name == &names.back() ? O_RDONLY | O_NONBLOCK | O_NOCTTY : O_PATH | O_DIRECTORY;
        const int folder = current.get() < 0 ? place.root->descriptor.get() : current.get();
        const int next = openat(folder, std::string(name).c_str(), mode | O_NOFOLLOW | O_CLOEXEC);
        if (next < 0) return std::unexpected(errno);
        current = Descriptor(next);
    }
    return current;
}

bool is_absence(int error) { return error == ENOENT || error == ENOTDIR || error == ELOOP || error == ENAMETOOLONG; }

[[noreturn]] void fail_to_open(const std::string& name, int error) {
    fail(code::kFileUnreadable, {name}, "cannot be read: " + std::generic_category().message(error));
}

// Opens its file for each read, so that a scene may have more files than a process has descriptors.
class DiskFile final : public TreeFile {
public:
    /// `path` may lead through links.
    DiskFile(Place place, const InputFile& file, std::string path)
        : TreeFile(file.name(), file.size(), {std::move(path), file.stamp()}), place_(std::move(place)) {}

private:
    void fetch(std::uint64_t offset, std::span<std::byte> out) const override {
        auto descriptor = open_place(place_);
        if (!descriptor && !is_absence(descriptor.error())) fail_to_open(name(), descriptor.error());
        if (descriptor) {
            const InputFile file(std::move(*descriptor), name());
            if (file.stamp() == disk_place().stamp) {
                file.read(offset, out);
                return;
            }
        }
        fail(code::kSourceChanged, {name()}, "Source changed during conversion");
    }

    Place place_;
};

EntryKind kind_of(DIR* folder, const dirent& entry) {
    unsigned type = entry.d_type;
    struct stat status{};
    if (type == DT_UNKNOWN && fstatat(dirfd(folder), entry.d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
        type = IFTODT(status.st_mode);
    }
    if (type == DT_LNK) return EntryKind::Link;
    return type == DT_DIR ? EntryKind::Folder : EntryKind::File;
}

void append_entries(const Descriptor& descriptor, std::vector<TreeEntry>& entries) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(
        fdopendir(openat(descriptor.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)), closedir);
    if (!folder) return;
    while (const dirent* entry = readdir(folder.get())) {
        const std::string name = entry->d_name;
        if (name != "." && name != "..") entries.push_back({name, kind_of(folder.get(), *entry)});
    }
}

class FolderTree final : public FileTree {
public:
    explicit FolderTree(std::span<const fs::path> paths) {
        for (const fs::path& path : paths) {
            Descriptor descriptor(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
            if (descriptor.get() < 0) fail_to_open(path.string(), errno);
            roots_.push_back(std::make_shared<const Root>(path, std::move(descriptor)));
        }
    }

    [[nodiscard]] std::shared_ptr<const TreeFile> open(const std::string& path, std::string name) const override {
        for (const auto& root : roots_) {
            Place place{root, path};
            auto descriptor = open_through_links(place, name);
            if (descriptor) {
                return std::make_shared<DiskFile>(place, InputFile(std::move(*descriptor), name),
                                                  child_of(root->path.native(), path));
            }
            if (!is_absence(descriptor.error())) fail_to_open(name, descriptor.error());
        }
        return nullptr;
    }

    [[nodiscard]] std::vector<TreeEntry> list(const std::string& folder) const override {
        std::vector<TreeEntry> entries;
        for (const auto& root : roots_) {
            Place place{root, folder};
            if (const auto descriptor = open_through_links(place, folder)) append_entries(*descriptor, entries);
        }
        return entries;
    }

    // A batch asks once for each scene of a folder, so each thread keeps its last answer while the folder stays as it
    // is. A folder that has only just changed could change again within one tick of its clock, and is listed anew.
    [[nodiscard]] std::vector<TreeEntry> licences(const std::string& folder) const override {
        constexpr std::time_t kCoarsestTickSeconds = 2;
        std::vector<FolderStamp> stamps;
        for (const auto& root : roots_) {
            struct stat status{};
            Place place{root, folder};
            if (const auto descriptor = open_through_links(place, folder)) fstat(descriptor->get(), &status);
            if (status.st_mtime >= std::time(nullptr) - kCoarsestTickSeconds) return FileTree::licences(folder);
            stamps.emplace_back(status.st_dev, status.st_ino, status.st_mtime, status.st_ctime, status.st_ctim.tv_nsec);
        }
        thread_local std::map<std::size_t, std::pair<std::vector<FolderStamp>, std::vector<TreeEntry>>> by_depth;
        auto& [known, entries] = by_depth[components(folder).size()];
        if (known != stamps) entries = FileTree::licences(folder);
        known = std::move(stamps);
        return entries;
    }

private:
    using FolderStamp = std::tuple<dev_t, ino_t, std::time_t, std::time_t, long>;

    // Moves `place` to where its links lead.
    std::expected<Descriptor, int> open_through_links(Place& place, const std::string& name) const {
        auto descriptor = open_place(place);
        if (descriptor || (descriptor.error() != ELOOP && descriptor.error() != ENOTDIR)) return descriptor;

        std::error_code error;
        const fs::path target = fs::canonical(place.root->path / place.path, error);
        if (error) return std::unexpected(error.value());
        for (const auto& root : roots_) {
            if (const auto path = path_within(target, root->path)) {
                place = {root, *path};
                return open_place(place);
            }
        }
        fail(code::kPathOutsideRoot, {name},
             "leads out of the import root through a link and was not read; to allow it, give --root a folder that "
             "holds the link's target too");
    }

    std::vector<std::shared_ptr<const Root>> roots_;
};

}  // namespace

std::shared_ptr<const FileTree> folder_tree(std::span<const fs::path> roots) {
    return std::make_shared<FolderTree>(roots);
}

}  // namespace ludus
