/* What the door needs of the CAN driver, which the platform supplies. */
#ifndef CAN_DRIVER_H
#define CAN_DRIVER_H

#include <stdint.h>

#define CAN_OK 0U

/* Copies a frame and queues it for the wire. Returns CAN_OK if there was room. */
uint8_t Can_Send(uint32_t id, const uint8_t* data, uint8_t length);

#endif
