#include <nlohmann/json.hpp>

#include "fuzz_target.hpp"
#include "support.hpp"

namespace skua::prof::test {
namespace {

std::string refusal(const std::string& text) {
  try {
    parse_recording(text);
  } catch (const unreadable& error) {
    return error.what();
  }
  return "it was read";
}

TEST(reader, gives_the_summary_and_the_job_slices) {
  const recording recorded = parse_recording(fixture());
  EXPECT_EQ(recorded.program, "app");
  EXPECT_TRUE(recorded.damage.empty());
  const pool& one = recorded.pools.at(0);
  EXPECT_EQ(one.capacity, std::nullopt);
  EXPECT_EQ(one.workers.at(1).stolen_from.at(0).victim, 0U);
  EXPECT_EQ(one.sites.at(1).label, "app.cpp:34");
  EXPECT_EQ(one.sites.at(1).running.buckets.at(1).to_ns, 163840);
  EXPECT_EQ(one.samples.at(1).workers.at(0).searching_ns, 2'500'000);
  ASSERT_EQ(recorded.slices.size(), 3U);
  EXPECT_EQ(recorded.slices[2].start_ns, 3'500'000);
}

TEST(reader, takes_a_file_that_another_tool_wrote_again) {
  nlohmann::json document = nlohmann::json::parse(fixture());
  document["later"] = document["skua"]["later"] = {1, 2};
  const std::string events_first = R"({"traceEvents":)" + document["traceEvents"].dump() +
                                   R"(,"skua":)" + document["skua"].dump() + "}";
  const std::string expected = html_report(parse_recording(fixture()), {});
  for (const std::string& text :
       {"\xEF\xBB\xBF" + replaced(document.dump(2), "\n", "\r\n"), events_first}) {
    EXPECT_EQ(html_report(parse_recording(text), {}), expected);
  }
}

TEST(reader, says_that_a_file_is_cut_off_and_keeps_a_whole_summary) {
  const std::string text = fixture();
  const std::size_t summary_end = text.find(",\n");
  for (std::size_t size = 1; size < text.size() - 1; size += size < 30 ? 1 : 37) {
    if (size < summary_end) {
      ASSERT_TRUE(has(refusal(text.substr(0, size)), "is cut off")) << size;
    } else {
      const recording recorded = parse_recording(text.substr(0, size));
      ASSERT_EQ(recorded.pools.at(0).sites.size(), 2U);
      ASSERT_TRUE(has(recorded.damage.at(0), "is cut off")) << size;
    }
  }
  EXPECT_EQ(parse_recording(text.substr(0, summary_end)).mutexes.size(), 1U);
  EXPECT_EQ(parse_recording(text.substr(0, text.size() - 3)).slices.size(), 3U);
}

TEST(reader, names_why_it_cannot_read_a_file) {
  const std::string text = fixture();
  const std::pair<std::string, const char*> cases[] = {
      {"", "is empty"},
      {" \r\n", "is empty"},
      {"name,count\n", "not a skua recording"},
      {std::string("\x1f\x8b\x08\0\0", 5), "uncompressed"},
      {R"({"traceEvents":[{"ph":"X"}]})", "no \"skua\" summary"},
      {"[1]", "no \"skua\" summary"},
      {R"({"skua":7})", "skua should be an object"},
      {R"({"skua":{"version":2}})", "version 2, and this skua-prof reads version 1; use a newer"},
      {std::string(1'000'000, '['), "nested more than 64 deep"},
      {replaced(text, "\"pid\":", "\"pid\"?"), "not valid JSON at byte 27"},
      {replaced(text, "\"threads\":2", R"("threads":"2")"), "skua.pools[0].threads should be a"},
      {replaced(text, "\"timed\":4000", "\"timed\":-1"), "sites[1].timed should be a number"},
      {replaced(text, "\"timed\":4000", "\"timed\":1e300"), "sites[1].timed should be a number"},
      {replaced(text, "\"mutexes\"", "\"other\""), "skua.mutexes is missing"},
      {replaced(text, "[160,192,1140]", "[160]"), "dequeue.buckets[0][1] is missing"}};
  for (const auto& [file, cause] : cases) {
    EXPECT_TRUE(has(refusal(file), cause));
  }
}

TEST(reader, leaves_out_a_damaged_event) {
  const recording recorded = parse_recording(replaced(fixture(), "\"ts\":3500,", "\"ts\":[],"));
  EXPECT_EQ(recorded.slices.size(), 2U);
  EXPECT_TRUE(has(recorded.damage.at(0), "left out: 1."));
}

TEST(reader, leads_to_sound_reports_on_each_file_that_the_fuzzer_found) {
  std::size_t read = 0;
  for (const auto& file : std::filesystem::directory_iterator(SKUA_PROF_TEST_DIR "/found")) {
    EXPECT_NO_THROW(read += check_reports_on(contents(file.path())) ? 1U : 0U) << file.path();
  }
  EXPECT_GT(read, 0U);
}

TEST(distribution, interpolates_percentiles_up_to_the_longest_time) {
  distribution times;
  EXPECT_EQ(times.percentile(0.5), std::nullopt);
  times.buckets = {{100, 200, 80}, {1000, 2000, 20}};
  times.max_ns = 1800;
  EXPECT_EQ(times.percentile(0), 100);
  EXPECT_EQ(times.percentile(0.5), 162.5);
  EXPECT_EQ(times.percentile(0.875), 1375);
  EXPECT_EQ(times.percentile(1), 1800);
}

}  // namespace
}  // namespace skua::prof::test
