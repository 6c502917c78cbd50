/* The task Control, which runs the washer and tells the task Motor what to wipe. */
#ifndef CONTROL_TASK_H
#define CONTROL_TASK_H

#include "wiper_types.h"

/* Needs the resource ControlData. */
ControlStatus Control_Status(void);

#endif
