/* The task Status, which sends WIPER_STATUS (WIP-013). */
#include "Os.h"
#include "can_driver.h"
#include "control_task.h"
#include "motor_task.h"

#define STATUS_ID 0x310U
#define STATUS_LENGTH 3U
#define PUMP_BIT 0x10U
#define SPEED_LOST_BIT 0x20U
#define RAIN_LOST_BIT 0x40U
#define FOUR_BITS 0x0FU

static uint8_t counter;

TASK(Status) {
  const MotorStatus motor = Motor_Status();
  const ControlStatus control = Control_Status();

  CanFrame frame = {.id = STATUS_ID, .length = STATUS_LENGTH};
  frame.data[0] = (uint8_t)((unsigned)motor.state | ((unsigned)motor.drive << 2));
  if (control.pump) frame.data[0] |= PUMP_BIT;
  if (control.speed_lost) frame.data[0] |= SPEED_LOST_BIT;
  if (control.rain_lost) frame.data[0] |= RAIN_LOST_BIT;
  frame.data[1] = motor.wipes & FOUR_BITS;
  frame.data[2] = counter & FOUR_BITS;
  Can_Send(&frame);
  ++counter;

  (void)TerminateTask();
}
