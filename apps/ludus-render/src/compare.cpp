#include "ludus/image/compare.h"

#include <cmath>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/image/decode.h"
#include "ludus/image/encode.h"
#include "outputs.h"

namespace ludus::app {

int run(const CompareCommand& command) {
    const auto read = [](const std::filesystem::path& path) {
        return unwrap(decode_image(InputFile(path).read_all(), path.string()));
    };
    const Image image = read(command.image);
    const Image reference = read(command.reference);
    const ImageError error = unwrap(compare_images(image.view(), reference.view()));
    write_file(command.error_map, unwrap(encode_png(unwrap(error_map(image.view(), reference.view())).view())));
    print_result(
        fmt::format("MSE           {:.6g}\nrelative MSE  {:.6g}\nNRMSE         {:.6g}\nmean ratio    {:.6g}\n"
                    "error map     {}\n",
                    error.mse, error.relative_mse, error.nrmse, error.mean_ratio, command.error_map.string()));

    int status = kDone;
    const auto check = [&](std::string_view name, double value, const std::optional<double>& limit) {
        if (!limit || value <= *limit) return;
        tell(fmt::format("Failed: the {} is {:.6g}, above the limit of {:.6g}.", name, value, *limit));
        status = kFailed;
    };
    check("MSE", error.mse, command.most_mse);
    check("relative MSE", error.relative_mse, command.most_relative_mse);
    check("NRMSE", error.nrmse, command.most_nrmse);
    check("mean ratio's distance from 1", std::abs(error.mean_ratio - 1), command.most_mean_error);
    return status;
}

}  // namespace ludus::app
