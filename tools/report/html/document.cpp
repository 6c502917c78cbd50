#include "tools/report/html/document.hpp"

#include <sstream>

#include "tools/report/html/report_assets.hpp"

namespace sils::report::html {

std::string Document::text(const std::string& title) {
  constexpr unsigned kAsHtml = pugi::format_raw | pugi::format_no_empty_element_tags;
  std::ostringstream page;
  page << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
          "content=\"width=device-width\">"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
          "'unsafe-inline'\">";
  add(document_.root(), "title", "sils: " + title).print(page, "", kAsHtml);
  page << "<style>\n" << report_assets("report.css").value_or("") << "</style></head>\n";
  body_.print(page, "", kAsHtml);
  page << "</html>\n";
  return page.str();
}

}  // namespace sils::report::html
