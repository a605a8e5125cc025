// What libFuzzer calls. `tools/dev fuzz` runs it, and the tests replay what it has found.

#include "fuzz_target.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "reader.hpp"
#include "report/report.hpp"

namespace skua::prof::test {
namespace {

void require(bool holds, const char* broken) {
  if (!holds) {
    throw std::logic_error(broken);
  }
}

bool is_plain_text(const std::string& report) {
  return std::ranges::none_of(report,
                              [](unsigned char byte) { return byte < ' ' && byte != '\n'; });
}

/// Whether arithmetic on figures that contradict each other shows in the report.
bool shows_no_number(const std::string& report, const std::string& file) {
  return std::ranges::any_of(std::array{"nan", "inf"}, [&](const char* word) {
    if (file.contains(word)) {
      return false;  // it may be from a name
    }
    for (auto at = report.find(word); at != std::string::npos; at = report.find(word, at + 1)) {
      if (std::islower(static_cast<unsigned char>(report[at + 3])) == 0) {
        return true;
      }
    }
    return false;
  });
}

void list_values(nlohmann::json& value, std::vector<nlohmann::json*>& all) {
  all.push_back(&value);
  if (value.is_structured()) {
    for (nlohmann::json& part : value) {
      list_values(part, all);
    }
  }
}

/// Changes one value and keeps its type, since the reader refuses most other changes.
void change_a_value(nlohmann::json& document, std::minstd_rand& random) {
  static const nlohmann::json numbers = {0U,     1U,   2U,     1000U, 1ULL << 32, UINT64_MAX,
                                         5e-324, 1e-9, 0x1p63, 0.5,   nullptr};
  static const nlohmann::json strings = {"", "fork", "loop", "</script>\x1b\u2028", nullptr};
  const auto any = [&](auto& items) -> auto& { return items[random() % items.size()]; };
  std::vector<nlohmann::json*> all;
  list_values(document, all);
  nlohmann::json& value = *any(all);
  if (value.is_number() || value.is_null()) {
    value = random() % 2 == 0 ? any(numbers) : nlohmann::json(random() >> (random() % 31));
  } else if (value.is_string()) {
    value = any(strings);
  } else if (value.is_boolean()) {
    value = !value.get<bool>();
  } else if (value.is_array() && !value.empty()) {
    if (random() % 2 == 0) {
      value.push_back(nlohmann::json(any(value)));
    } else {
      value.get_ref<nlohmann::json::array_t&>().resize(random() % value.size());
    }
  }
}

}  // namespace

bool check_reports_on(const std::string& file) {
  recording recorded;
  try {
    recorded = parse_recording(file);
  } catch (const unreadable&) {
    return false;
  }
  const std::vector<finding> findings = diagnose(recorded);
  require(nlohmann::json::accept(json_report(recorded, findings)), "the JSON report is not JSON");
  for (const auto render : {text_report, html_report}) {
    const std::string report = render(recorded, findings);
    require(is_plain_text(report), "a report has a control character");
    require(!shows_no_number(report, file), "a report has a NaN or an infinity");
    require(render != html_report || !report.contains("</script>"), "a name became markup");
  }
  return true;
}

}  // namespace skua::prof::test

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

// Weak, as the tests have no libFuzzer.
[[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  skua::prof::test::check_reports_on({data, data + size});
  return 0;
}

// Half of the mutations keep the file valid, so that they reach the rules and the reports.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 2 == 0) {
    auto document = nlohmann::json::parse(data, data + size, nullptr, false);
    for (auto changes = 1U << (random() % 7); changes != 0; --changes) {
      skua::prof::test::change_a_value(document, random);
    }
    if (const std::string text = document.dump(); document.is_object() && text.size() <= room) {
      std::ranges::copy(text, data);
      return text.size();
    }
  }
  return LLVMFuzzerMutate(data, size, room);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
