#include "history.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include "ludus/core/durable.h"
#include "ludus/project/project.h"
#include "ludus/project/saves.h"

namespace ludus::project {
namespace {

namespace fs = std::filesystem;

/// Texts of a World, as files named by rising numbers.
class Stack {
public:
    Stack(const fs::path& world, std::string_view name)
        : history_(world.parent_path() / ".ludus-history"), folder_(history_ / world.filename() / name) {
        std::error_code absent;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
            const std::string file = entry.path().filename();
            std::uint64_t number = 0;
            std::from_chars(file.data(), file.data() + file.size(), number);
            if (file == std::to_string(number)) numbers_.push_back(number);
        }
        std::ranges::sort(numbers_);
    }

    [[nodiscard]] bool empty() const { return numbers_.empty(); }
    [[nodiscard]] fs::path top() const { return file(numbers_.back()); }

    void push(ByteSpan text) {
        make_folders_durably(folder_);
        if (const fs::path rule = history_ / ".gitignore"; !exists(rule))
            write_file(rule, bytes_of(std::string_view("*\n")));
        numbers_.push_back(empty() ? 1 : numbers_.back() + 1);
        write_file(top(), text);
        keep_last(kKeptSaves);
    }

    void keep_last(std::size_t count) {
        for (; numbers_.size() > count; numbers_.erase(numbers_.begin())) remove(file(numbers_.front()));
    }

private:
    [[nodiscard]] fs::path file(std::uint64_t number) const { return folder_ / std::to_string(number); }

    fs::path history_;
    fs::path folder_;
    std::vector<std::uint64_t> numbers_;
};

// The present text is on the disk before it is replaced, so a crash can only leave one text twice.
Result<bool> step(const fs::path& path, std::string_view from, std::string_view to) {
    return guarded([&] {
        const fs::path world = world_file(path);
        const FolderLock lock(world.parent_path());
        const Bytes present = InputFile(world).read_all();
        const Stack source(world, from);
        if (source.empty()) return false;
        Stack other(world, to);
        other.push(present);
        sync_to_disk(other.top());
        sync_to_disk(other.top().parent_path());
        lock.write_durably(world.filename(), InputFile(source.top()).read_all());
        return remove(source.top());
    });
}

}  // namespace

void remember_save(const fs::path& world, ByteSpan replaced) {
    Stack(world, "undo").push(replaced);
    Stack(world, "redo").keep_last(0);
}

Result<bool> undo_save(const fs::path& world) { return step(world, "undo", "redo"); }
Result<bool> redo_save(const fs::path& world) { return step(world, "redo", "undo"); }

}  // namespace ludus::project
