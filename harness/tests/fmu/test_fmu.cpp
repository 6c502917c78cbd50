#include "harness/tests/fmu/test_fmu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <zip.h>

namespace sils::test {
namespace {

/// All its state is global, and it refuses calls that FMI forbids in its present mode.
constexpr const char* kSource = R"c(
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { U, X, ECHO, GAIN, MASS, FAULT, CLOCK, RESOURCE, LETTERS, SUM, SIZE, MATRIX, VECTOR, TEXT, THROUGH = 20 };
enum { OK, WARNING, DISCARD, ERROR, FATAL };
enum { INSTANTIATED, CONFIGURING, INITIALIZING, STEPPING } mode;
static double real[SIZE] = {[GAIN] = 1, [MASS] = 1}, matrix[8] = {1, 2, 3, 4, 5, 6, 7, 8}, vector[2] = {10, 20};
static uint64_t size = 2;
static char through[20][8];
static bool stops;
static double reached;
static void* environment;

#if FMI == 2
typedef struct { void (*log)(void*, const char*, int, const char*, const char*, ...); void *a, *b, *c, *environment; } Callbacks;
static const Callbacks* callbacks;
static int say(int status, const char* text) { callbacks->log(environment, "m", status, "log", "%s, code %d", text, 7); return status; }
#define NAME(name) fmi2##name
#else
static void (*log_message)(void*, int, const char*, const char*);
static int say(int status, const char* text) { log_message(environment, status, "log", text); return status; }
#define NAME(name) fmi3##name
#endif

static void* instantiate(const char* token, const char* resource) {
  FILE* file = fopen(getenv("NUMBER_FILE") ? getenv("NUMBER_FILE") : resource, "r");
  if (strcmp(token, "{token}") != 0 || !file) return say(ERROR, "no resource"), NULL;
  if (fscanf(file, "%lf", &real[RESOURCE]) != 1) abort();
  fclose(file);
  return real;
}

static double* place(unsigned reference, size_t* count) {
  *count = reference == MATRIX ? 2 * size : reference == VECTOR ? 2 : 1;
  return reference == MATRIX ? matrix : reference == VECTOR ? vector : &real[reference];
}

static int get_reals(const unsigned* references, size_t n, double* values, size_t left) {
  real[ECHO] = real[FAULT] == 5 && mode == STEPPING && reached > 0 ? NAN : real[U];
  real[SUM] = vector[0] + vector[1];
  for (size_t i = 0, count; i < n; ++i, values += count, left -= count) {
    const double* source = place(references[i], &count);
    memcpy(values, source, count * sizeof *values);
  }
  return left == 0 ? OK : say(ERROR, "wrong count");
}

static int set_reals(const unsigned* references, size_t n, const double* values, size_t left) {
  for (size_t i = 0, count; i < n; ++i, values += count, left -= count) {
    if (mode == STEPPING && (references[i] == MASS || references[i] == X)) return say(ERROR, "too late");
    if (mode == INSTANTIATED && references[i] == U) return say(ERROR, "too early");
    double* target = place(references[i], &count);
    memcpy(target, values, count * sizeof *values);
  }
  return left == 0 ? OK : say(ERROR, "wrong count");
}

/* The same name as a function of libc's. */
int step(double time, double h) {
  if (mode != STEPPING || fabs(time - reached) > 1e-12) return say(ERROR, "wrong time");
  reached = time + h;
  real[CLOCK] = time;
  real[X] += h * real[GAIN] * real[U];
  if (real[FAULT] >= WARNING && real[FAULT] <= FATAL) return say((int)real[FAULT], "the solver gave up");
  if (real[FAULT] == 6) *(volatile int*)0 = 1;
  stops = real[FAULT] == 7 || real[FAULT] == 8;
  if (real[FAULT] == 8) reached = time;
  return OK;
}

int NAME(ExitInitializationMode)(void* self) { return mode++ == INITIALIZING ? OK : ERROR; }
int NAME(Terminate)(void* self) { return real[FAULT] == 9 ? say(ERROR, "the books do not balance") : OK; }
void NAME(FreeInstance)(void* self) {}
int NAME(SetString)(void* self, const unsigned* references, size_t n, const char** values) {
  real[LETTERS] = strlen(values[0]);
  return OK;
}

/* Each input at THROUGH + 2k comes out again at THROUGH + 2k + 1. */
#define PASS(name, type) \
  int NAME(Set##name)(void* self, const unsigned* references, size_t n, const type* values) { \
    for (size_t i = 0; i < n; ++i) memcpy(through[(references[i] - THROUGH) / 2], &values[i], sizeof(type)); \
    return OK; \
  } \
  int NAME(Get##name)(void* self, const unsigned* references, size_t n, type* values) { \
    for (size_t i = 0; i < n; ++i) memcpy(&values[i], through[(references[i] - THROUGH) / 2], sizeof(type)); \
    return OK; \
  }

#if FMI == 2
PASS(Integer, int) PASS(Boolean, int)
void* fmi2Instantiate(const char* name, int kind, const char* guid, const char* uri, const Callbacks* given) {
  char path[4096];
  callbacks = given;
  environment = given->environment;
  if (kind != 1 || strncmp(uri, "file:///", 8) != 0) return NULL;
  if (strpbrk(uri, " %#")) return NULL;
  strcpy(path, uri + 7);
  return instantiate(guid, strcat(path, "/number.txt"));
}
int fmi2SetupExperiment(void* self) { return OK; }
int fmi2EnterInitializationMode(void* self) { mode = INITIALIZING; return OK; }
int fmi2GetReal(void* self, const unsigned* r, size_t n, double* v) { return get_reals(r, n, v, n); }
int fmi2SetReal(void* self, const unsigned* r, size_t n, const double* v) { return set_reals(r, n, v, n); }
int fmi2DoStep(void* self, double time, double h) { int status = step(time, h); return stops ? DISCARD : status; }
int fmi2GetBooleanStatus(void* self, int kind, int* value) { *value = stops; return kind == 3 ? OK : ERROR; }
int fmi2GetRealStatus(void* self, int kind, double* value) { *value = reached; return kind == 2 ? OK : ERROR; }
#else
PASS(Boolean, bool) PASS(Float32, float) PASS(Int8, int8_t) PASS(Int16, int16_t) PASS(Int32, int32_t)
PASS(Int64, int64_t) PASS(UInt8, uint8_t) PASS(UInt16, uint16_t) PASS(UInt32, uint32_t)
int fmi3GetUInt64(void* self, const unsigned* r, size_t n, uint64_t* v) { memcpy(v, through[(*r - THROUGH) / 2], 8); return OK; }
int fmi3SetUInt64(void* self, const unsigned* r, size_t n, const uint64_t* v) {
  memcpy(*r == SIZE ? (char*)&size : through[(*r - THROUGH) / 2], v, 8);
  return (*r == SIZE) == (mode == CONFIGURING) ? OK : say(ERROR, "wrong mode");
}
void* fmi3InstantiateCoSimulation(const char* name, const char* token, const char* resources, bool visible, bool logging,
    bool events, bool early, const unsigned* r, size_t n, void* given, void (*log)(void*, int, const char*, const char*)) {
  char path[4096] = "";
  environment = given;
  log_message = log;
  return instantiate(token, strcat(strcat(path, resources), "number.txt"));
}
int fmi3EnterConfigurationMode(void* self) { mode = CONFIGURING; return OK; }
int fmi3ExitConfigurationMode(void* self) { mode = INSTANTIATED; return OK; }
int fmi3EnterInitializationMode(void* self) { mode = INITIALIZING; return OK; }
int fmi3GetFloat64(void* self, const unsigned* r, size_t n, double* v, size_t count) { return get_reals(r, n, v, count); }
int fmi3SetFloat64(void* self, const unsigned* r, size_t n, const double* v, size_t count) { return set_reals(r, n, v, count); }
int fmi3DoStep(void* self, double time, double h, bool forgets, bool* event, bool* terminates, bool* early, double* last) {
  int status = step(time, h);
  *terminates = stops;
  *last = reached;
  return status;
}
#endif
)c";

std::string variables(int version) {
  std::string text;
  const auto add = [&](const std::string& name, int reference, const std::string& type,
                       const std::string& role, const std::string& details = "",
                       const std::string& children = "") {
    const std::string common = fmt::format(R"(name="{}" valueReference="{}" {})", name, reference, role);
    text += version == 2
                ? fmt::format("<ScalarVariable {}><{} {}/></ScalarVariable>\n", common, type, details)
                : fmt::format("<{0} {1} {2}>{3}</{0}>\n", type, common, details, children);
  };
  const std::string real = version == 2 ? "Real" : "Float64";
  const std::string input = R"(causality="input")";
  const std::string output = R"(causality="output")";
  const std::string fixed = R"(causality="parameter" variability="fixed")";
  const std::string tunable = R"(causality="parameter" variability="tunable")";
  add("u", 0, real, input, R"(start="0")", R"(<Alias name="inner.u"/>)");
  add("body.x[1]", 1, real, output + R"( initial="exact")", R"(start="0")");
  add("echo", 2, real, output);
  add("gain", 3, real, tunable, R"(start="1" min="0" max="100")");
  add("mass", 4, real, fixed, R"(start="1")");
  add("fault", 5, real, tunable, R"(start="0")");
  add("clock", 6, real, "");
  add("resource", 7, real, output);
  add("letters", 8, real, output);
  add("text", 13, "String", fixed);
  Strings types = {"Boolean", "Enumeration", "Integer"};
  if (version == 2) {
    add("inner.u", 0, real, "");
  } else {
    add("sum", 9, real, output);
    add("n", 10, "UInt64", R"(causality="structuralParameter")", R"(start="2" max="4")");
    add("A", 11, real, tunable, "", R"(<Dimension start="2"/><Dimension valueReference="10"/>)");
    add("v", 12, real, input, R"(start="10 20")", R"(<Dimension start="2"/>)");
    types.back() = "Float32";
    types.insert(types.end(), {"Int8", "Int16", "Int32", "Int64", "UInt8", "UInt16", "UInt32", "UInt64"});
  }
  int reference = 20;
  for (const std::string& type : types) {
    const std::string details = type == "Enumeration" ? R"(declaredType="Gear")" : "";
    add(type + "_in", reference++, type, input, details);
    add(type + "_out", reference++, type, output, details);
  }
  return text;
}

}  // namespace

