#include "commands.h"
#include "ludus/app/command_line.h"
#include "ludus/core/result.h"

namespace ludus::app {
namespace {

constexpr const char* kExamples = R"(A CASE is an id, a suite, a pattern in quotes, or a .lucase.json file of your own.

Examples:
  ludus-bench list
  ludus-bench run rendering/cornell-box physics --out evidence
  ludus-bench run '*' --quick --out quick
  ludus-bench run character/course --scene level.glb --out walk
  ludus-bench reference my.lucase.json && ludus-bench run my.lucase.json --out mine
  ludus-bench compare evidence-before evidence-after
  ludus-bench view rendering/cornell-box
  ludus-bench prove physics
  ludus-bench report evidence

Exit status: 0 done, 1 bad input, a regression, or a case that failed or is incomplete, 2 wrong usage.)";

void add_assets(CLI::App& command, bench::Options& options) {
    command.add_option("--assets", options.asset_folders, "A folder of your copies of outside scenes and data")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory)
        ->option_text("DIR");
}

void add_run_options(CLI::App& command, Arguments& arguments) {
    bench::Options& options = arguments.options;
    command.add_option("--out", arguments.folder, "A new folder for the evidence")->required()->type_name("DIR");
    command.add_flag("--quick", options.quick, "Small sizes, which check everything and measure little");
    command.add_flag("-v,--verbose", arguments.verbose, "Prints each case's figures too");
    command.add_option("--scene", options.scene, "Your own scene, for the cases that take one")
        ->check(CLI::ExistingPath)
        ->option_text("FILE");
    command.add_option("--seed", options.seed, "In place of each case's own")->type_name("N");
    const auto choose_device = [&options](const std::string& name) {
        if (name != "all") options.processor = name == "cpu" ? bench::Processor::Cpu : bench::Processor::Gpu;
    };
    command.add_option_function<std::string>("--device", choose_device, "Where cases run (default: all)")
        ->check(CLI::IsMember({"all", "cpu", "cuda"}))
        ->option_text("all|cpu|cuda");
    const auto set = [&options](const std::vector<std::string>& settings) {
        for (const std::string& setting : settings) {
            const std::size_t sign = setting.find('=');
            if (sign == std::string::npos) throw CLI::ValidationError("--set", "must have the form NAME=VALUE");
            options.settings[setting.substr(0, sign)] = setting.substr(sign + 1);
        }
    };
    command.add_option_function<std::vector<std::string>>("--set", set, "Changes a size or a parameter of a case")
        ->allow_extra_args(false)
        ->type_name("NAME=VALUE");
    command.add_option("--plant", options.fault, "Makes one of the case's mistakes on purpose")->type_name("FAULT");
    command.add_option("--only", arguments.only)->group("");
}

int run_bench(int argc, char** argv) {
    Arguments arguments;
    for (const std::string_view word : std::span(argv, static_cast<std::size_t>(argc))) {
        if (!word.starts_with("--only=")) arguments.options.command.emplace_back(word);
    }
    CLI::App program("Runs cases that check correctness first and speed second, and leave evidence.", "ludus-bench");
    program.footer(kExamples)->require_subcommand(1);
    int (*chosen)(const Arguments&) = nullptr;
    const auto add = [&](const char* name, auto* action, const char* help) {
        return program.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
    };

    CLI::App* command = add("list", list, "Shows the catalog, and what each case lacks to run here");
    command->add_option("CASE", arguments.words, "Default: all");
    command->add_flag("--json", arguments.json, "With each case's contract, parameters and faults");
    add_assets(*command, arguments.options);

    command = add("run", run, "Writes each case's evidence.json, with index.html and junit.xml");
    command->add_option("CASE", arguments.words, "What to run")->required();
    add_run_options(*command, arguments);
    add_assets(*command, arguments.options);

    command = add("compare", compare, "Finds regressions between two runs, with their noise taken into account");
    command->add_option("OLD", arguments.folder, "The baseline's folder")->required();
    command->add_option("NEW", arguments.new_folder, "The new run's folder")->required();
    command
        ->add_option("--tolerance", arguments.tolerance_percent,
                     "By which a median may worsen beyond noise (default: 10)")
        ->check(CLI::NonNegativeNumber)
        ->option_text("PERCENT");

    command = add("view", view, "Opens a case's scene in the editor");
    command->add_option("CASE", arguments.words, "One case")->required()->expected(1);
    command->add_flag("--quick", arguments.options.quick, "At its small size");
    add_assets(*command, arguments.options);

    command = add("prove", prove, "Shows that cases pass at their quick size, and fail on each planted fault");
    command->add_option("CASE", arguments.words, "Default: all");
    command->add_flag("--no-faults", arguments.no_faults, "Plants none");
    add_assets(*command, arguments.options);

    command = add("reference", reference, "Renders the references that a .lucase.json file names and lacks");
    command->add_option("FILE", arguments.words, "Your case files")->required();

    command = add("report", report, "Writes index.html and junit.xml again, as for a run that was killed");
    command->add_option("FOLDER", arguments.folder, "A run's")->required();

    return run_program(program, argc, argv, [&] { return chosen(arguments); });
}

}  // namespace
}  // namespace ludus::app

int main(int argc, char** argv) {
    return ludus::guarded([&] { return ludus::app::run_bench(argc, argv); }).value_or(ludus::app::kFailed);
}
