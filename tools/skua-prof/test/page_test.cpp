#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace skua::prof::test {
namespace {

using page = in_folder;

TEST_F(page, shows_the_findings_and_every_chart_in_chromium) {
  recording recorded = with_awkward_names();
  recorded.pools[0].workers[1].stolen_from[0].count = 5;
  write("page.html", html_report(recorded, findings_about(recorded.program)));
  write("inspect.html", contents(SKUA_PROF_TEST_DIR "/../../presentation/inspect.html"));

  // Chromium does not start as root with its sandbox.
  const std::string sandbox = geteuid() == 0 ? " --no-sandbox" : "";
  const outcome browser =
      shell("'" SKUA_CHROMIUM
            "' --headless --disable-gpu --disable-quic --no-first-run "
            "--disable-background-networking --disable-component-update --disable-sync "
            "--user-data-dir=profile --allow-file-access-from-files --dump-dom inspect.html" +
            sandbox);
  ASSERT_TRUE(has(browser.out, "/json\">{")) << browser.err;
  nlohmann::json facts;
  std::istringstream(browser.out.substr(browser.out.find('{'))) >> facts;

  EXPECT_EQ(facts["title"], std::string("skua-prof: ") + shown_name);
  EXPECT_EQ(facts["sites"], nlohmann::json::array({shown_name}));
  EXPECT_EQ(facts["outside"], 0);
  EXPECT_EQ(facts["styled"], true);
  EXPECT_EQ(facts["findings_first"], true);
  EXPECT_EQ(facts["clipped"], nlohmann::json::array());
  EXPECT_EQ(facts["spills"], false);
  EXPECT_EQ(facts["spills_on_a_phone"], false);

  // The first term of a sum is the legend.
  EXPECT_EQ(facts["shapes"], nlohmann::json({{"Worker timelines", 5 + 2 * 3},
                                             {"Queue depth", 1},
                                             {"The last timed jobs", 3 + 3},
                                             {"Latency distributions", 2 + 4 * 2},
                                             {"Who steals from whom", 2}}));
  const std::string tooltips = facts["tooltips"].dump();
  for (const char* tooltip : {"-0, 1: 14", "-1, 0: 5", "3.15 ms to 3.67 ms: 95% of the jobs"}) {
    EXPECT_TRUE(has(tooltips, tooltip));
  }
}

}  // namespace
}  // namespace skua::prof::test
