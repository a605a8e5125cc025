#pragma once

// What the weakening run reads in a shipped file: where it orders memory, and which orderings a
// comment defends.

#include <string>
#include <string_view>
#include <vector>

#include "weakening.hpp"

namespace skua::model {

class source_text {
 public:
  // Throws if no such file is in the library or among the models.
  explicit source_text(std::string_view name);

  // The lines with a fence, or an atomic operation that is not relaxed.
  [[nodiscard]] std::vector<unsigned> ordering_lines() const;

  // True if the comment just above it says "No model needs the acquire" (or whichever it is), and
  // goes on to say why it stays.
  [[nodiscard]] bool argues_for(const ordering& kept) const;

 private:
  std::vector<std::string> lines_;
};

}  // namespace skua::model
