#include "ludus/import/resolver.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "sources/entry.h"
#include "sources/paths.h"
#include "sources/reference.h"
#include "sources/tree_index.h"
#include "text/text_source.h"

namespace ludus {
namespace {

// Linux's PATH_MAX. It bounds the search by suffixes, and the length of messages.
constexpr std::size_t kMaxReferenceBytes = 4096;

constexpr std::string_view kRootRemedy = "to allow it, give --root a folder that holds both the scene and that file";

// A wrong guess at one of these spoils only the looks, and comes with a warning.
bool may_be_guessed(std::string_view path) {
    return has_extension(path, {".mtl", ".png", ".jpg", ".jpeg", ".tga", ".webp", ".exr", ".hdr", ".pfm", ".bmp"});
}

// How many names two paths share at their ends.
std::size_t shared_suffix(std::string_view first, std::string_view second) {
    const std::vector<std::string_view> left = components(first);
    const std::vector<std::string_view> right = components(second);
    const auto same = [](std::string_view one, std::string_view other) { return folded(one) == folded(other); };
    const auto differing = std::ranges::mismatch(std::views::reverse(left), std::views::reverse(right), same);
    return static_cast<std::size_t>(differing.in1 - left.rbegin());
}

struct Answer {
    std::string text;  ///< The file's name and the repairs, or the cause of the failure.
    bool is_gap = false;
};

}  // namespace

// Its searches throw failures whose messages lack a subject, which find() supplies.
struct Resolver::State {
    explicit State(EntryPoint entry_point) : start(std::move(entry_point)), index(start.tree) {}

    [[nodiscard]] std::string name_of(const std::string& path) const {
        const std::string_view folder = parent_of(start.path);
        return folder.empty() ? path : std::filesystem::path(path).lexically_relative(folder).string();
    }

    SourcePtr open_exactly(const std::string& path) {
        if (path.empty() || path.contains('\0')) return nullptr;
        std::string name = as_utf8(name_of(path));
        if (const auto found = files.find(name); found != files.end()) return found->second;
        auto file = start.tree->open(path, name);
        if (file) files.emplace(std::move(name), file);
        return file;
    }

    SourcePtr open_only_one(std::vector<std::string> paths) {
        if (paths.size() <= 1) return paths.empty() ? nullptr : open_exactly(paths.front());
        for (std::string& path : paths) path = name_of(path);
        fail(code::kFileUnreadable, {},
             fmt::format("could mean any of {}; spell it as one of them", quoted_list(paths)));
    }

    SourcePtr open_in_any_case(const std::string& path) {
        const SourcePtr file = open_exactly(path);
        return file ? file : open_only_one(index.spelled_like(path));
    }

    // The file under the root that shares the most of the end of a path that leads nowhere. Among equals, one that
    // the end leads to from `folder` wins.
    SourcePtr open_by_suffix(const std::string& path, const std::string& folder) {
        const std::vector<std::string_view> names = components(path);
        std::string suffix;
        std::vector<std::string> suffixes;
        for (auto name = names.rbegin(); name != names.rend() && *name != ".."; ++name) {
            suffix = suffix.empty() ? std::string(*name) : child_of(*name, suffix);
            suffixes.push_back(suffix);
        }
        for (const std::string& longest : std::views::reverse(suffixes)) {
            if (SourcePtr file = open_in_any_case(child_of(folder, longest))) return file;
            if (SourcePtr file = open_in_any_case(longest)) return file;
        }
        std::vector<std::string> namesakes = index.named_like(file_name_of(path));
        std::size_t most = 0;
        for (const std::string& namesake : namesakes) most = std::max(most, shared_suffix(namesake, path));
        std::erase_if(namesakes, [&](const std::string& namesake) { return shared_suffix(namesake, path) < most; });
        return open_only_one(std::move(namesakes));
    }

    SourcePtr find_absolute(const std::string& path, const std::string& folder) {
        const auto inside = path_within(std::filesystem::path(path).lexically_normal(), start.root);
        if (SourcePtr file = inside ? open_exactly(*inside) : nullptr) return file;
        if (SourcePtr file = open_by_suffix(path, folder)) return file;
        fail(code::kPathOutsideRoot, {},
             fmt::format("is an absolute path, and no file of that name is in the import root; copy it there or, {}",
                         kRootRemedy));
    }

    // A path may climb out of the root and come back in.
    [[nodiscard]] std::optional<std::string> inside_root(const std::string& path) const {
        return normal_path(path).or_else([&] {
            return start.root.empty() ? std::nullopt : path_within((start.root / path).lexically_normal(), start.root);
        });
    }

    SourcePtr find(std::string_view text, const std::string& folder, const Location& where, Diagnostics& log) {
        const std::optional<std::string> literal =
            text.starts_with('/') ? std::nullopt : inside_root(child_of(folder, text));
        if (SourcePtr file = literal ? open_exactly(*literal) : nullptr) return file;

        const auto [kind, path] = parse_reference(text);
        if (kind == Reference::Kind::Remote) {
            fail(code::kFileUnreadable, {}, "is remote, and nothing is fetched; save it beside the scene");
        }
        if (kind == Reference::Kind::Absolute) {
            SourcePtr file = find_absolute(path, folder);
            log.info(code::kPathRepaired, where,
                     "an absolute path was matched by its end to a file in the import root");
            return file;
        }

        const std::optional<std::string> inside = inside_root(child_of(folder, path));
        SourcePtr file = inside ? open_in_any_case(*inside) : nullptr;
        if (inside && !file) file = open_in_any_case(normal_path(percent_decoded(*inside)).value_or(""));
        if (file) {
            log.info(code::kPathRepaired, where,
                     "a file name's slashes, quotes, letter case or encoding were put right");
            return file;
        }

        const std::string cause =
            inside ? "was not found" : fmt::format("lies outside the import root and was not read; {}", kRootRemedy);
        if (may_be_guessed(path)) file = guarded([&] { return open_by_suffix(path, folder); }).value_or(nullptr);
        if (!file) fail(inside ? code::kFileUnreadable : code::kPathOutsideRoot, {}, cause);
        log.warn(code::kPathRepaired, where,
                 fmt::format("'{}' stands in for '{}', which {}", file->name(), path, cause));
        return file;
    }

