#include <algorithm>
#include <nlohmann/json.hpp>

#include "support.hpp"
#include "units.hpp"

namespace skua::prof::test {
namespace {

using nlohmann::json;

/// The first line after `title` that ends with `label`, with single spaces.
std::string row_of(const std::string& report, const std::string& title, const std::string& label) {
  const std::size_t end = report.find("  " + label + "\n", report.find(title));
  const std::size_t start = report.rfind('\n', end);
  std::istringstream words(report.substr(start, end - start));
  std::string row;
  for (std::string word; words >> word;) {
    row += (row.empty() ? "" : " ") + word;
  }
  return row;
}

TEST(units, round_to_three_digits_and_keep_unknown_apart_from_zero) {
  EXPECT_EQ(as_duration(0), "0 ns");
  EXPECT_EQ(as_duration(999.6), "1.00 µs");
  EXPECT_EQ(as_duration(99'960'000), "100 ms");
  EXPECT_EQ(as_duration(7.2e12), "7200 s");
  EXPECT_EQ(as_duration(std::nullopt), "unknown");
  EXPECT_EQ(as_count(1'250'000), "1,250,000");
  EXPECT_EQ(as_count(999), "999");
  EXPECT_EQ(as_percent(0.001), "<1%");
  EXPECT_EQ(as_percent(0), "0%");
}

TEST(report, text_gives_the_findings_in_order_and_then_the_tables) {
  const std::string text = text_report(parse_recording(fixture()), findings_about("io"));
  EXPECT_TRUE(text.starts_with(R"(skua-prof: app

== Findings ==

1. lock_contention at io: costs 2.00 s of worker time in pool io
   Evidence: seen in io
   Advice:   change io

2. overload: costs 1.00 ms)"))
      << text;
  EXPECT_EQ(row_of(text, "Time by site", "decode"), "execute 1.39 s 51% 1% 48% 660 ms 0 ns 0 ns");
  EXPECT_EQ(row_of(text, "Latency by site", "decode"),
            "execute 400 400 400 ms 604 ms 671 ms 3.30 ms 4.72 ms 5.24 ms");
  EXPECT_EQ(row_of(text, "Time by worker", "skua-1"),
            "940 ms 10.0 ms 50.0 ms 0 ns 0 ns 610 ms 12.0 ms");
  EXPECT_EQ(row_of(text, "Steals and wakes", "skua-1"), "0 2,200 14 9,120 1 6 5 1");
  EXPECT_EQ(row_of(text, "Producers", "app.cpp:34"), "4100 4,400 75% 25% 0% 0 ns");
  EXPECT_TRUE(has(text, "cache, from decode"));
}

TEST(report, json_gives_the_findings_and_the_summary) {
  const json report = json::parse(json_report(parse_recording(fixture()), findings_about("io")));
  EXPECT_EQ(report["findings"][0], json({{"cause", "lock_contention"},
                                         {"site", "io"},
                                         {"evidence", "seen in io"},
                                         {"advice", "change io"},
                                         {"pool", "io"},
                                         {"cost_ns", 2'000'000'000}}));
  EXPECT_EQ(report["findings"][1]["cause"], "overload");
  EXPECT_EQ(report["pools"][0]["sites"][0]["running"]["p99_ns"].dump(), "4718592");
  EXPECT_TRUE(report["pools"][0]["guests"].at("tid").is_null());
}

TEST(report, says_so_when_there_is_no_finding_or_no_pool) {
  recording recorded = parse_recording(fixture());
  EXPECT_TRUE(has(text_report(recorded, {}), "No findings."));
  EXPECT_TRUE(has(html_report(recorded, {}), "No findings."));
  EXPECT_EQ(json::parse(json_report(recorded, {}))["findings"], json::array());
  recorded.pools.clear();
  EXPECT_TRUE(has(text_report(recorded, {}), "No pool was recorded."));
}

TEST(report, every_format_tells_of_sampling_a_killed_program_and_damage) {
  recording recorded = parse_recording(fixture());
  const recording whole = recorded;
  recorded.pools[0].sites[0].timed = 25;
  recorded.complete = false;
  recorded.damage = {"Torn."};
  for (const auto render : {text_report, json_report, html_report}) {
    for (const char* caveat : {"Jobs were sampled", "was killed", "Torn."}) {
      EXPECT_TRUE(has(render(recorded, {}), caveat));
      EXPECT_FALSE(has(render(whole, {}), caveat));
    }
  }
  EXPECT_TRUE(has(row_of(text_report(recorded, {}), "Time by site", "decode"), "~1.39 s"));
}

TEST(report, shows_a_missing_signal_as_unknown) {
  recording recorded = parse_recording(fixture());
  time_split& split = recorded.pools[0].sites[0].split;
  split.waiting_for_cpu_ns = split.asleep_ns = std::nullopt;
  recorded.pools[0].workers[0].waiting_for_cpu_ns = std::nullopt;
  recorded.cgroup = std::nullopt;
  const std::string text = text_report(recorded, {});
  EXPECT_TRUE(has(row_of(text, "Time by site", "decode"), "51% unknown unknown"));
  EXPECT_TRUE(has(row_of(text, "Time by worker", "skua-0"), "610 ms unknown"));
  EXPECT_TRUE(has(text, "quota none or unknown"));
  EXPECT_TRUE(has(html_report(recorded, {}), "<td>51%</td><td>unknown</td><td>unknown</td>"));
}

TEST(report, a_long_table_keeps_the_busiest_rows_and_counts_the_rest) {
  recording recorded = parse_recording(fixture());
  std::vector<site>& sites = recorded.pools[0].sites;
  sites.insert(sites.begin(), 23, site(sites[1]));
  const std::string text = text_report(recorded, {});
  EXPECT_TRUE(has(text, "  decode\n"));
  EXPECT_TRUE(has(text, "5 more rows"));
  EXPECT_EQ(json::parse(json_report(recorded, {}))["pools"][0]["sites"].size(), 25U);
}

TEST(report, names_stay_text_in_every_format) {
  const recording recorded = with_awkward_names();
  const std::vector<finding> findings = findings_about(recorded.program);
  for (const auto render : {text_report, json_report, html_report}) {
    const std::string report = render(recorded, findings);
    EXPECT_TRUE(std::ranges::none_of(
        report, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 0xFF; }));
    EXPECT_FALSE(has(report, "\xC2\x9B"));
  }
  EXPECT_TRUE(has(text_report(recorded, findings), std::string("contention at ") + shown_name));
  EXPECT_EQ(json::parse(json_report(recorded, findings))["findings"][0]["site"], recorded.program);
  const std::string page = html_report(recorded, findings);
  EXPECT_FALSE(has(page, "</script>"));
  EXPECT_FALSE(has(page, "<b>"));
}

/// Sets each number whose place in the document has one of the bits in `mask` to `value`.
void set_numbers(json& document, unsigned& place, unsigned mask, const json& value) {
  if (document.is_number() && (++place & mask) != 0) {
    document = value;
  } else if (document.is_structured()) {
    for (json& child : document) {
      set_numbers(child, place, mask, value);
    }
  }
}

TEST(report, survives_figures_that_contradict_each_other) {
  for (const json& value : {json(0U), json(1U), json(UINT64_MAX)}) {
    for (const unsigned mask : {1U, 2U, 3U, 4U, 8U, 16U, ~0U}) {
      json document = json::parse(fixture());
      unsigned place = 0;
      set_numbers(document, place, mask, value);
      document["skua"]["version"] = format_version;
      const recording recorded = parse_recording(document.dump());
      for (const auto render : {text_report, html_report}) {
        const std::string report = render(recorded, diagnose(recorded));
        for (const char* broken : {"nan ", "nan%", "inf ", "inf%"}) {
          ASSERT_FALSE(has(report, broken)) << value << " at " << mask;
        }
      }
      ASSERT_TRUE(json::accept(json_report(recorded, diagnose(recorded))));
    }
  }
}

TEST(report, draws_a_pool_that_did_nothing) {
  recording recorded;
  recorded.pools.emplace_back();
  const std::string page = html_report(recorded, {});
  for (const char* caption :
       {"No worker was seen", "no samples", "no job was timed", "No job was stolen"}) {
    EXPECT_TRUE(has(page, caption));
  }
}

}  // namespace
}  // namespace skua::prof::test
