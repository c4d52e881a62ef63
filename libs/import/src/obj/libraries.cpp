#include "obj/libraries.h"

#include <set>

#include <fmt/format.h>

#include "obj/lines.h"
#include "sources/paths.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

// The arguments as names that may hold spaces, each of which ends with ".mtl". Failing that, as words.
std::vector<std::string_view> split_libraries(std::string_view arguments) {
    const bool has_extensions = lower_case(arguments).contains(".mtl");
    std::vector<std::string_view> names;
    std::string_view start = arguments;
    while (!arguments.empty() && !trimmed(start).starts_with('#')) {
        const std::string_view word = take_word(arguments);
        if (has_extensions && !arguments.empty() && !has_extension(word, {".mtl", ".mtl\"", ".mtl'"})) continue;
        names.push_back(trimmed(start.substr(0, start.size() - arguments.size())));
        start = arguments;
    }
    return names;
}

class Libraries {
public:
    explicit Libraries(const ImportJob& job) : job_(job), entry_(job.files.entry()) {}

    void read_statement(const Mention& statement) {
        if (statement.name.empty() || !statements_.insert(statement.name).second) return;
        const Location where{entry_->name(), statement.line};
        const std::vector<std::string_view> names = split_libraries(statement.name);
        if (names.size() > 1 && !has_extension(names.front(), {".mtl"}) && read(statement.name, where)) return;
        for (const std::string_view name : names) {
            const Result<> outcome = read(name, where);
            if (!outcome)
                job_.log.warn(code::kMaterialDefaulted, where, "the material library " + outcome.error().message);
        }
    }

    // Renaming a pair of files leaves the old name in the mtllib statement.
    void read_namesake() {
        std::string_view stem = file_name_of(entry_->name());
        if (has_extension(stem, {".gz"})) stem = stem.substr(0, stem.rfind('.'));
        const std::string name = std::string(stem.substr(0, stem.rfind('.'))) + ".mtl";
        Diagnostics unwanted;
        const Result<SourcePtr> library = job_.files.find(name, *entry_, {}, unwanted);
        if (!library || unwanted.has(Severity::Warning) || !read(name, {entry_->name()})) return;
        job_.log.info(code::kPathRepaired, {entry_->name()},
                      fmt::format("'{}' is read for want of another library, since it has the OBJ file's name", name));
    }

    [[nodiscard]] bool empty() const { return read_.empty(); }

    // Failing the exact name, one that differs by a comment or by letter case.
    [[nodiscard]] const MtlMaterial* find(const std::string& name) {
        if (const auto exact = materials_.find(name); exact != materials_.end()) return &exact->second;
        if (by_loose_name_.empty()) {
            for (const auto& [key, material] : materials_) {
                const auto [entry, is_new] = by_loose_name_.try_emplace(loose(key), &material);
                if (!is_new) entry->second = nullptr;
            }
        }
        const auto found = by_loose_name_.find(loose(name));
        return found == by_loose_name_.end() ? nullptr : found->second;
    }

private:
    static std::string loose(std::string_view name) { return lower_case(trimmed(name.substr(0, name.find(" # ")))); }

    Result<> read(std::string_view name, const Location& where) {
        return job_.files.find(name, *entry_, where, job_.log).transform([&](const SourcePtr& library) {
            if (read_.insert(library->name()).second) read_mtl(library, materials_, job_.log);
        });
    }

    const ImportJob& job_;
    SourcePtr entry_;
    std::set<std::string> statements_;
    std::set<std::string> read_;
    MtlMaterials materials_;
    std::map<std::string, const MtlMaterial*> by_loose_name_;  ///< Null where two share the name.
};

// What exporters write for a face that has no material.
bool names_nothing(std::string_view name) { return name.empty() || name == "(null)" || name == "None"; }

}  // namespace

std::vector<std::optional<MtlMaterial>> find_materials(const ImportJob& job, const Model& model) {
    Libraries libraries(job);
    for (const Mention& statement : model.libraries) libraries.read_statement(statement);
    if (libraries.empty() && !std::ranges::all_of(model.materials, names_nothing, &Mention::name))
        libraries.read_namesake();

    std::vector<std::optional<MtlMaterial>> found;
    for (const auto& [name, line] : model.materials) {
        const MtlMaterial* material = libraries.find(name);
        found.push_back(material != nullptr ? std::optional(*material) : std::nullopt);
        if (material != nullptr || names_nothing(name)) continue;
        job.log.warn(code::kMaterialDefaulted, {job.files.entry()->name(), line},
                     libraries.empty() ? "with no material library, a material is plain grey"
                                       : fmt::format("no library defines '{}', so it is plain grey", excerpt(name)));
    }
    return found;
}

}  // namespace ludus::obj