void write_zip(const std::filesystem::path& file, const std::vector<ZipEntry>& entries) {
  zip_t* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  ASSERT_NE(archive, nullptr);
  for (const ZipEntry& entry : entries) {
    zip_source_t* source = zip_source_buffer(archive, entry.bytes.data(), entry.bytes.size(), 0);
    const zip_int64_t index = zip_file_add(archive, entry.name.c_str(), source, 0);
    ASSERT_GE(index, 0);
    zip_file_set_external_attributes(archive, static_cast<zip_uint64_t>(index), 0, ZIP_OPSYS_UNIX,
                                     entry.mode << 16U);
  }
  ASSERT_EQ(zip_close(archive), 0);
}

std::string TestFmu::description() const {
  const std::string items = R"(<Item name="LOW" value="1"/><Item name="HIGH" value="2"/>)";
  const std::string gear =
      version == 2
          ? fmt::format(R"(<SimpleType name="Gear"><Enumeration>{}</Enumeration></SimpleType>)", items)
          : fmt::format(R"(<EnumerationType name="Gear">{}</EnumerationType>)", items);
  return fmt::format(R"(<fmiModelDescription fmiVersion="{}.0" modelName="model" {}="{{token}}">
<CoSimulation modelIdentifier="model" {}/>
<TypeDefinitions>{}</TypeDefinitions>
<DefaultExperiment stepSize="0.005"/>
<ModelVariables>
{}</ModelVariables>
</fmiModelDescription>
)",
                     version, version == 2 ? "guid" : "instantiationToken", capabilities, gear,
                     variables(version));
}

std::vector<ZipEntry> TestFmu::entries(const TargetFolder& folder) const {
  folder.write("model.c", kSource);
  // As docs/fmu.md advises for a process with AddressSanitizer.
  const char* binding = dlsym(RTLD_DEFAULT, "__asan_init") != nullptr ? "-Wl,-Bsymbolic" : "";
  const Output compiled = folder.shell(
      fmt::format("gcc -shared -fPIC -DFMI={} {} {} model.c -o model.so", version, compiler_flags, binding));
  if (compiled.status != 0) throw std::runtime_error(compiled.err);
  const std::string usual = version == 2 ? "linux64" : "x86_64-linux";
  return {{"modelDescription.xml", description()},
          {fmt::format("binaries/{}/model.so", platform.empty() ? usual : platform), folder.read("model.so")},
          {"resources/number.txt", "42"}};
}

}  // namespace sils::test
