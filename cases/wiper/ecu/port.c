#include "port.h"

#include "Os.h"
#include "registers.h"

/* Two tasks share the register. Without the resource, one could write back the other's old bits. */
static void WriteOutput(uint32_t mask, uint32_t bits) {
  (void)GetResource(PortOutput);
  PORT->output = (PORT->output & ~mask) | bits;
  (void)ReleaseResource(PortOutput);
}

void Port_Init(void) { PORT->edge_enable = PORT_PARK_ROSE | PORT_PARK_FELL; }

uint8_t Port_Lever(void) { return (uint8_t)(PORT->input & PORT_LEVER); }

bool Port_Washer(void) { return (PORT->input & PORT_WASHER) != 0; }

bool Port_Parked(void) { return (PORT->input & PORT_PARK) != 0; }

void Port_SetMotor(Drive drive) { WriteOutput(PORT_MOTOR, (uint32_t)drive); }

void Port_SetPump(bool on) { WriteOutput(PORT_PUMP, on ? PORT_PUMP : 0U); }

ISR(ParkEdge) {
  /* Writing back what was read clears only those flags, so an edge that comes meanwhile is kept. */
  const uint32_t flags = PORT->edge_flags;
  PORT->edge_flags = flags;

  if ((flags & PORT_PARK_ROSE) != 0) (void)SetEvent(Motor, ParkReached);
  if ((flags & PORT_PARK_FELL) != 0) (void)SetEvent(Motor, ParkLeft);
}
