// Reruns every fixture of the project cut short, with bytes changed, and cancelled at each step.

#include <array>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "promises.h"
#include "targets.h"

namespace ludus::fuzz {
namespace {

namespace fs = std::filesystem;

// For each file of each fixture. The fuzzer goes on from where these stop.
constexpr std::size_t kCuts = 8;
constexpr int kChanges = 16;

// What a changed digit or byte would seldom become, and most often does harm.
constexpr auto kHostileWords =
    std::to_array<std::string_view>({"-1", "0", "1e38", "1e308", "1e-44", "nan", "inf", "4294967295", "2147483648",
                                     "\xFF\xFF\xFF\xFF", "\xFF\xFF\x7F\x7F"});

std::string changed(std::string content, std::minstd_rand& random) {
    const std::size_t at = random() % content.size();
    const std::string_view word = kHostileWords[random() % kHostileWords.size()];
    const std::size_t number = content.find_first_of("0123456789", at);
    switch (random() % 4) {
        case 0: content[at] = static_cast<char>(random()); return content;
        case 1: content[at] = static_cast<char>(content[at] ^ (1 << random() % 8)); return content;
        case 2: return content.replace(at, word.size(), word);
        default:
            if (number == std::string::npos) return content.erase(at, 1);
            return content.replace(number, content.find_first_not_of("0123456789.", number) - number, word);
    }
}

void check_damaged(const Target& target, Fixture fixture, std::size_t file, std::minstd_rand& random) {
    const std::string whole = fixture[file].content;
    const auto check = [&](std::string content) {
        fixture[file].content = std::move(content);
        CAPTURE(target.name, fixture[file].name, fixture[file].content);
        CHECK_NOTHROW(target.check(fixture));
    };
    // One cut falls somewhere in each part of the file.
    for (std::size_t cut = 0; cut < kCuts; ++cut) {
        check(whole.substr(0, (cut * whole.size() + random() % whole.size()) / kCuts));
    }
    for (int change = 0; change < kChanges; ++change) check(changed(whole, random));
}

TEST_CASE("No fixture breaks a promise, whole, cut short or with bytes changed") {
    for (const Target& target : targets()) {
        const std::vector<Fixture> fixtures = target.fixtures();
        CHECK(fixtures.size() >= 7);
        std::minstd_rand random(1);
        for (const Fixture& fixture : fixtures) {
            CAPTURE(target.name, fixture.front().name);
            CHECK_NOTHROW(target.check(fixture));
            for (std::size_t file = 0; file < fixture.size(); ++file) check_damaged(target, fixture, file, random);
        }
    }
}

std::vector<Fixture> scenes() {
    return find_fixtures(std::to_array<std::string_view>({".pbrt", ".gltf", ".glb", ".obj", ".ply", ".luscene.json"}));
}

TEST_CASE("Every fixture can be cancelled at each step, and is cooked the same if it is not") {
    for (const Fixture& fixture : scenes()) {
        CAPTURE(fixture.front().content);
        for (int step = 0;; ++step) {
            int left = step;
            const Outcome outcome = check_cook(fixture, {}, [&](const fs::path&) { return left-- > 0; });
            if (left >= 0) {
                CHECK((outcome.bundle == check_cook(fixture, {}).bundle));
                break;
            }
            REQUIRE((outcome.refusal && outcome.refusal->code == code::kCancelled));
        }
    }
}

std::string summary(const Outcome& outcome) { return outcome.refusal ? to_string(*outcome.refusal) : outcome.bundle; }

void check_shrinking(const Fixture& fixture, std::size_t file) {
    Fixture shrunk = fixture;
    shrunk[file].content.resize(fixture[file].content.size() / 2);
    const std::string before = summary(check_cook(fixture, {}));
    const std::string after = summary(check_cook(shrunk, {}));
    for (int step = 0, left = -1; left < 0; ++step) {
        left = step;
        const std::string outcome = summary(check_cook(fixture, {}, [&](const fs::path& sources) {
            if (left-- == 0) fs::resize_file(sources / fixture[file].name, shrunk[file].content.size());
            return true;
        }));
        CAPTURE(fixture.front().content, fixture[file].name, step, outcome);
        REQUIRE((outcome == before || outcome == after || outcome.contains("Source changed during conversion")));
    }
}

TEST_CASE("If a file shrinks at any step, a cook is refused for that, or saw only one of its two states") {
    for (const Fixture& fixture : scenes()) {
        for (std::size_t file = 0; file < fixture.size(); ++file) check_shrinking(fixture, file);
    }
}

TEST_CASE("A fuzzer's input names no file outside its folder") {
    const Fixture fixture = unpack(pack({{"", "a"}, {"../b", "b"}, {"/c", "c"}, {"d/e", "e\n"}}), "entry");
    REQUIRE(fixture.size() == 2);
    CHECK((fixture[0].content == "a" && fixture[1].name == "d/e" && fixture[1].content == "e\n"));
}

}  // namespace
}  // namespace ludus::fuzz
