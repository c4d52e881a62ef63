// pbrt's directives.

#include <algorithm>
#include <array>
#include <unordered_map>

#include <fmt/format.h>

#include "pbrt/graphics_state.h"
#include "pbrt/includes.h"
#include "pbrt/shape_reader.h"
#include "pbrt/tokenizer.h"
#include "pbrt/transforms.h"
#include "reader.h"

namespace ludus::pbrt {
namespace {

class Parser {
public:
    explicit Parser(const ImportJob& job) : job_(job), shapes_(job, scene_.geometries) {}

    Description run() && {
        read_file(job_.files.entry());
        blocks_.end_file(state_, job_.log);
        return std::move(scene_);
    }

private:
    struct Directive {
        std::string_view name;
        void (Parser::*run)();
    };

    static std::span<const Directive> directives();

    void read_file(const SourcePtr& file) {
        const SourcePtr text = includes_.enter(file, statement_.place);
        if (includes_.is_in_entry()) job_.progress.begin("reading the scene", text->size());
        Tokenizer tokens(text, job_.progress, includes_.is_in_entry());
        Tokenizer* const outer = std::exchange(tokens_, &tokens);
        const std::span<const Directive> known = directives();
        while (tokens.peek() != '\0') {
            const std::string_view word = tokens.word();
            const auto directive = std::ranges::find(known, word, &Directive::name);
            if (directive == known.end()) tokens.refuse(fmt::format("'{:.40}' is not a pbrt directive", word));
            begin_statement(directive->name, {file.get(), tokens.line()});
            (this->*directive->run)();
        }
        includes_.leave();
        tokens_ = outer;
    }

    // Statements.

    void begin_statement(std::string_view directive, const Place& place) {
        statement_.directive = directive;
        statement_.place = place;
        statement_.epoch = epoch_;
        statement_.color_space = state_.color_space;
        statement_.name.clear();
        statement_.type.clear();
        statement_.clear_parameters();
    }

    static std::size_t attribute_index(std::string_view target) {
        return static_cast<std::size_t>(std::ranges::find(kAttributeTargets, target) - kAttributeTargets.begin());
    }

    void read_parameters(std::string_view target = {}) {
        statement_.read_parameters(*tokens_);
        statement_.transform = state_.transform[0];
        const Index defaults = target.empty() ? kNone : state_.attributes[attribute_index(target)];
        if (defaults != kNone) statement_.inherit(scene_.statements[defaults]);
    }

    void read_typed(std::string_view target = {}) {
        statement_.type = tokens_->quoted();
        read_parameters(target);
    }

    Index store(const Statement& statement) {
        scene_.statements.push_back(statement);
        return static_cast<Index>(scene_.statements.size() - 1);
    }

    Index store_once(const Statement& statement) {
        statement.write_key(key_);
        const auto [found, is_new] = stored_.try_emplace(key_, kNone);
        if (is_new) found->second = store(statement);
        return found->second;
    }

    Index store_reference(std::string_view name) {
        statement_.name = name;
        return store_once(statement_);
    }

    Index define(Definitions& definitions, std::string_view target) {
        statement_.name = tokens_->quoted();
        read_parameters(target);
        statement_.type = statement_.text("type");
        const Index index = store(statement_);
        definitions.define(statement_.name, index, epoch_);
        return index;
    }

    void warn(Code code, std::string message) const { job_.log.warn(code, statement_.location(), std::move(message)); }

    // Transforms.

    void set_transform(const Motion& motion) {
        if (!is_finite(motion[0])) tokens_->refuse("the transform grows beyond what a number can hold");
        for (std::size_t i = 0; i < motion.size(); ++i) {
            if (state_.is_active[i]) state_.transform[i] = motion[i];
        }
    }

    void apply(const Affine& step) {
        set_transform({compose(state_.transform[0], step), compose(state_.transform[1], step)});
    }

    template <Affine (*Read)(Tokenizer&)>
    void concatenate() {
        apply(Read(*tokens_));
    }

    void look_at() {
        const LookAt view = read_look_at(*tokens_);
        if (!scene_.camera) scene_.target_distance = view.distance;
        apply(view.to_camera);
    }

    void transform() {
        const Affine matrix = read_matrix(*tokens_);
        set_transform({matrix, matrix});
    }

    void identity() { set_transform({Affine(1), Affine(1)}); }
    void name_system() { systems_[std::string(tokens_->quoted())] = state_.transform; }

