// A file counts as unchanged if its stamp is the recorded one, or else if its content is. Which files there are is
// found by asking the resolver all that the importer asked, so a missing file that turns up is noticed too.

#include "ludus/cook/update.h"

#include <algorithm>
#include <atomic>
#include <chrono>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "output/output_folder.h"
#include "pipeline/hooks.h"
#include "pipeline/record.h"
#include "stages/stages.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Time = std::chrono::nanoseconds;

Time now() { return std::chrono::system_clock::now().time_since_epoch(); }

bool is_whole_seconds(std::int64_t nanoseconds) { return Time(nanoseconds) % 1s == 0s; }

// A file system's clock ticks every 10 ms at worst or, if it keeps no fractions, every 2 s. A file that was read within
// the tick of its last change could change again under the same stamp.
FileStamp if_settled(const FileStamp& stamp, Time before_reading) {
    const Time tick = is_whole_seconds(stamp.changed_ns) ? 2s : 10ms;
    return Time(stamp.changed_ns) + 2 * tick < before_reading ? stamp : FileStamp{};
}

// The bindings name every member, so that a new option does not compile until it has a place here.
Digest digest_of_options(const fs::path& entry, const CookOptions& options) {
    const auto& [format, root, environment, profile, budget, strict, import] = options;
    const auto& [keep_coordinates] = import;
    // What else the root changes shows in the resolver's answers.
    const fs::path sky = environment.empty() ? fs::path() : sky_on_disk(environment, import_root(entry, root));
    std::string text = fmt::format("{} {:?} {:?} {} {} {}", format ? to_string(*format) : "", environment.string(),
                                   sky.string(), std::to_underlying(profile), strict, keep_coordinates);
    for (const BudgetLimit& limit : kBudgetLimits) text += fmt::format(" {}", budget.*limit.amount);
    return hash_block(bytes_of(text));
}

std::vector<std::string> dependencies_of(const Survey& survey) {
    std::vector<std::string> paths = survey.gaps;
    for (const SurveyedFile& file : survey.files) paths.push_back(file.place.path);
    std::ranges::sort(paths);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
    return paths;
}

Outcome outcome_of(const Report& report) {
    const auto is_loss = [](const Diagnostic& entry) { return entry.severity != Severity::Info; };
    return {report.status(), static_cast<std::uint64_t>(std::ranges::count_if(report.diagnostics.entries(), is_loss))};
}

/// One call of update().
class Updater {
public:
    Updater(const fs::path& entry, const fs::path& folder, const CookOptions& options, Progress& progress)
        : entry_(entry), folder_(folder), options_(options), progress_(progress) {}

    /// Empty unless all is as `record` says.
    std::optional<Update> confirm(CookRecord& record) {
        if (record.options != digest_of_options(entry_, options_)) return std::nullopt;
        const Survey survey = unwrap(Resolver::survey_again(entry_, options_.root, record.lookups));
        if (survey.answers != record.answers || survey.files.size() != record.inputs.size()) return std::nullopt;
        if (!confirm_inputs(survey, record) || !confirm_outputs(record)) return std::nullopt;
        if (has_new_stamps_) write_record(folder_, record);
        return Update{.outcome = record.outcome, .dependencies = dependencies_of(survey)};
    }

    Update recook(const EarlierImages& earlier) {
        Update update;
        const auto committed = [&](const CookJob& job, Resolver& files, const Report& report) {
            const Survey survey = files.survey();
            update.dependencies = dependencies_of(survey);
            update.images_copied =
                static_cast<std::uint64_t>(std::ranges::count_if(job.images, &CookedImage::was_copied));
            std::ignore = guarded([&] { write_record(folder_, record_of(job, survey, report)); });
        };
        update.report = cook(entry_, folder_, options_, {&earlier, committed}, progress_);
        update.outcome = outcome_of(*update.report);
        return update;
    }

private:
    bool confirm_file(RecordedFile& recorded, const FileStamp& stamp, const std::function<Digest()>& digest) {
        if (stamp == recorded.stamp) return true;
        if (digest() != recorded.digest) return false;
        recorded.stamp = if_settled(stamp, began_);
        if (recorded.stamp == stamp) has_new_stamps_ = true;
        return true;
    }

    bool confirm_inputs(const Survey& survey, CookRecord& record) {
        constexpr std::size_t kFilesPerTask = 64;
        std::atomic<bool> are_same = true;
        progress_.begin("checking for changes", survey.files.size());
        parallel_ranges(survey.files.size(), kFilesPerTask, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end && are_same; ++i) {
                if (!confirm_file(record.inputs[i], survey.files[i].place.stamp, survey.files[i].digest))
                    are_same = false;
                progress_.advance(1);
            }
        });
        return are_same;
    }

    bool confirm_outputs(CookRecord& record) {
        for (std::size_t i = 0; i < kOutputFiles.size(); ++i) {
            const InputFile file(folder_ / kOutputFiles[i]);
            const auto digest = [&] {
                return kOutputFiles[i] == kBundleFile ? unwrap(Bundle::open(file, BundleCheck::Full)).digest()
                                                      : content_digest(file.read_all());
            };
            if (!confirm_file(record.outputs[i], file.stamp(), digest)) return false;
        }
        return true;
    }

    // A fresh output's stamp has not settled, so the next update reads the file. A large bundle is spared that: it
    // gets a time from between the clock's ticks, which no write would give it.
    [[nodiscard]] RecordedFile record_output(std::string_view name) const {
        const fs::path path = folder_ / name;
        if (name != kBundleFile) return {.digest = content_digest(InputFile(path).read_all())};
        last_write_time(path, fs::file_time_type::clock::now());
        const InputFile bundle(path);
        const bool is_spared = bundle.size() > kDigestBlockBytes && !is_whole_seconds(bundle.stamp().modified_ns);
        return {is_spared ? bundle.stamp() : FileStamp{}, written_digest(bundle)};
    }

    [[nodiscard]] CookRecord record_of(const CookJob& job, const Survey& survey, const Report& report) const {
        CookRecord record{.options = digest_of_options(entry_, options_),
                          .lookups = survey.lookups,
                          .answers = survey.answers,
                          .images = kept_images(job, InputFile(folder_ / kBundleFile)),
                          .outcome = outcome_of(report)};
        for (std::size_t i = 0; i < survey.files.size(); ++i) {
            record.inputs.push_back({if_settled(survey.files[i].place.stamp, began_), report.inputs.at(i).digest});
        }
        std::ranges::transform(kOutputFiles, record.outputs.begin(),
                               [&](std::string_view name) { return record_output(name); });
        return record;
    }

    const fs::path& entry_;
    const fs::path& folder_;
    const CookOptions& options_;
    Progress& progress_;
    Time began_ = now();
    std::atomic<bool> has_new_stamps_ = false;
};

}  // namespace

Update update(const fs::path& entry, const fs::path& folder, const CookOptions& options, Recook recook,
              Progress& progress) {
    Updater updater(entry, folder, options, progress);
    std::optional<CookRecord> record = recook == Recook::Always ? std::nullopt : read_record(folder);
    if (!record) return updater.recook({});
    // Whatever goes wrong in the check, the cook either puts right or reports.
    if (std::optional<Update> confirmed = guarded([&] { return updater.confirm(*record); }).value_or(std::nullopt)) {
        return std::move(*confirmed);
    }
    return updater.recook({folder / kBundleFile, record->images});
}

}  // namespace ludus
