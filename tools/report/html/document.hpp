#pragma once

#include "tools/report/html/markup.hpp"

namespace sils::report::html {

/// A self-contained page with the style of the reports, which can run no script and load nothing.
class Document {
 public:
  [[nodiscard]] Node body() const { return body_; }
  std::string text(const std::string& title);

 private:
  pugi::xml_document document_;
  Node body_ = add(document_.root(), "body");
};

}  // namespace sils::report::html
