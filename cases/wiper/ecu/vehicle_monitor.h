/* Receives VEHICLE and RAIN, and decides whether their values can be trusted (WIP-012). */
#ifndef VEHICLE_MONITOR_H
#define VEHICLE_MONITOR_H

#include "can_driver.h"
#include "wiper_types.h"

/* The receive interrupt calls this for each frame. */
void VehicleMonitor_Receive(const CanFrame* frame);

/* Call every CONTROL_CYCLE_MS. */
Vehicle VehicleMonitor_Step(void);

#endif
