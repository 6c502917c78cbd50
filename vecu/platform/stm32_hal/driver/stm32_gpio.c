/* The GPIO ports, and their external interrupts. */
#include "../stm32_pins.h"
#include "stm32_driver.h"

#define HAS_TWO_PENDING_REGISTERS (IS_G0 || IS_L5)
#if IS_F1_KIND || IS_F4_KIND
#define LINES_REGISTER(name) offsetof(EXTI_TypeDef, name)
#else
#define LINES_REGISTER(name) offsetof(EXTI_TypeDef, name##1)
#endif

/* These are the parts of a GPIO_MODE constant. */
enum {
  MODE_KIND = 3,
  MODE_OPEN_DRAIN = 0x10,
  MODE_INTERRUPT = 0x10000,
  MODE_RISING = 0x100000,
  MODE_FALLING = 0x200000
};
enum { KIND_INPUT, KIND_OUTPUT, KIND_ALTERNATE, KIND_ANALOG };
/* The registers before IDR set the modes. */
enum { MODE_REGISTERS = offsetof(GPIO_TypeDef, IDR) / 4 };
#define STARTS_ANALOG (!IS_F1_KIND && !IS_F4_KIND)

struct port {
  struct chip_port model;
  uintptr_t base;
  uint32_t mode[MODE_REGISTERS];
  int has_clock;
  uint32_t has_warned;
};

#define COUNT_PORT(letter, name) +(GPIO##letter##_BASE != 0)
static struct port ports[0 GPIO_UNITS(COUNT_PORT)];

