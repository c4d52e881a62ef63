// A run as JUnit XML, which CI systems show. An incomplete case is an error, and an unsupported one is skipped.

#include <algorithm>

#include "ludus/core/html.h"
#include "report/evidence.h"

namespace ludus::bench {
namespace {

Html test_case(const Evidence& evidence) {
    const std::string_view id = evidence.text("id");
    const auto element = [&](std::string_view name) {
        return Html::of(R"(<{} message="{}">{}</{}>)", name, evidence.text("reason"), Html::lines(evidence.printed()),
                        name);
    };
    Html verdict;
    if (evidence.status() == Status::Failed) verdict = element("failure");
    if (evidence.status() == Status::Incomplete) verdict = element("error");
    if (evidence.status() == Status::Unsupported) verdict = element("skipped");
    return Html::of("<testcase classname=\"{}\" name=\"{}\" time=\"{}\">{}</testcase>\n", id.substr(0, id.find('/')),
                    id.substr(id.find('/') + 1), fmt::format("{:.3f}", evidence.at("seconds").number()), verdict);
}

}  // namespace

std::string to_junit(std::span<const Evidence> run) {
    const auto count = [&](Status status) {
        return std::to_string(std::ranges::count(run, status, &Evidence::status));
    };
    Html cases;
    for (const Evidence& evidence : run) cases += test_case(evidence);
    return Html::of(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="ludus-bench" tests="{}" failures="{}" errors="{}" skipped="{}">
{}</testsuite>
</testsuites>
)",
                    std::to_string(run.size()), count(Status::Failed), count(Status::Incomplete),
                    count(Status::Unsupported), cases)
        .markup();
}

}  // namespace ludus::bench
