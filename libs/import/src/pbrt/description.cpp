#include "pbrt/description.h"

#include <algorithm>

#include "reader.h"

namespace ludus::pbrt {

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
    Result<SourcePtr> found = job.files.find(reference, *entry, place.location(), job.log);
    if (found || place.file == entry.get()) return found;
    const Result<SourcePtr> nearby = job.files.find(reference, *place.file, place.location(), job.log);
    return nearby ? nearby : found;
}

}  // namespace ludus::pbrt
