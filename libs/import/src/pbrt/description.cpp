#include "pbrt/description.h"

#include <algorithm>

#include "reader.h"

namespace ludus::pbrt {
namespace {

struct Search {
    Diagnostics repairs;
    Result<SourcePtr> file;

    Search(const ImportJob& job, std::string_view reference, const Source& base, const Place& place)
        : file(job.files.find(reference, base, place.location(), repairs)) {}

    [[nodiscard]] bool is_certain() const { return file && !repairs.has(Severity::Warning); }
};

}  // namespace

void Definitions::define(const std::string& name, Index value, std::uint32_t& epoch) {
    auto& values = by_name_[name];
    values.emplace_back(values.empty() ? 0 : ++epoch, value);
}

Index Definitions::find(std::string_view name, std::uint32_t epoch) const {
    const auto found = by_name_.find(std::string(name));
    if (found == by_name_.end()) return kNone;
    return std::prev(std::ranges::upper_bound(found->second, std::pair(epoch, kNone)))->second;
}

Result<SourcePtr> find_file(const ImportJob& job, std::string_view reference, const Place& place) {
    const SourcePtr entry = job.files.entry();
    Search search(job, reference, *entry, place);
    if (!search.is_certain() && place.file != entry.get()) {
        Search nearby(job, reference, *place.file, place);
        if (nearby.is_certain() || (nearby.file && !search.file)) search = std::move(nearby);
    }
    job.log.append(search.repairs);
    return std::move(search.file);
}

}  // namespace ludus::pbrt