    void use_system() {
        const std::string name(tokens_->quoted());
        const auto found = systems_.find(name);
        if (found == systems_.end()) {
            warn(code::kStatementIgnored, fmt::format(R"(no coordinate system is named "{}")", name));
            return;
        }
        state_.transform = found->second;
    }

    void active_transform() {
        const std::string_view time = tokens_->word();
        if (time != "StartTime" && time != "EndTime" && time != "All") {
            tokens_->refuse("ActiveTransform takes StartTime, EndTime or All");
        }
        state_.is_active = {time != "EndTime", time != "StartTime"};
    }

    void transform_times() {
        tokens_->number();
        tokens_->number();
    }

    void report_motion() const {
        if (state_.transform[0] == state_.transform[1]) return;
        warn(code::kAnimationIgnored, "what moves while the shutter is open is placed where it starts");
    }

    // Blocks.

    template <Block Kind>
    void begin_block() {
        blocks_.begin(Kind, statement_.place, state_);
    }

    template <Block Kind>
    void end_block() {
        blocks_.end(Kind, statement_, state_, job_.log);
    }

    void begin_object() {
        begin_block<Block::Object>();
        const Index group = ir::append(scene_.groups, {std::string(tokens_->quoted()), statement_.place});
        scene_.groups_by_name.define(scene_.groups.back().name, group, epoch_);
    }

    void instance() {
        if (blocks_.is_in_object())
            tokens_->refuse("ObjectInstance stands inside an object, which pbrt does not allow");
        scene_.instances.push_back({state_.transform[0], store_reference(tokens_->quoted())});
        report_motion();
    }

    void begin_world() {
        state_.is_active = {true, true};
        identity();
        systems_["world"] = state_.transform;
    }

    void end_world() {}

    // Files.

    void include() {
        const Result<SourcePtr> file = find_file(job_, tokens_->quoted(), statement_.place);
        if (file) {
            read_file(*file);
        } else {
            job_.log.add(file.error());
        }
    }

    // An imported file leaves the graphics state as it found it.
    void import() {
        begin_block<Block::Import>();
        include();
        blocks_.end_file(state_, job_.log);
    }

    // The scene's content.

    void shape() {
        read_typed("shape");
        report_motion();
        Surface surface = state_.surface;
        if (statement_.has("alpha")) surface.alpha = store_once(statement_.excerpt({"alpha"}));
        shapes_.read(statement_, surface, blocks_.is_in_object() ? scene_.groups.back().shapes : scene_.shapes);
    }

    void reverse_orientation() { state_.surface.is_reversed = !state_.surface.is_reversed; }

    void material() {
        read_typed("material");
        state_.surface.material = store_once(statement_);
    }

    void make_material() { scene_.named_materials.push_back(define(scene_.materials, "material")); }
    void use_material() { state_.surface.material = store_reference(tokens_->quoted()); }
    void make_medium() { scene_.named_media.push_back(define(scene_.media, "medium")); }

    void use_media() {
        const auto read_medium = [&] {
            const std::string_view name = tokens_->quoted();
            return name.empty() ? kNone : store_reference(name);
        };
        state_.surface.inside = read_medium();
        state_.surface.outside = tokens_->peek() == '"' ? read_medium() : state_.surface.inside;
    }

    void texture() {
        statement_.name = tokens_->quoted();
        const std::string_view kind = tokens_->quoted();
        if (kind != "float" && kind != "spectrum" && kind != "color" && kind != "rgb") {
            tokens_->refuse(fmt::format(R"(a texture is "float" or "spectrum", not "{}")", kind));
        }
        Definitions& textures = kind == "float" ? scene_.float_textures : scene_.spectrum_textures;
        read_typed("texture");
        textures.define(statement_.name, scene_.textures.emplace_back(store(statement_)), epoch_);
    }

    void light() {
        read_typed("light");
        report_motion();
        scene_.lights.push_back(store(statement_));
    }

    void area_light() {
        read_typed("light");
        state_.surface.light = statement_.type.empty() ? kNone : store_once(statement_);
    }

    void camera() {
        read_typed();
        report_motion();
        const std::optional<Affine> to_world = invert(state_.transform[0]);
        if (!to_world) tokens_->refuse("the camera's transform flattens space");
        systems_["camera"] = {*to_world, *to_world};
        scene_.camera = statement_;
        scene_.camera->transform = *to_world;
        scene_.camera_medium = state_.surface.outside;
    }

