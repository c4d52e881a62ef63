#include "pbrt/references.h"

#include "ludus/core/result.h"
#include "pbrt/tokenizer.h"
#include "sources/entry.h"
#include "text/text_source.h"

namespace ludus::pbrt {
namespace {

void collect(Tokenizer& tokens, References& references) {
    while (tokens.peek() != '\0') {
        if (tokens.accept('[') || tokens.accept(']')) continue;
        if (tokens.peek() == '"') {
            std::string text(tokens.quoted());
            if (is_ply_file(text)) references.meshes.push_back(std::move(text));
        } else if (const std::string_view word = tokens.word(); word == "Include" || word == "Import") {
            references.includes.emplace_back(tokens.quoted());
        }
    }
}

}  // namespace

References find_references(const SourcePtr& file) {
    References references;
    // A fault is for the file's import to report.
    std::ignore = guarded([&] {
        Progress unobserved;
        Tokenizer tokens(open_text(file), unobserved, /*counts=*/false);
        collect(tokens, references);
    });
    return references;
}

}  // namespace ludus::pbrt
