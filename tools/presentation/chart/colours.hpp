#pragma once

// Close to Okabe and Ito's palette for colour-blind readers, and clear on light and dark.
namespace skua::chart::colours {

inline constexpr const char* blue = "#2b83c6";
inline constexpr const char* orange = "#e69f00";
inline constexpr const char* green = "#009e73";
inline constexpr const char* pink = "#cc79a7";
inline constexpr const char* sky = "#7cc6f0";
inline constexpr const char* red = "#d55e00";
inline constexpr const char* violet = "#8a63d2";
inline constexpr const char* olive = "#8f8f2e";
inline constexpr const char* slate = "#9aa4b0";
inline constexpr const char* grey = "#9aa4b066";

}  // namespace skua::chart::colours
