#include "ludus/app/command_line.h"

#include <CLI/impl/App_inl.hpp>
#include <CLI/impl/Argv_inl.hpp>
#include <CLI/impl/Config_inl.hpp>
#include <CLI/impl/Encoding_inl.hpp>
#include <CLI/impl/ExtraValidators_inl.hpp>
#include <CLI/impl/Formatter_inl.hpp>
#include <CLI/impl/Option_inl.hpp>
#include <CLI/impl/Split_inl.hpp>
#include <CLI/impl/StringTools_inl.hpp>
#include <CLI/impl/TypeTools_inl.hpp>
#include <CLI/impl/Validators_inl.hpp>

#include "ludus/core/result.h"

namespace ludus::app {
namespace {

/// The program's footer, without the examples that do not call this command.
std::string footer_for(const CLI::App& command, const CLI::App& program) {
    const std::string example = "  " + program.get_name() + ' ';
    const std::string call = program.get_name() + ' ' + command.get_name() + ' ';
    std::string footer;
    for (const std::string& line : CLI::detail::split(program.get_footer(), '\n')) {
        if (!line.starts_with(example) || (line + ' ').contains(call)) footer += (footer.empty() ? "" : "\n") + line;
    }
    return footer;
}

void add_version_and_examples(CLI::App& program) {
    const std::string version = program.get_name() + " " LUDUS_VERSION;
    program.set_version_flag("--version", version);
    for (CLI::App* command : program.get_subcommands({})) {
        command->set_version_flag("--version", version);
        command->footer(footer_for(*command, program));
    }
    // The examples' lines must stay as they are.
    program.get_formatter()->enable_footer_formatting(false);
}

}  // namespace

int run_program(CLI::App& program, int argc, const char* const* argv, const std::function<int()>& run) {
    try {
        add_version_and_examples(program);
        program.parse(argc, argv);
        catch_signals();
        return run();
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? kDone : kWrongUsage;
    } catch (const std::exception&) {
        print(current_failure());
        return kFailed;
    }
}

}  // namespace ludus::app
