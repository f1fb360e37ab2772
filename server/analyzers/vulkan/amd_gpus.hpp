#pragma once

#include <array>
#include <string_view>

namespace shadergauge {

struct AmdGpu {
  std::string_view name;
  std::string_view chip;  ///< Mesa's name for it.
  std::string_view description;
  std::string_view aliases;
};

/// Those that Mesa's shim can pretend to have.
constexpr std::array<AmdGpu, 14> amd_gpus{{
    {"gfx803", "polaris10", "GCN 4: Radeon RX 480, RX 580", "polaris polaris10 gcn4 rx580"},
    {"gfx900", "vega10", "GCN 5: Radeon RX Vega", "vega vega10 gcn5 gcn"},
    {"gfx902", "raven", "GCN 5: Ryzen 2000 graphics", "raven"},
    {"gfx906", "vega20", "GCN 5: Radeon VII", "vega20"},
    {"gfx90c", "renoir", "GCN 5: Ryzen 4000 and 5000 graphics", "renoir"},
    {"gfx1010", "navi10", "RDNA 1: Radeon RX 5700", "rdna1 navi10"},
    {"gfx1030", "navi21", "RDNA 2: Radeon RX 6800, RX 6900", "rdna2 navi21"},
    {"gfx1033", "vangogh", "RDNA 2: Steam Deck", "steam-deck steamdeck vangogh"},
    {"gfx1035", "rembrandt", "RDNA 2: Radeon 680M", "rembrandt"},
    {"gfx1100", "navi31", "RDNA 3: Radeon RX 7900", "rdna3 navi31"},
    {"gfx1102", "navi33", "RDNA 3: Radeon RX 7600", "navi33"},
    {"gfx1103", "phoenix", "RDNA 3: Radeon 780M", "phoenix"},
    {"gfx1150", "strix1", "RDNA 3.5: Radeon 890M", "rdna3.5 strix strix1"},
    {"gfx1201", "gfx1201", "RDNA 4: Radeon RX 9070", "rdna4 navi48"},
}};

}  // namespace shadergauge