    // Settings.

    template <Statement Description::* Setting>
    void keep_setting() {
        read_typed();
        scene_.*Setting = statement_;
    }

    void skip_setting() {
        read_typed();
        statement_.report_as_setting(job_.log);
    }

    void option() {
        statement_.name = tokens_->quoted();
        const bool is_list = tokens_->accept('[');
        if (tokens_->peek() == '"') {
            tokens_->quoted();
        } else {
            tokens_->word();
        }
        if (is_list && !tokens_->accept(']')) tokens_->expected("]");
        statement_.report_as_setting(job_.log);
    }

    void attribute() {
        const std::size_t target = attribute_index(tokens_->quoted());
        if (target == kAttributeTargets.size()) {
            tokens_->refuse(R"(Attribute takes "shape", "light", "material", "medium" or "texture")");
        }
        read_parameters(kAttributeTargets[target]);
        state_.attributes[target] = store_once(statement_);
    }

    void color_space() {
        const std::optional<spectra::ColorSpace> space = spectra::color_space_named(tokens_->quoted());
        if (!space) tokens_->refuse(R"(ColorSpace takes "srgb", "dci-p3", "rec2020" or "aces2065-1")");
        state_.color_space = *space;
    }

    const ImportJob& job_;
    Description scene_;
    ShapeReader shapes_;
    Tokenizer* tokens_ = nullptr;
    Includes includes_;

    GraphicsState state_;
    Blocks blocks_;
    std::unordered_map<std::string, Motion> systems_;
    std::uint32_t epoch_ = 0;

    Statement statement_;  ///< The one being read.
    std::string key_;
    std::unordered_map<std::string, Index> stored_;
};

std::span<const Parser::Directive> Parser::directives() {
    // Those that large scenes repeat come first.
    static constexpr auto kDirectives = std::to_array<Directive>({
        {"AttributeBegin", &Parser::begin_block<Block::Attribute>},
        {"AttributeEnd", &Parser::end_block<Block::Attribute>},
        {"Shape", &Parser::shape},
        {"ObjectInstance", &Parser::instance},
        {"ConcatTransform", &Parser::concatenate<read_matrix>},
        {"Transform", &Parser::transform},
        {"Translate", &Parser::concatenate<read_translate>},
        {"Rotate", &Parser::concatenate<read_rotate>},
        {"Scale", &Parser::concatenate<read_scale>},
        {"NamedMaterial", &Parser::use_material},
        {"Material", &Parser::material},
        {"Accelerator", &Parser::skip_setting},
        {"ActiveTransform", &Parser::active_transform},
        {"AreaLightSource", &Parser::area_light},
        {"Attribute", &Parser::attribute},
        {"Camera", &Parser::camera},
        {"ColorSpace", &Parser::color_space},
        {"CoordinateSystem", &Parser::name_system},
        {"CoordSysTransform", &Parser::use_system},
        {"Film", &Parser::keep_setting<&Description::film>},
        {"Identity", &Parser::identity},
        {"Import", &Parser::import},
        {"Include", &Parser::include},
        {"Integrator", &Parser::keep_setting<&Description::integrator>},
        {"LightSource", &Parser::light},
        {"LookAt", &Parser::look_at},
        {"MakeNamedMaterial", &Parser::make_material},
        {"MakeNamedMedium", &Parser::make_medium},
        {"MediumInterface", &Parser::use_media},
        {"ObjectBegin", &Parser::begin_object},
        {"ObjectEnd", &Parser::end_block<Block::Object>},
        {"Option", &Parser::option},
        {"PixelFilter", &Parser::skip_setting},
        {"ReverseOrientation", &Parser::reverse_orientation},
        {"Sampler", &Parser::keep_setting<&Description::sampler>},
        {"Texture", &Parser::texture},
        {"TransformBegin", &Parser::begin_block<Block::Attribute>},  // As in pbrt-v4.
        {"TransformEnd", &Parser::end_block<Block::Attribute>},
        {"TransformTimes", &Parser::transform_times},
        {"WorldBegin", &Parser::begin_world},
        {"WorldEnd", &Parser::end_world},
    });
    return kDirectives;
}

}  // namespace

Description parse(const ImportJob& job) { return Parser(job).run(); }

}  // namespace ludus::pbrt
