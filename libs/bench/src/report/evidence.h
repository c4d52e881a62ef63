#pragma once

#include "ludus/bench/runner.h"
#include "ludus/core/file.h"
#include "ludus/core/json_reader.h"

namespace ludus::bench {

/// An evidence.json, read back.
class Evidence {
public:
    explicit Evidence(const Path& case_folder);

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] JsonValue root() const { return document_.root(); }
    [[nodiscard]] JsonValue at(std::string_view name) const { return root().at(name); }
    [[nodiscard]] std::string_view text(std::string_view name) const { return at(name).string(); }
    [[nodiscard]] Status status() const;
    /// The last words of a process that did not end well, or nothing.
    [[nodiscard]] std::string_view printed() const;

private:
    Path folder_;
    JsonDocument document_;
};

/// In the order of their ids. Refuses a folder with none, or with two of one id.
[[nodiscard]] std::vector<Evidence> read_run(const Path& folder);

/// To four digits. What was not a number is stored as null.
[[nodiscard]] std::string format_number(const JsonValue& number);
/// A check's worst value, as in "0.31 against 0.3 (GPU)".
[[nodiscard]] std::string format_worst(const JsonValue& check);
/// As in "10: met", or nothing.
[[nodiscard]] std::string format_target(const JsonValue& measurement);

void write_page(std::span<const Evidence> run, OutputFile& page);
[[nodiscard]] std::string to_junit(std::span<const Evidence> run);

}  // namespace ludus::bench
