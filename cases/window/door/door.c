#include "door.h"

#include "command_monitor.h"
#include "inbox.h"
#include "motor_monitor.h"
#include "pinch_detector.h"
#include "state_machine.h"
#include "status_sender.h"

Door_Inputs door_in;
Door_Outputs door_out;
Door_Nvm door_nvm;

static Inbox inbox;
static CommandMonitor commands;
static MotorMonitor motor;
static PinchDetector pinch;
static StateMachine machine;
static StatusSender sender;

static void HandleCommand(const Message* command) {
  const CommandEvent event = CommandMonitor_Receive(&commands, command->request, command->counter);
  if (door_nvm.motor_fault) return; /* WIN-010 */

  if (event == COMMAND_PRESS) StateMachine_Press(&machine, command->request);
  if (event == COMMAND_RELEASE) StateMachine_Release(&machine);
}

static void HandleMessages(void) {
  for (uint8_t i = 0; i < inbox.count; ++i) {
    switch (inbox.messages[i].kind) {
      case MESSAGE_COMMAND: HandleCommand(&inbox.messages[i]); break;
      case MESSAGE_CLEAR_FAULT: door_nvm.motor_fault = false; break; /* WIN-011 */
    }
  }
  Inbox_Clear(&inbox);
}

static void Publish(void) {
  door_out.drive = (int8_t)StateMachine_Drive(&machine);
  door_out.state = (uint8_t)machine.state;
  door_out.command_lost = commands.lost;
  door_out.motor_fault = door_nvm.motor_fault;
}

void Door_Init(void) {
  Inbox_Clear(&inbox);
  CommandMonitor_Init(&commands);
  MotorMonitor_Init(&motor);
  PinchDetector_Init(&pinch);
  StateMachine_Init(&machine);
  StatusSender_Init(&sender);
  Publish();
}

void Door_Receive(uint32_t id, const uint8_t* data, uint8_t length) {
  Inbox_Receive(&inbox, id, data, length);
}

void Door_Step(void) {
  /* The current was measured under the last cycle's drive, whatever the messages now ask for. */
  const Drive applied = StateMachine_Drive(&machine);

  HandleMessages();
  CommandMonitor_Step(&commands);
  if (MotorMonitor_Step(&motor, applied, door_in.current)) door_nvm.motor_fault = true;
  const bool pinched = PinchDetector_Step(&pinch, applied, door_in.current);

  const Conditions conditions = {.motor_fault = door_nvm.motor_fault,
                                 .position = door_in.position,
                                 .pinched = pinched,
                                 .command_lost = commands.lost};
  StateMachine_Supervise(&machine, &conditions);

  Publish();
  StatusSender_Step(&sender, door_in.position, &door_out);
}
