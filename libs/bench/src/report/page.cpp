// A run as one HTML page. It has no script and loads nothing.

#include <algorithm>

#include "ludus/core/html.h"
#include "report/evidence.h"

namespace ludus::bench {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --rule: #8884; --dim: #888; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem; }
section { border-top: 2px solid var(--rule); margin-top: 2.5rem; }
h3 { font-size: 1rem; margin: 1.2rem 0 .3rem; }
p { max-width: 52rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto; }
th, td { text-align: left; vertical-align: top; padding: .15rem 1.2rem .15rem 0; border-bottom: 1px solid var(--rule); }
section > table td + td, body > table td:not(:last-child) { white-space: nowrap; }
th, figcaption, .unsupported { color: var(--dim); font-weight: normal; }
.passed { color: #1a9150; } .failed { color: #e0392f; } .incomplete { color: #c98500; }
.gallery { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem; }
figure { margin: 0; width: min-content; min-width: 17rem; }
.picture img { height: 17rem; max-width: 74rem; object-fit: contain; image-rendering: pixelated; }
.plot img { width: 35rem; }
pre, code { white-space: pre-wrap; overflow-wrap: anywhere; }
details { margin-top: 1rem; } summary { cursor: pointer; color: var(--dim); }
)";

template <class Cells>
Html row_of(const Cells& cells, std::string_view tag = "td") {
    Html row;
    for (const auto& cell : cells) row += Html::of("<{}>{}</{}>", tag, cell, tag);
    return Html::of("<tr>{}</tr>\n", row);
}
Html row(std::initializer_list<Html> cells, std::string_view tag = "td") { return row_of(cells, tag); }

Html table(std::string_view title, const Html& head, const Html& rows) {
    return rows.markup().empty() ? Html() : Html::of("<h3>{}</h3><table>{}{}</table>\n", title, head, rows);
}

Html colored(std::string_view status, std::string_view words) {
    return Html::of(R"(<span class="{}">{}</span>)", status, words);
}

std::vector<Html> texts_of(const JsonValue& list) {
    std::vector<Html> texts;
    for (const JsonValue& text : list.elements()) texts.emplace_back(text.string());
    return texts;
}

Html joined(const JsonValue& list, std::string_view between) {
    Html all;
    for (const Html& text : texts_of(list)) all += Html::of("{}{}", all.markup().empty() ? "" : between, text);
    return all;
}

/// As a shell must be given it, to get the same words.
std::string command_line(const JsonValue& words) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || std::string_view("%+,-./:=@_").contains(static_cast<char>(c));
    };
    std::string line;
    for (const JsonValue& value : words.elements()) {
        const std::string_view word = value.string();
        if (!line.empty()) line += ' ';
        if (!word.empty() && std::ranges::all_of(word, is_plain)) {
            line += word;
            continue;
        }
        line += '\'';
        for (const char& letter : word) line += letter == '\'' ? R"('\'')" : std::string_view(&letter, 1);
        line += '\'';
    }
    return line;
}

Html checks_of(const Evidence& evidence) {
    Html rows;
    for (const JsonValue& check : evidence.at("checks").elements()) {
        const std::int64_t count = check.at("count").integer();
        const std::int64_t failures = check.at("failures").integer();
        const Html tally =
            colored(failures > 0 ? "failed" : "passed", fmt::format("{} of {}", count - failures, count));
        rows += row({check.at("name").string(), check.at("tolerance").string(), format_worst(check),
                     count > 0 ? tally : Html()});
    }
    return table("Checks", row({"check", "tolerance", "worst value", "passed"}, "th"), rows);
}

Html measurements_of(const Evidence& evidence) {
    Html rows;
    for (const JsonValue& measured : evidence.at("measurements").elements()) {
        const bool has_spread = measured.at("count").integer() > 1;
        const auto spread = [&](std::string_view name) { return has_spread ? format_number(measured.at(name)) : ""; };
        rows += row({measured.at("name").string(), measured.at("unit").string(), format_number(measured.at("median")),
                     spread("least"), spread("p95"), spread("p99"), spread("most"), spread("count"),
                     format_target(measured)});
    }
    const std::string_view objection = evidence.text("not_a_baseline_because");
    return table(objection.empty() ? "Measurements" : fmt::format("Measurements (not a baseline: {})", objection),
                 row({"measurement", "unit", "median", "least", "95%", "99%", "most", "samples", "target"}, "th"),
                 rows);
}

Html tables_of(const Evidence& evidence) {
    Html tables;
    for (const JsonValue& own : evidence.at("tables").elements()) {
        Html rows;
        for (const JsonValue& cells : own.at("rows").elements()) rows += row_of(texts_of(cells));
        tables += table(own.at("title").string(), row_of(texts_of(own.at("columns")), "th"), rows);
    }
    return tables;
}

void append(OutputFile& page, const Html& html) { page.append(bytes_of(html.markup())); }

