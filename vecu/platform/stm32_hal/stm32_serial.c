#include "stm32_serial.h"

#include "stm32_division.h"

static struct chip_uart* first_uart;

__attribute__((weak)) void sils_uart_sent(unsigned unit, unsigned character) { (void)unit, (void)character; }

__attribute__((weak)) int32_t sils_spi_exchange(unsigned unit, uint32_t sent) {
  (void)unit, (void)sent;
  return SILS_OPEN;
}

static void set_status(struct chip_uart* uart, uint32_t flags) {
  uart->status |= flags;
  const uint32_t asking = (flags & SERIAL_ORE) != 0 ? flags | SERIAL_RXNE : flags;
  if ((asking & uart->control & ~(uint32_t)(SERIAL_RE | SERIAL_TE)) != 0) sils_chip_raise(uart->irq);
}

static void start_character(struct chip_uart* uart) {
  if (uart->is_sending || (uart->control & SERIAL_TE) == 0 || uart->character_ns == 0) return;
  if ((uart->status & SERIAL_TXE) != 0) {
    if (!sils_stream_is_on(uart->from)) return;
    uart->to_send = sils_stream_get(uart->from);
  }
  uart->shifting = uart->to_send & uart->data_mask;
  uart->is_sending = 1;
  uart->status &= ~(uint32_t)SERIAL_TC;
  set_status(uart, SERIAL_TXE);
  sils_chip_schedule(&uart->sender, sils_chip_now + uart->character_ns);
}

static void end_character(struct chip_event* event) {
  struct chip_uart* uart = CHIP_OWNER(event, struct chip_uart, sender);
  uart->wires->sent = uart->shifting;
  ++uart->wires->sent_count;
  sils_uart_sent(uart->number, uart->shifting);
  uart->is_sending = 0;
  start_character(uart);
  if (!uart->is_sending) set_status(uart, SERIAL_TC);
}

void sils_uart_write(struct chip_uart* uart, uint32_t character) {
  uart->to_send = character;
  uart->status &= ~(uint32_t)(SERIAL_TXE | SERIAL_TC);
  start_character(uart);
  sils_chip_deliver();
}

static void put_on_wire(struct chip_uart* uart, uint8_t byte) {
  if (uart->character_ns == 0 || (uart->control & SERIAL_RE) == 0) return;
  if (uart->count_on_wire == SERIAL_WAITING_BYTES) {
    sils_fail("more than 512 bytes wait on the wire to a UART");
    return;
  }
  if (uart->count_on_wire == 0) {
    uart->arrival = sils_chip_now + uart->character_ns;
    sils_chip_schedule(&uart->receiver, uart->arrival);
  }
  uart->wire[(uart->first_on_wire + uart->count_on_wire++) % SERIAL_WAITING_BYTES] = byte;
}

void sils_uart_receive(unsigned unit, const void* bytes, unsigned count) {
  for (struct chip_uart* uart = first_uart; uart != 0; uart = uart->next_uart) {
    for (unsigned index = 0; uart->number == unit && index < count; ++index)
      put_on_wire(uart, ((const uint8_t*)bytes)[index]);
  }
}

/* The time model cannot tell whether polling code is fast enough, so a byte waits for it until the tick ends.
 */
static int must_wait(const struct chip_uart* uart) {
  return (uart->status & SERIAL_RXNE) != 0 && uart->arrival > sils_chip_tick_start - sils_chip_tick_length;
}

static void take_from_wire(struct chip_uart* uart) {
  const uint32_t byte = uart->wire[uart->first_on_wire] & uart->data_mask;
  uart->first_on_wire = (uart->first_on_wire + 1) % SERIAL_WAITING_BYTES;
  --uart->count_on_wire;
  uart->arrival += uart->character_ns;
  uart->awaits_idle = 1;
  if (sils_stream_is_on(uart->to)) {
    sils_stream_put(uart->to, byte);
  } else if ((uart->status & SERIAL_RXNE) != 0) {
    set_status(uart, SERIAL_ORE);
  } else {
    uart->received = byte;
    set_status(uart, SERIAL_RXNE);
  }
}

static void receive(struct chip_uart* uart) {
  if (uart->arrival <= sils_chip_now && !must_wait(uart)) {
    if (uart->count_on_wire > 0) {
      take_from_wire(uart);
    } else if (uart->awaits_idle) {
      uart->awaits_idle = 0;
      set_status(uart, SERIAL_IDLE);
    }
  }
  const int has_work = uart->count_on_wire > 0 || uart->awaits_idle;
  const int is_blocked = uart->arrival <= sils_chip_now && must_wait(uart);
  sils_chip_cancel(&uart->receiver);
  if (has_work) sils_chip_schedule(&uart->receiver, is_blocked ? CHIP_NEXT_TICK : uart->arrival);
}

static void fire_receiver(struct chip_event* event) {
  receive(CHIP_OWNER(event, struct chip_uart, receiver));
}

