#include <algorithm>

#include <fmt/format.h>

#include "file/format.h"
#include "file/read_entry.h"
#include "file/salvage.h"
#include "ludus/world/world_file.h"

namespace ludus::world {
namespace {

// Finding the line of a fault takes a pass over the file, so only this many get one.
constexpr std::size_t kMaxLocatedFaults = 20;
// Holds a view that could not be read, so that it is kept when the World gets another.
constexpr std::string_view kUnreadView = "unread_view";

void check_format(JsonValue format) {
    if (format.type() == JsonType::String && format.string() == kFormat) return;
    format.refuse(fmt::format("must be \"{}\" in a World", kFormat), code::kUnsupportedFormat);
}

void check_version(JsonValue version, const std::string& file) {
    if (const std::int64_t number = version.integer(1); number > kVersion) {
        fail(code::kUnsupportedFormat, {file},
             fmt::format("is a World of version {}, and this release reads version {}; use a newer release", number,
                         kVersion));
    }
}

Diagnostic as_damage(Diagnostic fault) {
    if (fault.code == code::kMalformedInput) fault.code = code::kWorldDamaged;
    return fault;
}

class Parser {
public:
    Parser(const std::string& file, const std::filesystem::path& project) : file_(file), project_(project) {}

    ParsedWorld read(JsonValue root) {
        check_format(root.at("format"));
        check_version(root.at("version"), file_);
        for (const auto& [section, value] : root.members()) {
            if (section == "format" || section == "version") continue;
            if (value.type() == JsonType::Array && std::ranges::contains(kLists, section)) {
                for (const JsonValue entry : value.elements()) read_or_keep(section, entry);
            } else {
                read_or_keep(section, value);
            }
        }
        return std::move(parsed_);
    }

    ParsedWorld salvage(std::string_view text, Diagnostic syntax_error) {
        const std::vector<Fragment> fragments = find_fragments(text);
        const auto header = [&](std::string_view name) {
            const auto found = std::ranges::find(fragments, name, &Fragment::section);
            return unwrap(guarded([&] {
                              return JsonDocument(found == fragments.end() ? "" : found->text, file_);
                          }).transform_error([&](const Diagnostic& /*fault*/) { return syntax_error; }));
        };
        check_format(header("format").root());
        check_version(header("version").root(), file_);
        syntax_error.message += "; the entries that are whole were read";
        parsed_.damage.add(as_damage(std::move(syntax_error)));
        parsed_.salvaged = true;
        for (const Fragment& fragment : fragments) {
            if (fragment.section != "format" && fragment.section != "version") read_alone(fragment);
        }
        return std::move(parsed_);
    }

private:
    Result<> try_to_read(std::string_view section, JsonValue entry) {
        return guarded([&] {
            if (section != kView && !std::ranges::contains(kLists, section)) entry.refuse("is not a part of a World");
            read_entry(parsed_.world, section, entry, project_);
        });
    }

    void keep(std::string_view section, JsonValue entry, Diagnostic fault) {
        parsed_.world.unread.push_back({std::string(section == kView ? kUnreadView : section), entry.minified()});
        fault.message += "; the entry is left out, and stays in the file";
        parsed_.damage.add(as_damage(std::move(fault)));
    }

    void read_or_keep(std::string_view section, JsonValue entry) {
        if (parsed_.world.unread.size() >= kMaxLocatedFaults) {
            read_alone({section, entry.minified()});
        } else if (Result<> done = try_to_read(section, entry); !done) {
            keep(section, entry, std::move(done.error()));
        }
    }

    void read_alone(const Fragment& fragment) {
        const Location where{file_, fragment.line};
        const Result<JsonDocument> entry = guarded([&] { return JsonDocument(fragment.text, file_); });
        if (!entry) {
            parsed_.damage.error(code::kWorldDamaged, where,
                                 fmt::format("an entry of \"{}\" is not JSON, and is left out", fragment.section));
        } else if (const Result<> done = try_to_read(fragment.section, entry->root()); !done) {
            std::string_view cause = done.error().message;
            if (constexpr std::string_view kSubject = "the document "; cause.starts_with(kSubject))
                cause.remove_prefix(kSubject.size());
            keep(fragment.section, entry->root(),
                 {.code = done.error().code,
                  .location = where,
                  .message = fmt::format("{}: {}", fragment.section, cause)});
        }
    }

    const std::string& file_;
    const std::filesystem::path& project_;
    ParsedWorld parsed_;
};

}  // namespace

bool is_world_path(const std::filesystem::path& path) { return path.native().ends_with(kWorldExtension); }

Result<ParsedWorld> parse_world(std::string_view text, const std::string& file, const std::filesystem::path& project) {
    const auto parse = [&] {
        const Result<JsonDocument> document = guarded([&] { return JsonDocument(text, file); });
        Parser parser(file, project);
        return document ? parser.read(document->root()) : parser.salvage(text, document.error());
    };
    return guarded(parse).transform_error(as_damage);
}

Result<ParsedWorld> read_world(const std::filesystem::path& path, const std::filesystem::path& project) {
    return guarded([&] { return unwrap(parse_world(as_text(InputFile(path).read_all()), path.string(), project)); });
}

Result<Assembly> open_world(const std::filesystem::path& path, Diagnostics& log) {
    return guarded([&] {
        const std::filesystem::path project = find_project(path).value_or(absolute(path).parent_path());
        const ParsedWorld parsed = unwrap(read_world(path, project));
        const Assets assets = open_assets(project, parsed.world);
        log.append(parsed.damage);
        log.append(problems(parsed.world, assets));
        return Assembly(parsed.world, assets);
    });
}

}  // namespace ludus::world
