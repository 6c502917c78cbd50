#include "status_sender.h"

#include "can_driver.h"

#define STATUS_ID 0x210U
#define STATUS_LENGTH 3U
#define STATUS_PERIOD_MS 50U

/* Where body.dbc puts each signal, counting from the lowest bit of the first byte. */
#define POSITION_BIT 0U
#define STATE_BIT 12U
#define MOTOR_FAULT_BIT 16U
#define COMMAND_LOST_BIT 17U
#define COUNTER_BIT 20U
#define COUNTER_MASK 0x0FU

static bool Send(Position position, const Door_Outputs* outputs, uint8_t counter) {
  /* A reading out of range must not spill into the next signal. */
  const uint32_t height = position < FULLY_CLOSED ? position : FULLY_CLOSED;
  const uint32_t bits = (height << POSITION_BIT) | ((uint32_t)outputs->state << STATE_BIT) |
                        ((uint32_t)outputs->motor_fault << MOTOR_FAULT_BIT) |
                        ((uint32_t)outputs->command_lost << COMMAND_LOST_BIT) |
                        ((uint32_t)counter << COUNTER_BIT);
  const uint8_t data[STATUS_LENGTH] = {(uint8_t)bits, (uint8_t)(bits >> 8U), (uint8_t)(bits >> 16U)};
  return Can_Send(STATUS_ID, data, STATUS_LENGTH) == CAN_OK;
}

void StatusSender_Init(StatusSender* sender) { *sender = (StatusSender){0}; }

void StatusSender_Step(StatusSender* sender, Position position, const Door_Outputs* outputs) {
  if (sender->cycles_to_wait > 0U) --sender->cycles_to_wait;

  /* If the driver has no room, the next cycle tries again with fresh values. */
  if (sender->cycles_to_wait == 0U && Send(position, outputs, sender->counter)) {
    sender->counter = (uint8_t)((sender->counter + 1U) & COUNTER_MASK);
    sender->cycles_to_wait = STATUS_PERIOD_MS / CYCLE_MS;
  }
}
