#pragma once

#include "ludus/cook/report.h"
#include "stages/job.h"

namespace ludus {

/// A finished job's tables. Most are views of the job's, which must outlive this.
class CookedTables {
public:
    explicit CookedTables(CookJob& job);
    CookedTables(const CookedTables&) = delete;
    CookedTables& operator=(const CookedTables&) = delete;
    ~CookedTables() = default;

    [[nodiscard]] const SceneTables& view() const { return view_; }

private:
    std::vector<ImageInfo> images_;
    std::vector<ImageLevel> levels_;
    SceneTables view_;
};

[[nodiscard]] SceneCounts count(const ir::Scene& scene);
[[nodiscard]] SceneCounts count(const SceneTables& tables);

}  // namespace ludus
