#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "support.hpp"

namespace skua::prof::test {
namespace {

using run_command = in_folder;
using report_command = in_folder;

// Parts of shell scripts that stand in for a program. The wait ends if no signal comes.
const std::string record = "cp fixture.json \"$SKUA_PROFILE\"; ";
const std::string await_signal = "n=0; while [ $((n += 1)) -lt 3000 ]; do sleep 0.01; done";

TEST_F(run_command, reports_on_a_program_that_was_not_rebuilt) {
  const outcome ran = prof("run -o app.json -- '" SKUA_PROF_SUBJECT "'");
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.out, "done\n");
  EXPECT_TRUE(has(ran.err, "== Pool subject =="));
  const auto report = nlohmann::json::parse(prof("report app.json --format json").out);
  EXPECT_EQ(report["pools"][0]["sites"][0]["site"], "\"</script>\x1b\uFFFD");
  EXPECT_EQ(report["pools"][0]["sites"][0]["count"], 100);
  EXPECT_TRUE(read_recording(folder_ / "app.json").damage.empty());
}

TEST_F(run_command, names_the_recordings_of_further_processes_but_no_earlier_one) {
  write("app.0.json", fixture());
  write("start", "echo $$; exec '" SKUA_PROF_SUBJECT "'");
  const outcome ran = prof("run -o app.json -- '" SKUA_PROF_SUBJECT "' \"sh '$PWD/start'\"");
  const std::string id = std::to_string(std::stoi(ran.out));
  EXPECT_TRUE(ran.err.ends_with("/app." + id + ".json\n")) << ran.err;
  EXPECT_FALSE(has(ran.err, "app.0.json"));
}

TEST_F(run_command, passes_on_the_streams_and_then_prints_the_report) {
  write("in", "typed");
  const outcome ran = prof("run -- sh -c '" + record + "cat; echo warned >&2; exit 42' <in");
  EXPECT_EQ(ran.status, 42);
  EXPECT_EQ(ran.out, "typed");
  EXPECT_TRUE(ran.err.starts_with("warned\n\nskua-prof: app\n")) << ran.err;
  EXPECT_EQ(contents(folder_ / "skua-profile.json"), fixture());
}

TEST_F(run_command, passes_on_arguments_as_they_are) {
  for (const std::string start : {"run -- ", "run ", "run -o a.json "}) {
    EXPECT_EQ(prof(start + "printf '%s|' '[a,b]' -o '' report --help -- 'c d' ++").out,
              "[a,b]|-o||report|--help|--|c d|++|");
  }
}

TEST_F(run_command, says_that_no_pool_was_recorded_and_shows_no_earlier_run) {
  const outcome ran = prof("run -o fixture.json -- true");
  EXPECT_EQ(ran.status, 0);
  EXPECT_TRUE(ran.err.starts_with("skua-prof: no pool was recorded")) << ran.err;
  EXPECT_FALSE(exists(folder_ / "fixture.json"));
}

TEST_F(run_command, keeps_the_status_if_the_recording_is_unreadable) {
  const outcome ran = prof("run -- sh -c 'echo { >\"$SKUA_PROFILE\"; exit 5'");
  EXPECT_EQ(ran.status, 5);
  EXPECT_TRUE(has(ran.err, "is cut off"));
}

TEST_F(run_command, reports_and_then_dies_of_the_signal_that_killed_the_program) {
  for (const int signal : {SIGKILL, SIGTERM}) {
    const outcome ran =
        prof("run -- sh -c '" + record + "kill -" + std::to_string(signal) + " $$'");
    EXPECT_EQ(ran.status, -signal);
    EXPECT_TRUE(has(ran.err, "== Findings =="));
  }
}

TEST_F(run_command, passes_on_signals) {
  write("program", "trap 'exit 7' $1; (kill -$1 $PPID); " + await_signal);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
    // Whatever runs the tests may ignore it, and a shell cannot trap it then.
    std::signal(signal, SIG_DFL);
    EXPECT_EQ(prof("run -- sh program " + std::to_string(signal)).status, 7) << signal;
  }
}

