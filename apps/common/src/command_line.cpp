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

int run_program(CLI::App& program, int argc, const char* const* argv, const std::function<int()>& run) {
    try {
        program.set_version_flag("--version", program.get_name() + " " LUDUS_VERSION);
        // A footer holds examples, whose lines must stay as they are.
        program.get_formatter()->enable_footer_formatting(false);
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
