#pragma once

#include <array>
#include <string_view>

#include "ludus/core/math.h"

namespace ludus::spectra {

/// Coefficients per millimetre.
struct MeasuredMedium {
    std::string_view name;
    Vec3 scattering;
    Vec3 absorption;
};

/// The first twelve were measured by Jensen, Marschner, Levoy and Hanrahan ("A Practical Model for Subsurface Light
/// Transport", 2001), and the rest by Narasimhan, Gupta, Donner, Ramamoorthi, Nayar and Jensen ("Acquiring Scattering
/// Properties of Participating Media by Dilution", 2006). The names and values are those of pbrt-v4's presets.
inline constexpr auto kMeasuredMedia = std::to_array<MeasuredMedium>({
    {"Apple", {2.29F, 2.39F, 1.97F}, {0.003F, 0.0034F, 0.046F}},
    {"Chicken1", {0.15F, 0.21F, 0.38F}, {0.015F, 0.077F, 0.19F}},
    {"Chicken2", {0.19F, 0.25F, 0.32F}, {0.018F, 0.088F, 0.2F}},
    {"Cream", {7.38F, 5.47F, 3.15F}, {0.0002F, 0.0028F, 0.0163F}},
    {"Ketchup", {0.18F, 0.07F, 0.03F}, {0.061F, 0.97F, 1.45F}},
    {"Marble", {2.19F, 2.62F, 3}, {0.0021F, 0.0041F, 0.0071F}},
    {"Potato", {0.68F, 0.7F, 0.55F}, {0.0024F, 0.009F, 0.12F}},
    {"Skimmilk", {0.7F, 1.22F, 1.9F}, {0.0014F, 0.0025F, 0.0142F}},
    {"Skin1", {0.74F, 0.88F, 1.01F}, {0.032F, 0.17F, 0.48F}},
    {"Skin2", {1.09F, 1.59F, 1.79F}, {0.013F, 0.07F, 0.145F}},
    {"Spectralon", {11.6F, 20.4F, 14.9F}, {0, 0, 0}},
    {"Wholemilk", {2.55F, 3.21F, 3.77F}, {0.0011F, 0.0024F, 0.014F}},
    {"Lowfat Milk", {0.8919F, 1.514F, 2.532F}, {0.002875F, 0.00575F, 0.0115F}},
    {"Reduced Milk", {2.486F, 3.167F, 4.521F}, {0.002556F, 0.005111F, 0.01278F}},
    {"Regular Milk", {4.551F, 5.829F, 7.136F}, {0.001533F, 0.0046F, 0.01993F}},
    {"Espresso", {0.7238F, 0.8456F, 1.025F}, {4.798F, 6.575F, 8.849F}},
    {"Mint Mocha Coffee", {0.316F, 0.3854F, 0.4813F}, {3.772F, 5.823F, 7.82F}},
    {"Lowfat Soy Milk", {0.3058F, 0.3423F, 0.6166F}, {0.001437F, 0.007188F, 0.03594F}},
    {"Regular Soy Milk", {0.5922F, 0.7387F, 1.469F}, {0.001917F, 0.009583F, 0.06517F}},
    {"Lowfat Chocolate Milk", {0.6492F, 0.8392F, 1.106F}, {0.0115F, 0.0368F, 0.1564F}},
    {"Regular Chocolate Milk", {1.458F, 2.129F, 2.953F}, {0.01006F, 0.04312F, 0.1437F}},
    {"Coke", {8.905e-05F, 8.372e-05F, 0}, {0.1001F, 0.165F, 0.2468F}},
    {"Pepsi", {6.17e-05F, 4.256e-05F, 0}, {0.09164F, 0.1416F, 0.2073F}},
    {"Sprite", {6.031e-06F, 6.414e-06F, 6.55e-06F}, {0.001886F, 0.001831F, 0.002002F}},
    {"Gatorade", {0.002457F, 0.003007F, 0.003733F}, {0.02479F, 0.01929F, 0.008878F}},
    {"Chardonnay", {1.798e-05F, 1.376e-05F, 1.202e-05F}, {0.01078F, 0.01185F, 0.024F}},
    {"White Zinfandel", {1.75e-05F, 1.907e-05F, 1.288e-05F}, {0.01207F, 0.01618F, 0.01984F}},
    {"Merlot", {2.113e-05F, 0, 0}, {0.1163F, 0.2519F, 0.2943F}},
    {"Budweiser Beer", {2.436e-05F, 2.408e-05F, 1.056e-05F}, {0.01149F, 0.02491F, 0.05779F}},
    {"Coors Light Beer", {5.092e-05F, 4.301e-05F, 0}, {0.006164F, 0.01398F, 0.03498F}},
    {"Clorox", {0.002403F, 0.003137F, 0.003991F}, {0.003354F, 0.01489F, 0.0263F}},
    {"Apple Juice", {0.0001361F, 0.0001584F, 0.000227F}, {0.01296F, 0.02374F, 0.05218F}},
    {"Cranberry Juice", {0.000104F, 0.0001165F, 7.814e-05F}, {0.03944F, 0.09422F, 0.1243F}},
    {"Grape Juice", {5.382e-05F, 0, 0}, {0.104F, 0.2396F, 0.2933F}},
    {"Ruby Grapefruit Juice", {0.011F, 0.01093F, 0.01104F}, {0.08587F, 0.1831F, 0.2526F}},
    {"White Grapefruit Juice", {0.2283F, 0.24F, 0.3275F}, {0.0138F, 0.01883F, 0.05678F}},
    {"Shampoo", {0.0007176F, 0.0008303F, 0.0009016F}, {0.01411F, 0.04569F, 0.06172F}},
    {"Strawberry Shampoo", {0.0001567F, 0.0001595F, 1.518e-05F}, {0.01449F, 0.05796F, 0.07582F}},
    {"Head & Shoulders Shampoo", {0.0238F, 0.0288F, 0.03431F}, {0.08462F, 0.1569F, 0.2036F}},
    {"Lemon Tea Powder", {0.04022F, 0.04526F, 0.05108F}, {2.429F, 4.576F, 7.213F}},
    {"Orange Powder", {0.0001562F, 0.0001748F, 0.0001762F}, {0.001449F, 0.003441F, 0.007863F}},
    {"Pink Lemonade Powder", {0.000121F, 0.0001307F, 0.0001253F}, {0.001165F, 0.002366F, 0.003195F}},
    {"Cappuccino Powder", {1.844F, 2.585F, 2.166F}, {35.84F, 49.55F, 61.08F}},
    {"Salt Powder", {0.02733F, 0.03245F, 0.03198F}, {0.2842F, 0.3257F, 0.3415F}},
    {"Sugar Powder", {0.0002227F, 0.0002551F, 0.000271F}, {0.01264F, 0.03105F, 0.05012F}},
    {"Suisse Mocha Powder", {2.798F, 3.545F, 4.337F}, {17.5F, 27, 35.43F}},
    {"Pacific Ocean Surface Water", {0.0001764F, 0.000321F, 0.0001962F}, {0.03184F, 0.03132F, 0.03015F}},
});

}  // namespace ludus::spectra
