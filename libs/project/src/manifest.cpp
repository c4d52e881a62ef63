#include "manifest.h"

#include "ludus/cook/cook.h"
#include "ludus/core/json_writer.h"

namespace ludus::project {

std::string manifest_text(const Bundle& bundle, const Provenance& provenance) {
    JsonWriter json;
    json.object([&] {
        json.member("format", "ludus.asset");
        json.member("version", 1);
        json.member(kBundleFile, to_string(bundle.digest()));
        json.member(kReportFile, to_string(content_digest(bytes_of(provenance.report))));
        json.member(kLicenceFile, to_string(content_digest(bytes_of(provenance.licence))));
    });
    return json.text();
}

CookedAsset make_asset(Bundle bundle, Provenance provenance) {
    world::AssetId id = to_string(content_digest(bytes_of(manifest_text(bundle, provenance))));
    return {std::move(id), std::move(bundle), std::move(provenance)};
}

std::string read_text(const std::filesystem::path& path) { return std::string(as_text(InputFile(path).read_all())); }

Provenance read_provenance(const std::filesystem::path& folder) {
    return {read_text(folder / kReportFile), read_text(folder / kLicenceFile)};
}

}  // namespace ludus::project
