#include "sources/tree_index.h"

#include <algorithm>
#include <utility>

#include "sources/paths.h"

namespace ludus {

// macOS puts a "._" twin of each file under __MACOSX in the archives that it makes.
bool is_hidden(std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; }

const TreeIndex::Listing& TreeIndex::listing(const std::string& folder) {
    if (const auto found = listings_.find(folder); found != listings_.end()) return found->second;
    std::vector<TreeEntry> entries = tree_->list(folder);
    std::ranges::sort(entries);
    entries.erase(std::ranges::unique(entries, {}, &TreeEntry::name).begin(), entries.end());
    Listing& listing = listings_[folder];
    for (const TreeEntry& entry : entries) listing.emplace(folded(entry.name), entry);
    return listing;
}

std::vector<std::string> TreeIndex::spelled_like(std::string_view path) {
    // Links that differ in case and lead to their own folder would double the matches at each step.
    constexpr std::size_t kMaxMatches = 64;
    const std::vector<std::string_view> names = components(path);
    if (names.empty()) return {};
    std::vector<std::string> matches = {""};
    for (const std::string_view& name : names) {
        const EntryKind unwanted = &name == &names.back() ? EntryKind::Folder : EntryKind::File;
        for (const std::string& folder : std::exchange(matches, {})) {
            const auto [first, last] = listing(folder).equal_range(folded(name));
            for (auto match = first; match != last && matches.size() < kMaxMatches; ++match) {
                if (match->second.kind != unwanted) matches.push_back(child_of(folder, match->second.name));
            }
        }
    }
    return matches;
}

void TreeIndex::descend(const std::function<bool(std::vector<std::string>&)>& visit) {
    std::size_t seen = 0;
    std::vector<std::string> folders = {""};
    while (!folders.empty() && seen < kMaxSearchedEntries) {
        std::vector<std::string> files;
        for (const std::string& folder : std::exchange(folders, {})) {
            for (const auto& [key, entry] : listing(folder)) {
                ++seen;
                if (is_hidden(entry.name)) continue;
                (entry.kind == EntryKind::Folder ? folders : files).push_back(child_of(folder, entry.name));
            }
        }
        if (visit(files)) return;
    }
}

std::vector<std::string> TreeIndex::named_like(std::string_view name) {
    if (!by_name_) {
        auto& by_name = by_name_.emplace();
        descend([&](std::vector<std::string>& files) {
            for (std::string& path : files) by_name[folded(file_name_of(path))].push_back(std::move(path));
            return false;
        });
    }
    const auto found = by_name_->find(folded(name));
    return found == by_name_->end() ? std::vector<std::string>() : found->second;
}

std::vector<std::string> TreeIndex::topmost(const std::function<bool(const std::string&)>& wanted) {
    std::vector<std::string> found;
    descend([&](std::vector<std::string>& files) {
        std::ranges::copy_if(files, std::back_inserter(found), wanted);
        return !found.empty();
    });
    return found;
}

}  // namespace ludus
