#pragma once

#include <exception>
#include <expected>
#include <type_traits>
#include <utility>

#include "ludus/core/diagnostic.h"

namespace ludus {

/// What a library's entry point returns: a value, or the coded, located reason why there is none.
template <class T = void>
using Result = std::expected<T, Diagnostic>;

/// Carries a diagnostic from where a fault is found to the entry point, where guarded() makes it a Result.
class Failure : public std::exception {
public:
    explicit Failure(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
    [[nodiscard]] const Diagnostic& diagnostic() const { return diagnostic_; }
    [[nodiscard]] const char* what() const noexcept override { return diagnostic_.message.c_str(); }

private:
    Diagnostic diagnostic_;
};

/// Throws a Failure.
[[noreturn]] void fail(Code code, Location location, std::string message);

/// Describes the exception that is being handled.
[[nodiscard]] Diagnostic current_failure();

/// Runs `work` and returns what it returns, or the diagnostic for what it throws.
template <class Work>
[[nodiscard]] Result<std::invoke_result_t<Work>> guarded(Work&& work) {
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            std::forward<Work>(work)();
            return {};
        } else {
            return std::forward<Work>(work)();
        }
    } catch (const std::exception&) {
        return std::unexpected(current_failure());
    }
}

/// The inverse of guarded(): the value, or a Failure thrown.
template <class T>
T unwrap(Result<T> result) {
    if (!result) throw Failure(std::move(result.error()));
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace ludus