    // A search, whose outcome is kept for survey().
    Result<SourcePtr> ask(Lookup lookup, const Location& where, Diagnostics& log) {
        Diagnostics repairs;
        const std::scoped_lock lock(mutex);
        Result<SourcePtr> file = guarded([&] { return find(lookup.reference, lookup.folder, where, repairs); });
        Answer answer{file ? (*file)->name() : file.error().message, !file || repairs.has(Severity::Warning)};
        for (const Diagnostic& repair : repairs.entries()) answer.text += '\0' + repair.message;
        answers.try_emplace(std::move(lookup), std::move(answer));
        log.append(repairs);
        return file;
    }

    [[nodiscard]] std::string nearest_folder(const Lookup& lookup) const {
        const std::string path =
            inside_root(child_of(lookup.folder, parse_reference(lookup.reference).path)).value_or("");
        std::string_view folder = parent_of(path);
        std::error_code ignored;
        while (!folder.empty() && !is_directory(start.root / folder, ignored)) folder = parent_of(folder);
        return folder.empty() ? start.root : start.root / folder;
    }

    SourcePtr open_entry() {
        SourcePtr file = open_exactly(start.path);
        if (!file) fail(code::kFileUnreadable, {start.path}, "was not found");
        return file;
    }

    EntryPoint start;
    SourcePtr entry;
    std::mutex mutex;
    TreeIndex index;
    std::map<std::string, std::shared_ptr<const TreeFile>> files;  ///< By name.
    std::map<Lookup, Answer> answers;
};

Resolver::Resolver(std::unique_ptr<State> state) : state_(std::move(state)) {}
Resolver::Resolver(Resolver&& other) noexcept = default;
Resolver& Resolver::operator=(Resolver&& other) noexcept = default;
Resolver::~Resolver() = default;

Result<Resolver> Resolver::open(const std::filesystem::path& entry, const std::filesystem::path& root) {
    return guarded([&] {
        auto state = std::make_unique<State>(find_entry_point(entry, root));
        state->entry = inflate_if_gzip(state->open_entry());
        return Resolver(std::move(state));
    });
}

SourcePtr Resolver::entry() const { return state_->entry; }

Result<SourcePtr> Resolver::find(std::string_view reference, const Source& base, const Location& where,
                                 Diagnostics& log) {
    const auto search = [&] {
        if (reference.size() > kMaxReferenceBytes) fail(code::kLimitExceeded, {}, "is too long for a file name");
        const std::string base_path = child_of(parent_of(state_->start.path), base.name());
        return unwrap(
            state_->ask({std::string(reference), normal_path(parent_of(base_path)).value_or("")}, where, log));
    };
    return guarded(search).transform_error([&](Diagnostic fault) {
        fault.location = where;
        fault.message = fmt::format("'{}' {}", as_utf8(reference.substr(0, kMaxReferenceBytes)), fault.message);
        return fault;
    });
}

SourcePtr Resolver::licence() {
    const std::scoped_lock lock(state_->mutex);
    for (std::string_view path = state_->start.path; !path.empty(); path = parent_of(path)) {
        const std::string folder(parent_of(path));
        for (const TreeEntry& entry : state_->start.tree->licences(folder)) {
            const auto file = guarded([&] { return state_->open_exactly(child_of(folder, entry.name)); });
            if (file && *file) return *file;
        }
    }
    return nullptr;
}

std::vector<Input> Resolver::inputs() {
    std::vector<std::shared_ptr<const TreeFile>> files;
    {
        const std::scoped_lock lock(state_->mutex);
        for (const auto& [name, file] : state_->files) files.push_back(file);
    }
    std::vector<Input> inputs(files.size());
    // A small asset's few files start no thread, and a large file's blocks are hashed in parallel anyway.
    constexpr std::size_t kFilesPerTask = 16;
    parallel_ranges(files.size(), kFilesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) inputs[i] = {files[i]->name(), files[i]->size(), files[i]->digest()};
    });
    return inputs;
}

Survey Resolver::survey() {
    const std::scoped_lock lock(state_->mutex);
    Survey survey;
    std::string outcome = state_->start.path;
    for (const auto& [lookup, answer] : state_->answers) {
        survey.lookups.push_back(lookup);
        (outcome += '\0') += answer.text;
        if (answer.is_gap && !state_->start.root.empty()) survey.gaps.push_back(state_->nearest_folder(lookup));
    }
    for (const auto& [name, file] : state_->files) {
        survey.files.push_back({file->disk_place(), std::bind_front(&TreeFile::digest, file)});
        (outcome += '\0') += name;
    }
    survey.answers = hash_block(bytes_of(outcome));
    return survey;
}

Result<Survey> Resolver::survey_again(const std::filesystem::path& entry, const std::filesystem::path& root,
                                      std::span<const Lookup> lookups) {
    return guarded([&] {
        Resolver files(std::make_unique<State>(find_entry_point(entry, root)));
        files.state_->open_entry();
        Diagnostics unwanted;
        for (const Lookup& lookup : lookups) std::ignore = files.state_->ask(lookup, {}, unwanted);
        std::ignore = files.licence();
        return files.survey();
    });
}

}  // namespace ludus