static void follow_input(struct chip_event* event) {
  struct chip_uart* uart = CHIP_OWNER(event, struct chip_uart, listener);
  const int32_t input = uart->wires->in;
  if (input != uart->last_input && input != SILS_OPEN) put_on_wire(uart, (uint8_t)input);
  uart->last_input = input;
  sils_chip_schedule(event, CHIP_NEXT_TICK);
}

uint32_t sils_uart_read(struct chip_uart* uart) {
  const uint32_t character = uart->received;
  uart->status &= ~(uint32_t)SERIAL_RXNE;
  if (uart->receiver.is_scheduled && uart->receiver.due == CHIP_NEXT_TICK) receive(uart);
  sils_chip_deliver();
  return character;
}

void sils_uart_serve_streams(struct chip_uart* uart) {
  if (sils_stream_is_on(uart->to) && (uart->status & SERIAL_RXNE) != 0) {
    sils_stream_put(uart->to, uart->received);
    sils_uart_read(uart);
  }
  start_character(uart);
  sils_chip_deliver();
}

void sils_uart_control(struct chip_uart* uart, uint32_t set, uint32_t clear) {
  uart->control = (uart->control & ~clear) | set;
  start_character(uart);
  set_status(uart, uart->status);
  sils_chip_deliver();
}

void sils_uart_turn_on(struct chip_uart* uart, double character_ns) {
  sils_chip_cancel(&uart->sender);
  sils_chip_cancel(&uart->receiver);
  sils_chip_cancel(&uart->listener);
  uart->character_ns = character_ns;
  uart->status = SERIAL_TXE | SERIAL_TC;
  uart->control = uart->count_on_wire = 0;
  uart->awaits_idle = uart->is_sending = 0;
  uart->from = uart->to = 0;
  uart->last_input = uart->wires->in;
  if (character_ns != 0) sils_chip_schedule(&uart->listener, CHIP_NEXT_TICK);
}

void sils_uart_add(struct chip_uart* uart) {
  uart->next_uart = first_uart;
  first_uart = uart;
  uart->sender.fire = end_character;
  uart->receiver.fire = fire_receiver;
  uart->listener.fire = follow_input;
  sils_uart_turn_on(uart, 0);
}

static void show_latest_bits(const struct chip_spi* spi) {
  for (unsigned bit = 0; bit < sizeof spi->wires->shifted; ++bit)
    spi->wires->shifted[bit] = spi->latest_bits >> bit & 1U;
}

static uint32_t exchange(struct chip_spi* spi, uint32_t frame, int is_answer_used) {
  const uint32_t in_order =
      spi->sends_low_bit_first ? sils_reverse_bits(frame, 32) >> (32U - spi->frame_bits) : frame;
  spi->latest_bits = (uint32_t)((uint64_t)spi->latest_bits << spi->frame_bits) | (in_order & spi->data_mask);
  spi->wires->sent = frame & spi->data_mask;
  ++spi->wires->sent_count;
  int32_t answer = sils_spi_exchange(spi->number, frame & spi->data_mask);
  if (answer == SILS_OPEN) answer = spi->wires->in;
  if (answer == SILS_OPEN && is_answer_used && !spi->has_warned) {
    spi->has_warned = 1;
    sils_warn("the code reads from an SPI on which no device answers, and gets ones", 0);
  }
  return (uint32_t)answer & spi->data_mask;
}

uint32_t sils_spi_shift(struct chip_spi* spi, uint32_t frame) {
  const uint32_t answer = exchange(spi, frame, 0);
  show_latest_bits(spi);
  return answer;
}

static void end_frame(struct chip_event* event) {
  struct chip_spi* spi = CHIP_OWNER(event, struct chip_spi, event);
  const int receives = sils_stream_is_on(spi->to);
  const uint32_t answer =
      exchange(spi, sils_stream_is_on(spi->from) ? sils_stream_get(spi->from) : 0, receives);
  if (receives) sils_stream_put(spi->to, answer);
  spi->is_busy = (uint8_t)sils_stream_is_on(spi->from != 0 ? spi->from : spi->to);
  if (!spi->is_busy || (spi->from != 0 && spi->from->left == spi->from->length)) show_latest_bits(spi);
  if (spi->is_busy) {
    sils_chip_schedule(event, sils_chip_now + spi->frame_ns);
  } else if (spi->interrupts_at_end) {
    sils_chip_raise(spi->irq);
  }
}

void sils_spi_start(struct chip_spi* spi) {
  spi->is_busy = 1;
  spi->event.fire = end_frame;
  if (spi->frame_ns != 0) sils_chip_schedule(&spi->event, sils_chip_now + spi->frame_ns);
}

void sils_spi_stop(struct chip_spi* spi) {
  sils_chip_cancel(&spi->event);
  spi->is_busy = spi->interrupts_at_end = 0;
  spi->from = spi->to = 0;
}
