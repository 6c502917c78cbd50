/* The extended task Motor. Its callers need the resource MotorData. */
#ifndef MOTOR_TASK_H
#define MOTOR_TASK_H

#include "wiper_types.h"

/* Motor has the highest priority, so it takes each request before the next one is posted. */
void Motor_Post(const MotorRequest* request);

MotorStatus Motor_Status(void);

#endif
