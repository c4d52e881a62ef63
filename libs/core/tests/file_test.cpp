#include "ludus/core/file.h"

#include <catch2/catch_test_macros.hpp>

#include "ludus/core/result.h"
#include "scratch.h"

using namespace ludus;

TEST_CASE("an output replaces the earlier file only on commit, and leaves nothing else") {
    const test::Scratch folder;
    const auto path = folder.write("out", "earlier");
    {
        OutputFile abandoned(path);
        abandoned.append(bytes_of(std::string_view("half")));
    }
    CHECK(folder.read("out") == "earlier");
    folder.write("out", "later");
    CHECK(folder.read("out") == "later");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("an output that cannot be written is refused when it is opened") {
    const test::Scratch folder;
    CHECK(guarded([&] { return OutputFile(folder / "missing/out"); }).error().code == code::kWriteFailed);
    CHECK(guarded([&] { return OutputFile(folder.path()); }).error().code == code::kWriteFailed);
}

TEST_CASE("a file that shrinks while it is read is a changed source") {
    const test::Scratch folder;
    const InputFile file(folder.write("in", "0123456789"));
    std::filesystem::resize_file(folder / "in", 4);
    CHECK(guarded([&] { return file.read_all(); }).error().code == code::kSourceChanged);
}

TEST_CASE("only regular files are read") {
    const test::Scratch folder;
    CHECK(guarded([&] { return InputFile(folder.path()); }).error().message == "is not a regular file");
}
