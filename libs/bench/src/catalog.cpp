#include "ludus/bench/catalog.h"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include "ludus/core/json_writer.h"

namespace ludus::bench {
namespace {

std::string_view suite_of(const Case& listed) { return std::string_view(listed.id).substr(0, listed.id.find('/')); }

bool matches(const Case& candidate, const std::string& word) {
    if (word.find_first_of("*?[") != std::string::npos) return fnmatch(word.c_str(), candidate.id.c_str(), 0) == 0;
    return word == candidate.id || word == suite_of(candidate) ||
           (word.ends_with('/') && candidate.id.starts_with(word));
}

void write_entry(JsonWriter& json, const Case& listed, const Options& options) {
    const std::string missing = missing_prerequisite(listed, options);
    json.member("id", listed.id);
    json.member("suite", suite_of(listed));
    json.member("topic", to_string(listed.topic));
    json.member("available", missing.empty());
    if (missing.empty()) {
        json.key("prerequisite").raw("null");
    } else {
        json.member("prerequisite", missing);
    }
    json.member("contract", listed.contract);
    json.member("takes_scene", listed.takes_scene);
    json.key("parameters").object([&] {
        for (const Parameter& parameter : listed.parameters) json.member(parameter.name, parameter.meaning);
    });
    json.key("faults").array([&] {
        for (const Fault& fault : listed.faults) json.value(fault.name);
    });
}

}  // namespace

Result<std::vector<Case>> select_cases(std::span<const Case> cases, std::span<const std::string> words) {
    return guarded([&] {
        std::vector<Case> chosen;
        std::vector<bool> is_chosen(cases.size());
        for (const std::string& word : words) {
            bool names_any = false;
            for (std::size_t i = 0; i < cases.size(); ++i) {
                if (!matches(cases[i], word)) continue;
                if (!is_chosen[i]) chosen.push_back(cases[i]);
                is_chosen[i] = names_any = true;
            }
            if (!names_any)
                fail(code::kInvalidArgument, {}, fmt::format("\"{}\" names no case; `list` shows them", word));
        }
        return chosen;
    });
}

std::string missing_prerequisite(const Case& chosen, const Options& options) {
    std::vector<std::string> missing;
    for (const Need& need : chosen.needs) {
        if (!need.met(options)) missing.push_back(need.what);
    }
    return fmt::to_string(fmt::join(missing, ", and "));
}

std::string list_as_text(std::span<const Case> cases, const Options& options) {
    std::map<Topic, std::string> topics;
    for (const Case& listed : cases) {
        const std::string missing = missing_prerequisite(listed, options);
        topics[listed.topic] +=
            missing.empty() ? fmt::format("  {}\n", listed.id) : fmt::format("  {:34} needs {}\n", listed.id, missing);
    }
    std::string text;
    for (const auto& [topic, lines] : topics) text += fmt::format("{}\n{}", to_string(topic), lines);
    return text;
}

std::string list_as_json(std::span<const Case> cases, const Options& options) {
    JsonWriter json;
    json.array([&] {
        for (const Case& listed : cases) json.object([&] { write_entry(json, listed, options); });
    });
    return json.text();
}

}  // namespace ludus::bench
