#include "bus/tests/fuzz/fuzzing.hpp"
#include "vecu/oil/generator.hpp"

void sils::fuzz::try_input(std::string_view bytes) {
  // An input may include only itself.
  const std::filesystem::path file = as_file(bytes);
  const oil::ReadOptions options{
      .check_access = [&](const std::filesystem::path& other, const Origin& origin) {
        if (other != file) origin.fail("this is not the input");
      }};
  const oil::Configuration configuration = oil::read_configuration(file, options, {});
  static_cast<void>(oil::generate_header(configuration));
  static_cast<void>(oil::generate_tables(configuration));
}
