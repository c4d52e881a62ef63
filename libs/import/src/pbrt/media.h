#pragma once

#include "pbrt/description.h"

namespace ludus::pbrt {

/// Fills the scene's table with the media that are used.
class Media {
public:
    Media(const ImportJob& job, const Description& description) : job_(job), description_(description) {}

    /// The medium that a statement refers to. kNone stands for a vacuum, both ways.
    [[nodiscard]] Index resolve(Index reference);
    /// Reports the media that no shape or camera has asked for.
    void report_unused() const;

private:
    Index convert(const Statement& statement);

    const ImportJob& job_;
    const Description& description_;
    std::unordered_map<Index, Index> by_statement_;
};

}  // namespace ludus::pbrt
