#include "reader.hpp"

#include "document_builder.hpp"
#include "fields.hpp"

namespace skua::prof {
namespace {

using nlohmann::json;

/// A value in the document, with the way to it for the message if it is wrong.
class node {
 public:
  node(const json* value, std::string step, const node* parent = nullptr)
      : value_(value), step_(std::move(step)), parent_(parent) {}

  node operator[](const std::string& key) const {
    require(value_ && value_->is_object(), "an object");
    const auto found = value_->find(key);
    return {found == value_->end() ? nullptr : &*found, "." + key, this};
  }

  node operator[](std::size_t index) const {
    return {index < size() ? &(*value_)[index] : nullptr, "[" + std::to_string(index) + "]", this};
  }

  template <class Key, class Value>
  void field(const Key& key, Value& to) const {
    (*this)[key].into(to);
  }

  void into(double& to) const {
    require(value_ && value_->is_number() && value_->get<double>() >= 0 &&
                value_->get<double>() <= 0x1p64,
            "a number from 0 to 2^64");
    // No figure is meant to be this small, and dividing by it could overflow.
    to = value_->get<double>() < 1e-6 ? 0 : value_->get<double>();
  }

  void into(std::uint64_t& to) const {
    require(value_ && value_->is_number_unsigned(), "a whole number");
    to = value_->get<std::uint64_t>();
  }

  void into(bool& to) const {
    require(value_ && value_->is_boolean(), "true or false");
    to = value_->get<bool>();
  }

  void into(std::string& to) const {
    require(value_ && value_->is_string(), "a string");
    to = value_->get<std::string>();
  }

  template <class Value>
  void into(std::optional<Value>& to) const {
    if (value_ && !value_->is_null()) {
      into(to.emplace());
    }
  }

  template <class Value>
  void into(std::vector<Value>& to) const {
    for (std::size_t index = 0; index < size(); ++index) {
      field(index, to.emplace_back());
    }
  }

  template <class Struct>
  void into(Struct& to) const {
    visit_fields(*this, to);
  }

 private:
  std::size_t size() const {
    require(value_ && value_->is_array(), "an array");
    return value_->size();
  }

  std::string path() const { return parent_ ? parent_->path() + step_ : step_; }

  void require(bool holds, const char* expected) const {
    if (!holds) {
      throw unreadable("the recording is damaged: " + path() +
                       (value_ ? std::string(" should be ") + expected : " is missing"));
    }
  }

  const json* value_;
  std::string step_;
  const node* parent_;
};

bool is_job(const json& event) {
  const auto category = event.find("cat");
  return category != event.end() && *category == "job";
}

slice read_slice(const node& event) {
  slice job;
  event.field("name", job.site);
  event["args"].field("pool", job.pool);
  event.field("tid", job.tid);
  event.field("ts", job.start_ns);
  event.field("dur", job.duration_ns);
  job.start_ns *= 1000;
  job.duration_ns *= 1000;
  return job;
}

/// The parser refuses invalid UTF-8, which the writer replaces with U+FFFD.
std::string as_valid_utf8(std::string text) {
  return json::parse(json(std::move(text)).dump(-1, ' ', false, json::error_handler_t::replace))
      .get<std::string>();
}

const json& find_summary(const document_builder& parsed) {
  const json& document = parsed.document();
  const auto summary = document.find("skua");
  if (summary != document.end()) {
    return *summary;
  }
  if (parsed.fault().empty()) {
    throw unreadable("not a skua recording: it is JSON, but has no \"skua\" summary");
  }
  if (document.is_structured()) {
    throw unreadable("no skua summary was found, and the file " + parsed.fault());
  }
  throw unreadable("not a skua recording, which is uncompressed JSON in UTF-8");
}

void check_version(const json& summary) {
  std::uint64_t version = 0;
  node(&summary, "skua").field("version", version);
  if (version != format_version) {
    throw unreadable("the recording has format version " + std::to_string(version) +
                     ", and this skua-prof reads version " + std::to_string(format_version) +
                     (version > format_version ? "; use a newer skua-prof" : ""));
  }
}

}  // namespace

recording parse_recording(std::string text) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw unreadable("the file is empty");
  }
  recording result;
  std::size_t bad_events = 0;
  document_builder parsed([&](const json& event) {
    try {
      if (is_job(event)) {
        result.slices.push_back(read_slice(node(&event, "event")));
      }
    } catch (const unreadable&) {
      ++bad_events;
    }
  });
  parsed.parse(as_valid_utf8(std::move(text)));

  const json& summary = find_summary(parsed);
  if (parsed.stopped_in(summary)) {
    throw unreadable("the file " + parsed.fault() + " inside its summary, so nothing can be read");
  }
  check_version(summary);
  node(&summary, "skua").into(result);

  if (!parsed.fault().empty()) {
    result.damage.push_back("The file " + parsed.fault() +
                            " after its summary. The findings and tables are whole, but trace "
                            "events may be missing.");
  }
  if (bad_events > 0) {
    result.damage.push_back("Damaged trace events were left out: " + std::to_string(bad_events) +
                            ".");
  }
  return result;
}

recording read_recording(const std::string& path) {
  try {
    return parse_recording(read_file(path, size_limit_in_mib));
  } catch (const unreadable& error) {
    throw unreadable(path + ": " + error.what());
  }
}

}  // namespace skua::prof
