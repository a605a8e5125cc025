#include <cmath>
#include <nlohmann/json.hpp>

#include "fields.hpp"
#include "report/content.hpp"
#include "report/report.hpp"

namespace skua::prof {
namespace {

using nlohmann::ordered_json;

/// Writes a struct's members under the keys that the recording has for them.
class writer {
 public:
  explicit writer(ordered_json& to) : to_(&to) {}

  template <class Key, class Value>
  void field(const Key& key, Value& value) const {
    writer((*to_)[key]).write(value);
  }

  // These are what the charts are drawn from. They would bury the tables, and the recording has
  // them.
  void field(const char*, std::vector<sample>&) const {}
  void field(const char*, std::vector<bucket>&) const {}

 private:
  void write(double& value) const {
    const bool whole = value == std::floor(value) && value < 0x1p63;
    *to_ = whole ? ordered_json(static_cast<std::int64_t>(value)) : ordered_json(value);
  }

  template <class Value>
  void write(std::optional<Value>& value) const {
    if (value) {
      write(*value);
    }
  }

  template <class Value>
  void write(std::vector<Value>& values) const {
    *to_ = ordered_json::array();
    for (Value& value : values) {
      writer(to_->emplace_back()).write(value);
    }
  }

  template <class Value>
  void write(Value& value) const {
    if constexpr (requires { visit_fields(*this, value); }) {
      visit_fields(*this, value);
    } else {
      *to_ = value;
    }
  }

  ordered_json* to_;
};

}  // namespace

std::string json_report(const recording& recorded, const std::vector<finding>& findings) {
  ordered_json report;
  report["findings"] = ordered_json::array();
  for (const finding& found : findings) {
    ordered_json& entry = report["findings"].emplace_back();
    entry["cause"] = found.cause;
    entry["site"] = found.site;
    entry["evidence"] = found.evidence;
    entry["advice"] = found.advice;
    entry["pool"] = found.pool;
    double cost_ns = std::round(found.cost_ns);
    writer(entry).field("cost_ns", cost_ns);
  }
  report["notes"] = caveats(recorded);
  // The list of fields is the reader's too, so it takes no const struct.
  recording copy = recorded;
  visit_fields(writer(report), copy);
  // Only ASCII, so that no name can upset a terminal.
  return report.dump(2, ' ', true, ordered_json::error_handler_t::replace) + "\n";
}

}  // namespace skua::prof
