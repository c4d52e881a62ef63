#pragma once

// Files that outlast a power cut, and folders that programs take turns at. Everything here throws WRITE_FAILED.

#include "ludus/core/file.h"

namespace ludus {

/// Waits until a file's content, or a folder's list of names, is on the disk.
void sync_to_disk(const std::filesystem::path& path);

/// Makes a folder and those above it, where they are not there.
void make_folders_durably(const std::filesystem::path& path);

/// Gives a file, or a folder whose files are synced, its final name. After any crash, `target` is the old or the new.
void rename_durably(const std::filesystem::path& staged, const std::filesystem::path& target);

/// Holds a folder against every other FolderLock, of any process or thread. It ends with its process.
class FolderLock {
public:
    /// Waits for its turn.
    explicit FolderLock(const std::filesystem::path& folder);

    /// Writes or replaces a file of the folder, whole or not at all, and keeps its permissions. A kill may leave one
    /// hidden file behind, which the next write takes over.
    void write_durably(const std::filesystem::path& name, ByteSpan bytes) const;

private:
    std::filesystem::path folder_;
    Descriptor descriptor_;
};

}  // namespace ludus
