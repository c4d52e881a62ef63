#include "reader.h"

#include "text/text_source.h"

namespace ludus {

Index ImportJob::image(std::string_view reference, const Source& base, const Location& where) const {
    const Result<SourcePtr> file = files.find(reference, base, where, log);
    if (file) return scene.add_image({(*file)->name(), *file, where});
    log.warn(code::kTextureUnreadable, where, "the image " + file.error().message);
    return scene.add_image({as_utf8(reference), nullptr, where});
}

}  // namespace ludus
