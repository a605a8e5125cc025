#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

namespace skua::prof {

/// Builds a JSON document from the parser's events. Unlike json::parse, it keeps what came before
/// an error, bounds depth and memory, and passes each trace event on instead of storing it.
class document_builder {
 public:
  using json = nlohmann::json;

  explicit document_builder(std::function<void(const json&)> on_event)
      : on_event_(std::move(on_event)) {}

  const json& document() const { return root_; }

  /// Why parsing stopped early, to follow "the file". Empty if it did not.
  const std::string& fault() const { return fault_; }

  /// Whether parsing stopped inside this member of the document.
  bool stopped_in(const json& member) const { return open_.size() > 1 && open_[1] == &member; }

  void parse(const std::string& text) {
    size_ = text.size();
    json::sax_parse(text, this);
  }

  // What json::sax_parse calls.
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(json::number_integer_t value) { return add(value); }
  bool number_unsigned(json::number_unsigned_t value) { return add(value); }
  bool number_float(double value, const std::string&) { return add(value); }
  bool string(std::string& value) { return add(std::move(value)); }
  bool binary(json::binary_t&) { return add(nullptr); }
  bool start_object(std::size_t) { return add(json::object()); }
  bool start_array(std::size_t) { return add(json::array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    if (open_.size() == 1) {
      in_events_ = name == "traceEvents";
    }
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t position, const std::string&, const json::exception&) {
    return stop(position > size_ ? "is cut off"
                                 : "is not valid JSON at byte " + std::to_string(position));
  }

 private:
  // A recording nests 8 deep. A value takes up to 150 bytes, however short its text.
  static constexpr std::size_t depth_limit = 64;
  static constexpr std::size_t value_limit = 10'000'000;

  bool stop(std::string why) {
    fault_ = std::move(why);
    return false;
  }

  bool between_events() const { return in_events_ && open_.size() == 2 && open_[1]->is_array(); }

  bool add(json value) {
    if (between_events()) {
      values_before_event_ = values_;
    }
    if (++values_ > value_limit) {
      return stop("holds more than " + std::to_string(value_limit) + " values");
    }
    json* place = &root_;
    if (!open_.empty()) {
      json& parent = *open_.back();
      place = parent.is_array() ? &parent.emplace_back() : &parent[key_];
    }
    *place = std::move(value);
    if (!place->is_structured()) {
      return finish_value();
    }
    open_.push_back(place);
    return open_.size() <= depth_limit ||
           stop("is nested more than " + std::to_string(depth_limit) + " deep");
  }

  bool close() {
    open_.pop_back();
    return finish_value();
  }

  bool finish_value() {
    if (between_events()) {
      on_event_(open_[1]->back());
      open_[1]->clear();
      values_ = values_before_event_;
    }
    return true;
  }

  std::function<void(const json&)> on_event_;
  json root_;
  std::vector<json*> open_;
  std::string key_;
  std::string fault_;
  bool in_events_ = false;
  std::size_t size_ = 0;
  std::size_t values_ = 0;
  std::size_t values_before_event_ = 0;
};

}  // namespace skua::prof
