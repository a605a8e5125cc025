#pragma once

// The parts of an HTML page that needs no other file.

#include <string>

#include "chart/markup.hpp"
#include "table.hpp"

namespace skua::inline presentation {

/// An element that holds the words, made printable.
chart::markup tagged(const char* tag, const std::string& words);

/// A chart in its frame.
chart::markup figure(const std::string& title, const std::string& caption,
                     const chart::markup& drawn = {});

/// A table in its frame.
chart::markup figure(const table& shown);

/// The whole document, headed by the tool's name and its subject.
std::string html_page(const std::string& tool, const std::string& subject,
                      const chart::markup& body);

}  // namespace skua::inline presentation