TEST_F(run_command, leaves_an_ignored_signal_ignored) {
  EXPECT_EQ(shell("nohup '" SKUA_PROF "' run -- sh -c 'kill -HUP $$; exit 9'").status, 9);
}

TEST_F(run_command, reports_after_ctrl_c) {
  // NOLINTBEGIN(concurrency-mt-unsafe): the test has one thread.
  const int keyboard = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(keyboard >= 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
  const int terminal = open(ptsname(keyboard), O_RDWR | O_NOCTTY);
  // NOLINTEND(concurrency-mt-unsafe)
  const std::string program = record + "echo; exec sleep 60";
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGINT, SIG_DFL);
    std::filesystem::current_path(folder_);
    setsid();
    ioctl(terminal, TIOCSCTTY, 0);
    dup2(terminal, STDOUT_FILENO);
    dup2(creat("err", 0600), STDERR_FILENO);
    execl(SKUA_PROF, "skua-prof", "run", "--", "sh", "-c", program.c_str(), nullptr);
    _exit(1);
  }
  close(terminal);
  char started = 0;
  EXPECT_EQ(read(keyboard, &started, 1), 1);
  EXPECT_EQ(::write(keyboard, "\x03", 1), 1);
  int raw = 0;
  waitpid(child, &raw, 0);
  close(keyboard);
  EXPECT_EQ(status_from(raw), -SIGINT);
  EXPECT_TRUE(has(contents(folder_ / "err"), "== Findings =="));
}

struct failure {
  const char* arguments;
  int status;
  const char* cause;
};

TEST_F(run_command, names_what_keeps_it_from_starting) {
  for (const failure& each : {failure{"run -- ./absent", 127, "cannot run ./absent: No such file"},
                              {"run -- ./fixture.json", 126, "Permission denied"},
                              {"run -o absent/a.json -- echo", 125, "cannot write absent/a.json"},
                              {"run -o . -- echo", 125, "not a regular file"},
                              {"run -o fixture.json -- ./fixture.json", 125, "it is the program"},
                              {"run --fromat json -- echo", 2, "--fromat"},
                              {"run --", 2, "A program to run is required"}}) {
    const outcome ran = prof(each.arguments);
    EXPECT_EQ(ran.status, each.status) << each.arguments;
    EXPECT_TRUE(has(ran.err, each.cause));
    EXPECT_EQ(ran.out, "");
  }
  EXPECT_FALSE(exists(folder_ / "skua-profile.json"));
}

TEST_F(report_command, writes_each_format_to_standard_output_or_a_file) {
  EXPECT_TRUE(prof("report fixture.json").out.starts_with("skua-prof: app\n"));
  EXPECT_TRUE(prof("report --format json fixture.json").out.starts_with("{\n  \"findings\""));
  const outcome ran = prof("report fixture.json --format html -o page.html");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out + ran.err, "");
  EXPECT_TRUE(contents(folder_ / "page.html").starts_with("<!DOCTYPE html>"));
}

TEST_F(report_command, names_the_cause_of_a_failure_and_harms_no_file) {
  write("huge.json", "");
  std::filesystem::resize_file(folder_ / "huge.json", (size_limit_in_mib << 20) + 1);
  write("kept", "earlier");
  for (const failure& each : {failure{"report absent.json -o kept", 1, "absent.json: No such file"},
                              {"report .", 1, "Is a directory"},
                              {"report huge.json", 1, "larger than the limit of 256 MiB"},
                              {"report fixture.json -o absent/a", 1, "cannot write absent/a"},
                              {"report fixture.json >&-", 1, "cannot write the report"},
                              {"report fixture.json -o ./fixture.json", 1, "would overwrite"},
                              {"report fixture.json --format xml", 2, "xml"}}) {
    const outcome ran = prof(each.arguments);
    EXPECT_EQ(ran.status, each.status) << each.arguments;
    EXPECT_TRUE(has(ran.err, each.cause));
  }
  EXPECT_EQ(contents(folder_ / "kept"), "earlier");
  EXPECT_EQ(contents(folder_ / "fixture.json"), fixture());
}

}  // namespace
}  // namespace skua::prof::test
