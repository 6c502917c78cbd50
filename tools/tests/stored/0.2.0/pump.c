#include <stdint.h>

#define REQUEST_ID 0x7E0U
#define RESPONSE_ID 0x7E8U
#define FRAME_BYTES 8
#define SECURITY_ACCESS 0x27
#define POSITIVE 0x40
#define SEED 0x11
#define KEY 0x12
#define PHASE_MS 5U
#define CLOCK_STATUS 0x40000000U

void delay_ms(uint32_t time);
void can_send(uint32_t id, const uint8_t* data, uint8_t length);

uint8_t pump_request;
uint8_t pump_on;

void can_received(uint32_t id, const uint8_t* data) {
  if (id != REQUEST_ID || data[1] != SECURITY_ACCESS) {
    return;
  }
  const uint8_t response[FRAME_BYTES] = {data[2] == 1 ? 3 : 2, SECURITY_ACCESS | POSITIVE, data[2], SEED};
  if (data[2] == 1 || data[3] == KEY) {
    can_send(RESPONSE_ID, response, FRAME_BYTES);
  }
}

int main(void) {
  // NOLINTNEXTLINE(clang-analyzer-core.FixedAddressDereference): A register has a fixed address.
  while (*(volatile uint32_t*)CLOCK_STATUS == 0) {
  }
  for (;;) {
    pump_on = pump_request && !pump_on;
    delay_ms(PHASE_MS);
  }
}
