#include "cruise.h"

#include "fixed_math.h"
#include "regulator.h"
#include "speed_monitor.h"
#include "state_machine.h"
#include "switches.h"

Cruise_Inputs cruise_in;
Cruise_Outputs cruise_out;

static SpeedMonitor monitor;
static Switches switches;
static StateMachine machine;
static Regulator regulator;

void Cruise_Init(void) {
  SpeedMonitor_Init(&monitor);
  Switches_Init(&switches);
  StateMachine_Init(&machine);
  Regulator_Init(&regulator);
  cruise_out = (Cruise_Outputs){.throttle = 0, .target = NO_TARGET, .state = STATE_OFF, .fault = false};
}

void Cruise_Step(void) {
  SpeedMonitor_Step(&monitor, cruise_in.speed);
  const SwitchCommands commands = Switches_Step(&switches, &cruise_in.switches, machine.state);
  StateMachine_Step(&machine, &commands, &monitor, cruise_in.brake != 0U);
  const Travel request = Regulator_Step(&regulator, machine.state, machine.target, &monitor);

  /* The driver can always ask for more (REQ-012). */
  cruise_out.throttle = (Travel)Math_Min(Math_Max(request, cruise_in.accelerator), FULL_TRAVEL);
  cruise_out.target = machine.target;
  cruise_out.state = (uint8_t)machine.state;
  cruise_out.fault = monitor.fault;
}
