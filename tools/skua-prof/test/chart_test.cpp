#include "chart/charts.hpp"
#include "support.hpp"

namespace skua::prof::test {
namespace {

using chart::axis;

TEST(chart, a_linear_axis_has_round_whole_ticks) {
  EXPECT_EQ(axis::linear(4376, {}).ticks, (std::vector<double>{0, 1000, 2000, 3000, 4000}));
  EXPECT_EQ(axis::linear(0, {}).ticks, (std::vector<double>{0, 1}));
  EXPECT_EQ(axis::linear(200, {}).position(50), 0.25);
  EXPECT_EQ(axis::linear(200, {}).position(900), 1);
}

TEST(chart, a_logarithmic_axis_spans_whole_decades) {
  const axis decades = axis::logarithmic(30, 700, {});
  EXPECT_EQ(decades.ticks, (std::vector<double>{10, 100, 1000}));
  EXPECT_DOUBLE_EQ(decades.position(100), 0.5);
  EXPECT_EQ(axis::logarithmic(0, 0, {}).ticks, (std::vector<double>{1, 10}));
}

TEST(chart, text_and_attributes_are_escaped) {
  EXPECT_EQ(chart::element("a", {{"b", "\"'"}}, "<&>").source(),
            R"(<a b="&#34;&#39;">&#60;&#38;&#62;</a>)");
}

TEST(chart, a_long_label_keeps_its_end_in_whole_letters) {
  const auto label = [](double) { return std::string(); };
  const chart::markup drawn =
      chart::heatmap("", {{"/src/日本語日本語日本語日本語.cpp:7", {1}}}, {"0"}, "red", label);
  EXPECT_TRUE(has(drawn.source(), "</title>…語日本語日本語.cpp:7</text>"));
}

}  // namespace
}  // namespace skua::prof::test