static int has_clock(struct port* port) {
  if (port->has_clock) return 1;
  int is_enabled = 0;
#define ASK_RCC(letter, name) \
  is_enabled |= IS_CLOCKED(GPIO##letter##_BASE, port->base, __HAL_RCC_GPIO##letter##_IS_CLK_ENABLED());
  GPIO_UNITS(ASK_RCC)
  char name[] = "GPIO?";
  name[4] = port->model.letter;
  return port->has_clock = sils_driver_has_clock(is_enabled, name);
}

static void set_bit(uint32_t* mask, unsigned pin, int value) {
  *mask = (*mask & ~(1U << pin)) | (uint32_t)(value != 0) << pin;
}

#if IS_F1

/* Each pin has four bits. For an input, the latch chooses the direction of the pull. */
static void decode_pin(struct port* port, unsigned pin) {
  const uint32_t bits = port->mode[pin / 8] >> (4 * (pin % 8)) & 15U;
  set_bit(&port->model.outputs, pin, (bits & 3U) != 0 && bits < 8);
  set_bit(&port->model.open_drains, pin, (bits & 4U) != 0);
  set_bit(&port->model.analogs, pin, bits == 0);
  set_bit(&port->model.pull_ups, pin, bits == 8 && (port->model.latch >> pin & 1U) != 0);
  set_bit(&port->model.pull_downs, pin, bits == 8);
}

static void encode_pin(struct port* port, unsigned pin, uint32_t mode, uint32_t pull) {
  const uint32_t drain = (mode & MODE_OPEN_DRAIN) != 0 ? 4 : 0;
  const uint32_t of_kind[] = {pull != GPIO_NOPULL ? 8 : 4, 2 + drain, 10 + drain, 0};
  const uint32_t bits = of_kind[mode & MODE_KIND];
  port->mode[pin / 8] = (port->mode[pin / 8] & ~(15U << (4 * (pin % 8)))) | bits << (4 * (pin % 8));
  if (bits == 8) set_bit(&port->model.latch, pin, pull == GPIO_PULLUP);
}

#else

enum { MODER, OTYPER, OSPEEDR, PUPDR };

static void decode_pin(struct port* port, unsigned pin) {
  const uint32_t kind = port->mode[MODER] >> (2 * pin) & 3U;
  const uint32_t pull = port->mode[PUPDR] >> (2 * pin) & 3U;
  set_bit(&port->model.outputs, pin, kind == KIND_OUTPUT);
  set_bit(&port->model.open_drains, pin, (port->mode[OTYPER] >> pin & 1U) != 0);
  set_bit(&port->model.analogs, pin, kind == KIND_ANALOG);
  set_bit(&port->model.pull_ups, pin, pull == GPIO_PULLUP);
  set_bit(&port->model.pull_downs, pin, pull == GPIO_PULLDOWN);
}

static void encode_pin(struct port* port, unsigned pin, uint32_t mode, uint32_t pull) {
  port->mode[MODER] = (port->mode[MODER] & ~(3U << (2 * pin))) | (mode & MODE_KIND) << (2 * pin);
  port->mode[PUPDR] = (port->mode[PUPDR] & ~(3U << (2 * pin))) | (pull & 3U) << (2 * pin);
  set_bit(&port->mode[OTYPER], pin, (mode & MODE_OPEN_DRAIN) != 0);
}

#endif

static void decode_pins(struct port* port, uint32_t pins) {
  for (pins &= ALL_PINS; pins != 0; pins &= pins - 1) decode_pin(port, (unsigned)__builtin_ctz(pins));
}

static void set_latch(struct port* port, uint32_t latch) {
  const uint32_t changed = (latch ^ port->model.latch) & ALL_PINS;
  if (changed == 0 || !has_clock(port)) return;
  port->model.latch ^= changed;
  if (IS_F1) decode_pins(port, changed & port->model.pull_downs);
  sils_port_drive(&port->model, changed);
}

static uint32_t show(void* unit, unsigned offset, uint32_t stored) {
  struct port* port = unit;
  if (offset / 4 < MODE_REGISTERS) return port->mode[offset / 4];
  if (offset == offsetof(GPIO_TypeDef, IDR))
    return has_clock(port) ? sils_port_read(&port->model, ALL_PINS) : 0;
  return offset == offsetof(GPIO_TypeDef, ODR) ? port->model.latch : stored;
}

/* Old headers have no names for these two. A family without BRR has nothing at its place. */
enum { SET_AND_RESET = offsetof(GPIO_TypeDef, ODR) + 4, RESET_ONLY = IS_F1 ? 0x14 : 0x28 };

static void take(void* unit, unsigned offset, uint32_t value) {
  struct port* port = unit;
  if (offset / 4 < MODE_REGISTERS && has_clock(port)) {
    port->mode[offset / 4] = value;
    decode_pins(port, ALL_PINS);
    sils_port_drive(&port->model, ALL_PINS);
  }
  if (offset == offsetof(GPIO_TypeDef, ODR)) set_latch(port, value);
  if (offset != SET_AND_RESET && offset != RESET_ONLY) return;
  WORD_AT(port->base + offset) = 0;
  set_latch(port, offset == RESET_ONLY ? port->model.latch & ~value
                                       : (port->model.latch & ~(value >> 16U)) | value);
}

static uint32_t* mask_of_lines(unsigned offset) {
  if (offset == LINES_REGISTER(IMR)) return &sils_lines.enabled;
  if (offset == LINES_REGISTER(RTSR)) return &sils_lines.on_rise;
  return offset == LINES_REGISTER(FTSR) ? &sils_lines.on_fall : 0;
}

/* Returns the edges whose pending bits the register has: 1 for rising, 2 for falling, or both. */
static unsigned edges_at(unsigned offset) {
#if HAS_TWO_PENDING_REGISTERS
  return (offset == LINES_REGISTER(RPR) ? 1U : 0U) | (offset == LINES_REGISTER(FPR) ? 2U : 0U);
#else
  return offset == LINES_REGISTER(PR) ? 3 : 0;
#endif
}

static uint32_t show_lines(void* unit, unsigned offset, uint32_t stored) {
  (void)unit;
  const unsigned edges = edges_at(offset);
  if (edges != 0)
    return ((edges & 1U) != 0 ? sils_lines.has_risen : 0) | ((edges & 2U) != 0 ? sils_lines.has_fallen : 0);
  if (offset == LINES_REGISTER(SWIER)) return 0;
  return mask_of_lines(offset) != 0 ? *mask_of_lines(offset) : stored;
}

static void take_lines(void* unit, unsigned offset, uint32_t value) {
  (void)unit;
  if ((edges_at(offset) & 1U) != 0) sils_lines.has_risen &= ~value;
  if ((edges_at(offset) & 2U) != 0) sils_lines.has_fallen &= ~value;
  if (offset == LINES_REGISTER(SWIER)) sils_lines_trigger(value & sils_lines.enabled, 0);
  if (mask_of_lines(offset) == 0) return;
  *mask_of_lines(offset) = value;
  for (unsigned line = 0; line < PINS_IN_PORT; ++line) {
    if ((value >> line & 1U) != 0 && sils_lines.port[line] == 0)
      sils_warn("an EXTI line that HAL_GPIO_Init has not set up is not modelled", 0);
  }
}

static int irq_of_line(int line) {
  if (IS_L5) return 11 + line;
  if (IS_M0) return 5 + (line >= 2) + (line >= 4);
  if (line < 5) return 6 + line;
  return line < 10 ? 23 : 40;
}

static void add_port(struct port** next, uintptr_t base, char letter, struct sils_gpio* wires) {
  if (base == 0) return;
  struct port* port = (*next)++;
  port->base = base;
  port->model.letter = letter;
  port->model.wires = wires;
  if (IS_F1) port->mode[0] = port->mode[1] = 0x44444444;
  if (STARTS_ANALOG) port->mode[0] = ~0U;
  port->model.analogs = STARTS_ANALOG ? ALL_PINS : 0;
  sils_driver_watch((struct chip_window){base, sizeof(GPIO_TypeDef), port, show, take});
}

static void start_ports(void) {
  struct port* next = ports;
#define ADD_PORT(letter, name) add_port(&next, GPIO##letter##_BASE, *#letter, &hal.gpio##name);
  GPIO_UNITS(ADD_PORT)
  sils_driver_watch_bits(GPIOA_BASE, next[-1].base + sizeof(GPIO_TypeDef) - GPIOA_BASE);
  for (int line = 0; line < PINS_IN_PORT; ++line) sils_lines.irq[line] = irq_of_line(line);
  sils_driver_watch((struct chip_window){EXTI_BASE, sizeof(EXTI_TypeDef), 0, show_lines, take_lines});
}
SILS_AT_POWER_UP(start_ports);

static struct port* port_of(GPIO_TypeDef* instance) { return sils_driver_unit(instance, take); }

static void set_line(const struct port* port, unsigned pin, uint32_t mode) {
  sils_lines_connect(&port->model, pin);
  set_bit(&sils_lines.on_rise, pin, (mode & MODE_RISING) != 0);
  set_bit(&sils_lines.on_fall, pin, (mode & MODE_FALLING) != 0);
  set_bit(&sils_lines.enabled, pin, (mode & MODE_INTERRUPT) != 0);
}

void HAL_GPIO_Init(GPIO_TypeDef* instance, GPIO_InitTypeDef* init) {
  struct port* port = port_of(instance);
  if (!has_clock(port)) return;
  for (uint32_t pins = init->Pin & ALL_PINS; pins != 0; pins &= pins - 1) {
    const unsigned pin = (unsigned)__builtin_ctz(pins);
    encode_pin(port, pin, init->Mode, init->Pull);
    decode_pin(port, pin);
    if ((init->Mode & (MODE_RISING | MODE_FALLING)) != 0) set_line(port, pin, init->Mode);
  }
  sils_port_drive(&port->model, init->Pin);
}

void HAL_GPIO_DeInit(GPIO_TypeDef* instance, uint32_t pins) {
  struct port* port = port_of(instance);
  for (uint32_t rest = pins & ALL_PINS; rest != 0; rest &= rest - 1) {
    const unsigned pin = (unsigned)__builtin_ctz(rest);
    encode_pin(port, pin, STARTS_ANALOG ? KIND_ANALOG : KIND_INPUT, GPIO_NOPULL);
    decode_pin(port, pin);
    if (sils_lines.port[pin] == &port->model) set_line(port, pin, 0);
  }
  sils_port_drive(&port->model, pins);
}

GPIO_PinState HAL_GPIO_ReadPin(GPIO_TypeDef* instance, uint16_t pins) {
  struct port* port = port_of(instance);
  if (!has_clock(port)) return GPIO_PIN_RESET;
  if (sils_port_read(&port->model, pins) != 0) return GPIO_PIN_SET;
  const uint32_t floating = sils_port_floating(&port->model, pins & ~port->has_warned);
  if (floating != 0) {
    port->has_warned |= floating;
    char message[96];
    (void)snprintf(message, sizeof message,
                   "the code reads P%c%d, which no signal drives and no resistor pulls, and gets 0",
                   port->model.letter, __builtin_ctz(floating));
    sils_warn(message, CALLER);
  }
  return GPIO_PIN_RESET;
}

void HAL_GPIO_WritePin(GPIO_TypeDef* instance, uint16_t pins, GPIO_PinState state) {
  struct port* port = port_of(instance);
  set_latch(port, state != GPIO_PIN_RESET ? port->model.latch | pins : port->model.latch & ~(uint32_t)pins);
}

void HAL_GPIO_TogglePin(GPIO_TypeDef* instance, uint16_t pins) {
  struct port* port = port_of(instance);
  set_latch(port, port->model.latch ^ pins);
}

static int take_pending(uint32_t* pending, uint32_t pins) {
  sils_driver_finish_write();
  const int is_pending = (*pending & pins) != 0;
  *pending &= ~pins;
  return is_pending;
}

#if HAS_TWO_PENDING_REGISTERS
WEAK void HAL_GPIO_EXTI_Rising_Callback(uint16_t pin) { (void)pin; }
WEAK void HAL_GPIO_EXTI_Falling_Callback(uint16_t pin) { (void)pin; }

void HAL_GPIO_EXTI_IRQHandler(uint16_t pin) {
  if (take_pending(&sils_lines.has_risen, pin)) HAL_GPIO_EXTI_Rising_Callback(pin);
  if (take_pending(&sils_lines.has_fallen, pin)) HAL_GPIO_EXTI_Falling_Callback(pin);
}
#else
WEAK void HAL_GPIO_EXTI_Callback(uint16_t pin) { (void)pin; }

void HAL_GPIO_EXTI_IRQHandler(uint16_t pin) {
  if (take_pending(&sils_lines.has_risen, pin) + take_pending(&sils_lines.has_fallen, pin) != 0)
    HAL_GPIO_EXTI_Callback(pin);
}
#endif
