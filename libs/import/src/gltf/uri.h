#pragma once

#include <string>
#include <string_view>

#include "reader.h"

namespace ludus::gltf {

[[nodiscard]] bool is_data_uri(std::string_view uri);

/// The content of a data URI, in base64 or percent-encoded. `name` names the source, and the URI in messages.
[[nodiscard]] SourcePtr decode_data_uri(std::string_view uri, std::string name, const Location& where);

/// The path that a URI means: percent-decoded, unless only a file with the undecoded name exists.
[[nodiscard]] std::string path_of_uri(std::string_view uri, Resolver& files);

}  // namespace ludus::gltf
