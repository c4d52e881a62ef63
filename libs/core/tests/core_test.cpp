#include <atomic>
#include <limits>

#include <catch2/catch_test_macros.hpp>
#include <tbb/task_arena.h>

#include "ludus/core/hash.h"
#include "ludus/core/json_writer.h"
#include "ludus/core/parallel.h"
#include "ludus/core/progress.h"
#include "ludus/core/result.h"

using namespace ludus;

TEST_CASE("repeats of a diagnostic fold into the first") {
    Diagnostics log;
    log.warn(code::kTextureUnreadable, {"a.mtl", 3}, "no \x1b image");
    log.warn(code::kTextureUnreadable, {"a.mtl", 9}, "no \x1b image", 2);
    log.warn(code::kTextureUnreadable, {"b.mtl", 1}, "no \x1b image");
    REQUIRE(log.entries().size() == 2);
    CHECK(to_string(log.entries()[0]) == "a.mtl:3: warning: no ? image [TEXTURE_UNREADABLE x3]");
    CHECK(log.count(code::kTextureUnreadable) == 4);
    CHECK_FALSE(log.has(Severity::Error));
}

TEST_CASE("a parallel loop reports its lowest fault for any number of threads") {
    for (const int threads : {1, 2, 8}) {
        const Result<> result = tbb::task_arena(threads).execute([] {
            return guarded([] {
                parallel_for(1000, [](std::size_t index) {
                    if (index >= 500) fail(code::kMalformedInput, {"file", index}, "bad");
                });
            });
        });
        CHECK(result.error().location.line == 500);
    }
}

TEST_CASE("parallel ranges cover every index once") {
    std::atomic<std::size_t> sum = 0;
    parallel_ranges(1001, 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) sum += i;
    });
    CHECK(sum == 500500);
}

TEST_CASE("a cancelled operation stays cancelled") {
    Progress progress([](std::string_view, double fraction) { return fraction < 0.5; });
    progress.begin("work", 4);
    CHECK(guarded([&] { progress.advance(1); }));
    CHECK(guarded([&] { progress.advance(1); }).error().code == code::kCancelled);
    CHECK_FALSE(guarded([&] { progress.begin("more", 4); }));
}

TEST_CASE("a digest is XXH3-128 of one block, or of the blocks' digests") {
    CHECK(to_string(content_digest({})) == "99aa06d3014798d86001c324468d497f");
    const Bytes bytes(kDigestBlockBytes + 5, std::byte{7});
    const ByteSpan all(bytes);
    const std::vector blocks{hash_block(all.first(kDigestBlockBytes)), hash_block(all.last(5))};
    CHECK(content_digest(all) == hash_block(bytes_of(blocks)));
}

TEST_CASE("written JSON is valid whatever goes into it") {
    JsonWriter json;
    json.object([&] {
        json.member("name", "a\"b\\\n\xE9 \xE6\x9C\xA8");
        json.member("colour", Vec3(0.1F, 1, std::numeric_limits<float>::infinity()));
        json.key("empty").array([] {});
        json.member("flag", true);
    });
    CHECK(json.text() ==
          "{\n  \"name\": \"a\\\"b\\\\\\u000a\uFFFD 木\",\n  \"colour\": [0.1, 1, null],\n  \"empty\": [],\n"
          "  \"flag\": true\n}\n");
}