/// As images, in which a browser runs nothing, whatever a file holds. They are nearly all of the page, so each goes
/// straight to the file.
void write_gallery(OutputFile& page, const Evidence& evidence, std::string_view kind, std::string_view media_type) {
    Html pending = Html::of(R"(<div class="gallery {}">)", kind);
    for (const JsonValue& artifact : evidence.at("artifacts").elements()) {
        if (artifact.at("kind").string() != kind) continue;
        const Path file = evidence.folder() / Path(artifact.at("file").string()).filename();
        if (!is_regular_file(symlink_status(file))) continue;
        const std::string_view caption = artifact.at("caption").string();
        append(page, pending += Html::of(R"(<figure><img alt="{}" src=")", caption));
        append(page, Html::data_address(media_type, InputFile(file).read_all()));
        pending = Html::of("\"><figcaption>{}</figcaption></figure>\n", caption);
    }
    append(page, pending += Html::trusted("</div>"));
}

Html members_of(const JsonValue& object) {
    Html all;
    for (const auto& [name, value] : object.members()) {
        all += Html::of("{}: {}<br>", name,
                        value.type() == JsonType::String ? std::string(value.string()) : value.minified());
    }
    return all;
}

Html files_of(const JsonValue& files, std::string_view name) {
    Html all;
    for (const JsonValue& file : files.elements())
        all += Html::of("{} <code>{}</code><br>", file.at(name).string(), file.at("sha256").string());
    return all;
}

Html record_of(const Evidence& evidence) {
    const JsonValue workload = evidence.at("workload");
    Html rows;
    const auto add = [&](std::string_view name, const Html& value) { rows += row({name, value}); };
    add("command", Html::of("<code>{}</code>", command_line(evidence.at("command"))));
    add("directory", evidence.text("directory"));
    add("started", evidence.text("started"));
    add("seed", evidence.text("seed"));
    add("workload", Html::of("{}<br>{}", workload.at("description").string(), members_of(workload.at("sizes"))));
    add("warm-up", workload.at("warm_up").string());
    add("inputs", Html::of("{}<br>{}", evidence.text("sources"), files_of(evidence.at("inputs"), "name")));
    add("back ends", joined(evidence.at("backends"), "; "));
    add("build", members_of(evidence.at("build")));
    add("hardware", members_of(evidence.at("hardware")));
    add("artifacts", files_of(evidence.at("artifacts"), "file"));
    return Html::of("<details><summary>How to repeat it</summary><table>{}</table></details>", rows);
}

Html heading_of(const Evidence& evidence) {
    const std::string_view status = evidence.text("status");
    Html heading =
        Html::of("<h2>{} {}</h2><p>{}</p>", evidence.text("id"), colored(status, status), evidence.text("contract"));
    if (evidence.status() != Status::Passed) heading += Html::of("<p>{}</p>", colored(status, evidence.text("reason")));
    if (!evidence.printed().empty()) heading += Html::of("<pre>{}</pre>", Html::lines(evidence.printed()));
    return heading;
}

void write_section(OutputFile& page, const Evidence& evidence) {
    append(page, Html::of(R"(<section id="{}">{})", evidence.text("id"), heading_of(evidence)));
    if (evidence.status() != Status::Unsupported) {
        append(page, Html::of("{}{}{}", checks_of(evidence), measurements_of(evidence), tables_of(evidence)));
        write_gallery(page, evidence, "picture", "image/png");
        write_gallery(page, evidence, "plot", "image/svg+xml");
        Html limitations;
        for (const Html& text : texts_of(evidence.at("limitations"))) limitations += row({text});
        append(page, table("What it does not show", {}, limitations) += record_of(evidence));
    }
    append(page, Html::trusted("</section>\n"));
}

Html summary_of(std::span<const Evidence> run) {
    Html totals;
    for (const Status status : {Status::Passed, Status::Failed, Status::Incomplete, Status::Unsupported}) {
        const auto count = std::ranges::count(run, status, &Evidence::status);
        if (count > 0) totals += colored(to_string(status), fmt::format("{} {}. ", count, to_string(status)));
    }
    if (run.front().at("quick").boolean()) totals += "Quick sizes, which prove the cases and measure little.";
    Html rows = row({"case", "topic", "status", "seconds", ""}, "th");
    for (const Evidence& evidence : run) {
        rows += row({Html::of(R"(<a href="#{}">{}</a>)", evidence.text("id"), evidence.text("id")),
                     evidence.text("topic"), colored(evidence.text("status"), evidence.text("status")),
                     fmt::format("{:.1f}", evidence.at("seconds").number()), evidence.text("reason")});
    }
    return Html::of("<p>{}</p><table>{}</table>", totals, rows);
}

}  // namespace

void write_page(std::span<const Evidence> run, OutputFile& page) {
    append(page, Html::of(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Ludus benchmark evidence</title><style>{}</style>
<h1>Ludus benchmark evidence</h1>
{}
)",
                          Html::trusted(std::string(kStyle)), summary_of(run)));
    for (const Evidence& evidence : run) write_section(page, evidence);
    append(page, Html::trusted("</html>\n"));
}

}  // namespace ludus::bench
