#include "ludus/core/result.h"

#include <new>

namespace ludus {

void fail(Code code, Location location, std::string message) {
    throw Failure({code, Severity::Error, std::move(location), std::move(message)});
}

Diagnostic current_failure() {
    try {
        throw;
    } catch (const Failure& failure) {
        return failure.diagnostic();
    } catch (const std::bad_alloc&) {
        return {.code = code::kOutOfMemory, .message = "there is not enough memory"};
    } catch (const std::exception& error) {
        return {.code = code::kInternalError, .message = error.what()};
    }
}

}  // namespace ludus
