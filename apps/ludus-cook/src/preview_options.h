#pragma once

#include "ludus/app/command_line.h"
#include "ludus/cook/preview.h"

namespace ludus::app {

/// Adds --preview, which gives `preview` a value, and its settings. The command must have --dry-run already.
inline void add_preview_options(CLI::App& command, std::optional<PreviewOptions>& preview) {
    constexpr std::uint32_t kMostSize = 8192;
    constexpr std::uint32_t kMostSamples = 65536;
    const auto chosen = [&preview]() -> PreviewOptions& { return preview ? *preview : preview.emplace(); };
    CLI::Option* flag =
        command
            .add_flag_callback(
                "--preview", [=] { chosen(); }, "Also write import-report.html, with a rendered picture")
            ->excludes("--dry-run");
    const auto add = [&](const char* name, std::uint32_t PreviewOptions::* member, std::uint32_t most,
                         const std::string& help) {
        command
            .add_option_function<std::uint32_t>(
                name, [=](std::uint32_t value) { chosen().*member = value; },
                help + " (default: " + std::to_string(PreviewOptions{}.*member) + ")")
            ->check(CLI::Range(1U, most).description(""))
            ->needs(flag)
            ->type_name("N");
    };
    add("--preview-size", &PreviewOptions::size, kMostSize, "Pixels along its longer side");
    add("--preview-spp", &PreviewOptions::samples, kMostSamples, "Its samples for each pixel");
    command.add_flag_callback("--preview-denoise", [=] { chosen().denoise = true; }, "Filter its noise")->needs(flag);
}

}  // namespace ludus::app
