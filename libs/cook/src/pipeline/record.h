#pragma once

// What one update of a folder leaves for the next.

#include <array>

#include "ludus/cook/update.h"
#include "ludus/import/survey.h"
#include "pipeline/earlier_images.h"

namespace ludus {

struct RecordedFile {
    FileStamp stamp;  ///< Zero unless any later change is sure to show in it.
    Digest digest;
};

struct CookRecord {
    Digest options;
    std::vector<Lookup> lookups;
    Digest answers;
    std::vector<RecordedFile> inputs;
    std::array<RecordedFile, 3> outputs;  ///< As in kOutputFiles.
    std::vector<KeptImage> images;
    Outcome outcome;
};

/// Empty if the folder has none, if it is damaged, or if the program or one of its libraries is not the one that
/// wrote it.
[[nodiscard]] std::optional<CookRecord> read_record(const std::filesystem::path& folder);

/// A record that cannot be written costs only the next update's time, so that is no failure.
void write_record(const std::filesystem::path& folder, const CookRecord& record);

}  // namespace ludus
